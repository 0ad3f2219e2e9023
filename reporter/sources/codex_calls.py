"""Codex's tool calls and their outputs, in each of the shapes that it has given them."""

import json
import re
import shlex
from dataclasses import dataclass, field
from typing import Any

from reporter.model.session import CommandState
from reporter.sources.content import Row
from reporter.sources.patches import patched_paths
from reporter.sources.transcript import Result, strings_in, text_of

_COMMAND_KEYS = {"shell": "command", "container.exec": "command", "shell_command": "command", "exec_command": "cmd"}
_PATCH_PROGRAMS = ("apply_patch", "applypatch")
_SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|k)?sh|pwsh|powershell)(?:\.exe)?")
_SCRIPT_FLAGS = {"-c", "-lc", "-Command"}

_HEADER_LINE = re.compile(r"^(?:Wall time|Exit code:|Process (?:exited|running) with) ", re.MULTILINE)
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})\r?$", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^(Process|Script) running with (?:session|cell) ID ([\w:.-]+)", re.MULTILINE)
_SANDBOX_FAILURE = re.compile(r"failed in sandbox(?:[^\n]{0,200}?exit code:? (-?\d{1,10}))?")
_REFUSAL = re.compile(
    r"rejected by user|Rejected\(|reject command|command rejected|failed to parse function arguments"
    r"|blocked by PreToolUse"
)
_CUT = re.compile(r"(?:tokens|chars|bytes) truncated…|\[\.\.\. omitted \d|^Total output lines: \d|^Warning: truncated")

_JS_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
# An unclosed quote takes the rest of its line, so that no text is scanned twice.
_JS_TOKEN = re.compile(rf"""//[^\n]*|({_JS_STRING})|([\w$]+|[:+])|["'][^\n]*|`.*""", re.DOTALL)
_JS_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_JS_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


@dataclass(slots=True)
class Call:
    """What a call does: it runs `command`, asks after the process `polls`, or neither."""

    name: str
    command: str | None = None
    cwd: str | None = None
    polls: str | None = None
    target: str | None = None
    patches: list[str] = field(default_factory=list)


def call_of(item: Row) -> Call:
    if item["type"] == "local_shell_call":
        return _command("shell", item["action"]["command"], item["action"].get("working_directory"))
    name = item["name"]
    if item["type"] == "custom_tool_call":
        if name == "exec":
            return _script(item["input"])
        return Call(name, patches=patched_paths(item["input"]) if name == "apply_patch" else [])
    arguments = _json_object(item["arguments"])
    given = strings_in(arguments)
    if name in _COMMAND_KEYS:
        return _command(name, arguments.get(_COMMAND_KEYS[name]), given.get("workdir"))
    if name == "write_stdin" and "session_id" in arguments:
        return Call(name, polls=f"Process {arguments['session_id']}")
    if name == "wait" and "cell_id" in arguments:
        return Call(name, polls=f"Script {arguments['cell_id']}")
    patches = patched_paths(given.get("input", "")) if name == "apply_patch" else []
    return Call(name, target=given.get("path") or given.get("file_path"), patches=patches)


def result_of(output: Any) -> Result:
    """How a command or a patch ended. The code is read from the header only, which a command cannot forge."""
    text = output["content"] if isinstance(output, dict) else text_of(output)
    if isinstance(metadata := (wrapped := _json_object(text)).get("metadata"), dict):
        return _ended(wrapped["output"], metadata["exit_code"])
    header, _, body = f"\n{text}".partition("\nOutput:\n")
    if header.startswith("\nScript "):
        return _script_result(header, body.removeprefix("\n"))
    if sandbox := _SANDBOX_FAILURE.match(text):
        return Result(text, int(sandbox[1]) if sandbox[1] else None, failed=True)
    if _HEADER_LINE.search(header.replace("Wall time:", "Wall time")):
        if codes := _EXIT_CODE.findall(header):
            return _ended(body, int(codes[-1]))
        if running := _STILL_RUNNING.search(header):
            return Result(body, state="running", handle=" ".join(running.groups()), partial=_is_cut(body))
    if _REFUSAL.search(text[:400]):
        return Result(text, failed=True, state="refused")
    state: CommandState = "interrupted" if "aborted" in text[:80] else "unknown"
    return Result(text, failed=state == "interrupted", state=state)


def _command(name: str, words: object, cwd: str | None) -> Call:
    match words:
        case str():
            return Call(name, words, cwd)
        case [program, str(patch)] if program in _PATCH_PROGRAMS:
            return Call("apply_patch", cwd=cwd, patches=patched_paths(patch))
        case [str(program), *_, str(flag), str(script)] if flag in _SCRIPT_FLAGS and _SHELL.fullmatch(program):
            return Call(name, script, cwd)
        case list():
            return Call(name, shlex.join(map(str, words)), cwd)
    return Call(name)


def _ended(output: str, code: int) -> Result:
    state: CommandState = "timeout" if code == 124 and output.startswith("command timed out") else "exited"
    return Result(output, code, bool(code), state, partial=_is_cut(output))


def _is_cut(output: str) -> bool:
    return bool(_CUT.search(output))


def _json_object(text: object) -> Row:
    try:
        found = json.loads(text) if isinstance(text, str) and text.lstrip().startswith("{") else text
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _script(script: str) -> Call:
    """JavaScript that calls the tools. It is never run, so only what it spells out is known."""
    tokens = [_js_text(literal) if literal else word for literal, word in _JS_TOKEN.findall(script) if literal or word]
    literals = {_js_text(literal) for literal, _ in _JS_TOKEN.findall(script) if literal}

    def values(key: str) -> list[str]:
        windows = zip(tokens, tokens[1:], tokens[2:], [*tokens[3:], ""], strict=False)
        return [value for name, colon, value, after in windows if (name, colon) == (key, ":") and after != "+"]

    patches = patched_paths("\n".join(tokens)) if "tools.apply_patch" in script else []
    if "tools.exec_command" in script or "tools.shell_command" in script:
        commands = [each for each in values("cmd") or values("command") if each in literals]
        folders = {each for each in values("workdir") if each in literals}
        # As a comment, a script that computes its command cannot be mistaken for shell.
        text = "\n".join(commands or (f"# {line}" for line in script.strip().split("\n")))
        return Call("exec", text, folders.pop() if len(folders) == 1 else None, patches=patches)
    polled = values("session_id") if "tools.write_stdin" in script else []
    return Call("exec", polls=f"Process {polled[0]}" if len(polled) == 1 else None, patches=patches)


def _js_text(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _JS_CONTROLS.get(code, code)

    return _JS_ESCAPE.sub(unescaped, literal[1:-1])


def _script_result(header: str, body: str) -> Result:
    """A script that completed says nothing of its commands, unless it printed their results whole."""
    if header.startswith("\nScript failed"):
        refused = body.startswith("Script error:") and _REFUSAL.search(body[:400])
        return Result(body, failed=True, state="refused" if refused else "unknown")
    if running := _STILL_RUNNING.search(header):
        return Result(body, state="running", handle=" ".join(running.groups()))
    if not header.startswith("\nScript completed"):
        return Result(body, state="interrupted")
    printed = [_json_object(body)] if _json_object(body) else [_json_object(line) for line in body.split("\n") if line]
    if printed and all("output" in each and "wall_time_seconds" in each for each in printed):
        output, codes = "".join(each["output"] for each in printed), [each.get("exit_code") for each in printed]
        if None not in codes:
            return _ended(output, next(filter(None, codes), 0))
        if len(printed) == 1 and "session_id" in printed[0]:
            return Result(output, state="running", handle=f"Process {printed[0]['session_id']}")
        body = output
    return Result(body, state="unknown", partial=_is_cut(body))
