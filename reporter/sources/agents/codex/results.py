"""How Codex says that a command ended: in a header above its output, in JSON around it, or in an event."""

import re
from dataclasses import replace
from itertools import takewhile
from typing import Any

from reporter.model.session import CommandState
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.rows import text_of
from reporter.sources.json_text import Row, json_object

# The command's own line may be echoed above the header, and its output follows: neither is searched for a code.
_HEADER = re.compile(
    r"^((?:(?:Process |Script |Wall time |(?!Command:)[A-Z][A-Za-z ]{2,30}: )[^\n]{0,200}\n){1,8})Output:\n?",
    re.MULTILINE,
)
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})$", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^(Process|Script) running with (?:session|cell) ID ([\w:.-]+)", re.MULTILINE)
_SANDBOX_FAILURE = re.compile(r"failed in sandbox(?:[^\n]{0,200}?exit code:? (-?\d{1,10}))?")
_ABORTED = re.compile(r"(?:Wall time: [^\n]*\n)?aborted\b")
_REFUSAL = re.compile(
    r"rejected by user|Rejected\(|reject command|command rejected|failed to parse function arguments"
    r"|blocked by PreToolUse"
)
_CUT_MARKS = ("tokens truncated…", "chars truncated…", "bytes truncated…", "[... omitted ")
_CUT_NOTICE = re.compile(r"\A(?:Warning: truncated output [^\n]*\n)?Total output lines: [0-9]+\n+")
_PRINTED_PROCESS = re.compile(r"(?i)\W{0,3}session(?:[_ ]?id)?\W{1,3}([0-9]{1,10})\W?")
_TIMED_OUT, _ENDED_BY_CODEX = 124, -1
_CTRL_C = re.compile(r"\^C(?:\r|$|signal: interrupt)")  # As a terminal echoes it.


def output_text(output: Any) -> str:
    return text_of(output.get("content") if isinstance(output, dict) else output)


def result_of(text: str) -> ToolResult:
    """How a command, a script or a patch ended, from the output of its call."""
    match json_object(text):
        case {"output": str(output), "metadata": {"exit_code": int(code)}}:
            return _ended(output, code)
    if sandbox := _SANDBOX_FAILURE.match(text):
        return ToolResult(text, int(sandbox[1]) if sandbox[1] else None, failed=True)
    if found := _HEADER.search(text):
        return _below_header(found[1], text[found.end() :])
    if _REFUSAL.search(text[:400]):
        return ToolResult(text, failed=True, state="refused")
    if _ABORTED.match(text):
        return ToolResult(text, failed=True, state="interrupted")
    return ToolResult(text, state="unknown")


def event_result(event: Row) -> ToolResult:
    """How a command ended, from `exec_command_end` or a `CommandExecution` item."""
    output = event.get("aggregated_output") or (event.get("stdout") or "") + (event.get("stderr") or "")
    if event.get("status") == "declined":
        return ToolResult(output, failed=True, state="refused")
    return ToolResult(output, state="unknown") if event.get("exit_code") is None else _ended(output, event["exit_code"])


def in_sequence(results: list[ToolResult]) -> ToolResult:
    """Join a command and the polls that follow it."""
    output = "\n".join(result.output for result in results)
    return replace(results[-1], output=output, partial=any(result.partial for result in results))


def _below_header(header: str, body: str) -> ToolResult:
    if running := _STILL_RUNNING.search(header):
        return ToolResult(body, state="running", handle=" ".join(running.groups()), partial=_is_cut(body))
    if header.startswith("Script "):
        return _script_result(header, body.removeprefix("\n"))
    codes = _EXIT_CODE.findall(header)
    return _ended(body, int(codes[-1])) if codes else ToolResult(body, state="unknown")


def _script_result(header: str, body: str) -> ToolResult:
    """A script that completed says nothing of how its commands ended."""
    if header.startswith("Script failed"):
        refused = body.startswith("Script error:") and _REFUSAL.search(body[:400])
        return ToolResult(body, failed=True, state="refused" if refused else "unknown")
    if not header.startswith("Script completed"):
        return ToolResult(body, state="interrupted")
    return ToolResult(body, state="unknown", partial=_is_cut(body))


def printed_results(output: str) -> list[ToolResult]:
    """The results of a script's commands, if it printed those and nothing else: whole, or beside their output."""
    output = _CUT_NOTICE.sub("", output)
    if not output.lstrip().startswith("{"):
        text, _, last = output.rstrip().rpartition("\n")
        goes_on = _PRINTED_PROCESS.fullmatch(last)
        return [ToolResult(text, state="running", handle=f"Process {goes_on[1]}")] if goes_on else []
    first, _, rest = output.lstrip().partition("\n")
    if "chunk_id" in (fields := json_object(first)) and "output" not in fields:
        return list(filter(None, [_printed(fields | {"output": rest})]))
    lines = [output] if json_object(output) else list(filter(None, output.split("\n")))
    printed = [result for result in takewhile(bool, map(_printed, map(json_object, lines))) if result]
    return printed if len(printed) == len(lines) else []


def _printed(fields: Row) -> ToolResult | None:
    match fields:
        case {"output": str(output), "exit_code": int(code)}:
            return _ended(output, code)
        case {"output": str(output), "session_id": int(process)}:
            return ToolResult(output, state="running", handle=f"Process {process}")
    return None


def _ended(output: str, code: int) -> ToolResult:
    state: CommandState = "exited"
    if code == _TIMED_OUT and output.startswith("command timed out"):
        state = "timeout"
    elif code == _ENDED_BY_CODEX or (code and "^C" in output and _CTRL_C.search(output)):
        state = "interrupted"
    return ToolResult(output, code, bool(code), state, partial=_is_cut(output))


def _is_cut(output: str) -> bool:
    return output.startswith(("Total output lines: ", "Warning: truncated")) or any(
        mark in output for mark in _CUT_MARKS
    )
