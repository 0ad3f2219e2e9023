"""Reads how a command of Gemini CLI ended. A failed one has the status `success`, so only its text tells."""

import re
from collections.abc import Iterator

from reporter.model.session import CommandState
from reporter.sources.agents.calls import ToolResult

_WRAPPER = re.compile(r"^<untrusted_context[^>\n]{0,80}>\n", re.MULTILINE)
_OUTPUT = re.compile(r"^Output: ", re.MULTILINE)
_FOOTER_FIELDS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # From the last line up.
_BACKGROUNDED = re.compile(r"Command (?:moved to|is running in) background\W+PID: (\d+)")
_CANCELLED = re.compile(r"(?:\[Operation Cancelled\]\W*(?:Reason: .*\s*)?)?Command was (automatically )?cancelled")
_NEVER_STARTED = ("Command was cancelled by user before it could start", "Command injection detected")
_OPENING = 500
_CUT = ("Output too large.", "Tool output was too large")
_DECLINED = re.compile(r"\[Operation Cancelled\].{0,20}User (?:denied|did not allow|cancelled tool)")
_LISTED = re.compile(r"^- \[PID (\d+)\] (\w+): `", re.MULTILINE)
_LISTED_END = re.compile(r"`(?: \(Exit Code: (-?\d{1,10})\))?( \(Signal: \w+\))?$")
_TYPED = re.compile(
    r"I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n", re.DOTALL
)
_TYPED_CODE = re.compile(r"Command exited with code (-?\d{1,10})\.\n?")


def command_result(text: str, status: str, shown: object) -> ToolResult:
    """`text` is what the model was told, and `shown` what the user saw: the bare output, or a terminal's grid."""
    text, shown = _unwrapped(text), shown.rstrip() if isinstance(shown, str) else ""
    if started := _BACKGROUNDED.match(text):
        return ToolResult(text.partition("Initial output:\n")[2], state="running", handle=started[1])
    if text.startswith(_NEVER_STARTED) or _DECLINED.match(text):
        return ToolResult(text, failed=True, state="refused")
    if (cancelled := _CANCELLED.match(text, 0, _OPENING)) or status == "cancelled":
        state: CommandState = "timeout" if cancelled and cancelled[1] else "interrupted"
        return ToolResult(text.partition(" before it was cancelled:\n")[2], state=state)
    if result := _finished(text, shown):
        return result
    if status == "error":  # It was denied, or its arguments were wrong.
        return ToolResult(text, failed=True, state="refused")
    return ToolResult(shown or text, state="unknown", partial=not shown)  # Summarised by a model, or masked.


def tool_text(text: str) -> str:
    """Give what any other tool answered. The error of an MCP tool repeats the call before the server's reply."""
    text = _unwrapped(text)
    return (text.startswith("MCP tool '") and text.partition("} with response: ")[2]) or text


def listed_results(listing: str) -> Iterator[tuple[str, ToolResult]]:
    """Read each process that `list_background_processes` shows as ended."""
    parts = _LISTED.split(listing)[1:]
    for process, status, rest in zip(*(parts[start::3] for start in range(3)), strict=True):
        if status != "RUNNING" and (end := _LISTED_END.search(rest.rstrip()[-80:])):
            state: CommandState = "interrupted" if end[2] else "exited" if end[1] else "unknown"
            yield process, ToolResult(exit_code=int(end[1]) if state == "exited" else None, state=state)


def typed_command(message: str) -> tuple[str, ToolResult] | None:
    """Read a user's own `!command`, with its result."""
    if not (found := _TYPED.match(message)):
        return None
    line, output = (text.replace("\\`", "`").replace("\\\\", "\\") for text in (found[1], message[found.end() :]))
    output = output.removesuffix("\n```")
    if code := _TYPED_CODE.match(output):
        return line, ToolResult(output[code.end() :], int(code[1]))
    if output.startswith(("Command was cancelled", "Command terminated by signal")):
        return line, ToolResult(output, state="interrupted")
    return line, ToolResult(output, state="unknown")


def _unwrapped(text: str) -> str:
    if text.endswith("</hook_context>"):
        text = text.rpartition("<hook_context>")[0]
    text = text.rstrip()
    inner = text.removesuffix("\n</untrusted_context>")
    return text if inner == text else _WRAPPER.sub("", inner, 1)


def _finished(text: str, shown: str) -> ToolResult | None:
    """The footer is read from the end, as output can hold the same words. Early versions give every field."""
    body, fields, cut = text, {}, text.startswith(_CUT)
    for name in _FOOTER_FIELDS:
        rest, _, last = body.rpartition("\n")
        printed = shown.endswith(last) and body.endswith(f"Output: {shown}")
        if last.startswith(f"{name}: ") and not printed:
            body, fields[name] = rest, last.removeprefix(f"{name}: ")
    if not (fields or text.startswith("Output: ")):
        return None
    start = _OUTPUT.search(body)
    output = body[start.end() if start else 0 :].removesuffix("\nError: (none)")
    output = "" if output == "(empty)" else output
    code = fields.get("Exit Code", "0")
    if fields.get("Signal", "0") not in {"0", "(none)"}:
        return ToolResult(output, state="interrupted", partial=cut)
    if not code.removeprefix("-").isdecimal():
        return ToolResult(output, state="unknown", partial=cut)
    return ToolResult(output, int(code), partial=cut)
