"""How Claude Code says that a shell command ended. It has no field for that: the result's text and flag tell."""

import re

from reporter.model.session import CommandState
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.claude.logs import LOGS
from reporter.sources.agents.edits import Hunk, new_file
from reporter.sources.json_text import Row

_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\b\n?")
_BACKGROUNDED = re.compile(
    r"^Command (?:running in|was manually|did not complete)[^\n]{0,120}?ID: ([\w-]+)", re.MULTILINE
)
_REFUSED = re.compile(
    r"""(?:Error:\ )?(?:<tool_use_error> | The\ user\ doesn't\ want\ to | User\ rejected
    | Permission\ (?:to\ use|for\ this) | Claude\ requested\ permissions
    | This\ (?:Bash\ )?command\ (?:requires\ approval|contains\ multiple\ operations)
    | (?:Hook\ )?PreToolUse: | \w+\ operation\ blocked\ by\ hook | InputValidationError)""",
    re.VERBOSE,
)
_NOTIFIED_CODE = re.compile(r"exit code (-?\d{1,10})\)?$")
_INTERRUPTED = re.compile(r"^(?:\[Request interrupted|Interrupted by user|<error>Command was aborted)", re.MULTILINE)
_SAVED = "<persisted-output>"
_REMINDER = "<system-reminder>"
_STOPPED = {"killed", "stopped"}


def tagged(text: str, tag: str) -> str | None:
    """What stands between the first `<tag>` and the next `</tag>`."""
    _, opened, rest = text.partition(f"<{tag}>")
    return rest.partition(f"</{tag}>")[0] if opened else None


def command_result(text: str, failed: bool, details: Row) -> ToolResult:
    """The result of a `Bash` call. `details` is the row's `toolUseResult`, which not every row has."""
    text = _without_reminder(text)
    if failed:
        return _failure(text, details)
    # Its notice is the last line, below what the command had printed.
    started = None if details else _BACKGROUNDED.match(text, text.rstrip().rfind("\n") + 1) or _BACKGROUNDED.match(text)
    if handle := details.get("backgroundTaskId") or (started and started[1]):
        return ToolResult(
            text[: started.start()] if started else details.get("stdout") or "", state="running", handle=str(handle)
        )
    partial = text.startswith(_SAVED)
    log = LOGS.named_in(text.partition("\n\n")[0]) if partial else None
    if partial and details.get("stdout"):  # The model saw only a preview.
        text = "\n".join(filter(None, (details["stdout"], details.get("stderr"))))
    if details.get("interrupted"):
        return ToolResult(text, state="interrupted")
    # An interpretation stands for a code that is not zero and not a failure, such as grep's for no match.
    code = None if details.get("returnCodeInterpretation") else 0
    return ToolResult(text, code, partial=partial or _is_cut(text), handle=log)


def edit_hunks(details: Row) -> list[Hunk] | None:
    """What an edit tool changed, in whole lines and with those around them."""
    match details:
        case {"type": "create", "content": str(text)}:
            return new_file("", text).hunks
        case {"structuredPatch": [_, *_] as hunks}:
            return [[str(line) for line in hunk["lines"]] for hunk in hunks]
    return None


def polled_result(text: str) -> ToolResult:
    """The result of `BashOutput` or `TaskOutput`: tags for status and code, then those that hold the output."""
    starts = [at for tag in ("<output>", "<stdout>", "<stderr>") if (at := text.find(tag)) >= 0]
    header = text[: min(starts, default=len(text))]
    streams = (tagged(text, tag) for tag in (("output",) if "<task_id>" in header else ("stdout", "stderr")))
    output = "".join(stream.removeprefix("\n") for stream in streams if stream)
    return _news(tagged(header, "status"), tagged(header, "exit_code"), output)


def notified_result(text: str) -> ToolResult:
    """What a `<task-notification>` says of a background command. It has no output."""
    code = _NOTIFIED_CODE.search((tagged(text, "summary") or "")[-40:])
    return _news(tagged(text, "status"), code[1] if code else None, "")


def _news(status: str | None, code: str | None, output: str) -> ToolResult:
    state: CommandState = "running"
    if status in _STOPPED:
        state, code = "interrupted", None
    elif status in {"completed", "failed"}:
        state = "exited" if code or status == "failed" else "unknown"
    exit_code = int(code) if code and state == "exited" else None
    return ToolResult(output, exit_code, status == "failed", state, partial=_is_cut(output))


def _failure(text: str, details: Row) -> ToolResult:
    if _REFUSED.match(text):
        return ToolResult(text, failed=True, state="refused")
    code = _EXIT_CODE.match(text)
    output = text[code.end() :] if code else text
    state: CommandState = "exited"
    if output.startswith("Command timed out"):
        state = "timeout"
    elif details.get("interrupted") or _INTERRUPTED.search(f"{output[:40]}\n{output[-100:]}"):
        state = "interrupted"
    log = LOGS.named_in(output.partition("\n\n")[0]) if output.startswith(_SAVED) else None
    partial = bool(log) or _is_cut(output)
    return ToolResult(output, int(code[1]) if code else None, True, state, partial=partial, handle=log)


def _without_reminder(text: str) -> str:
    return text.rpartition(_REMINDER)[0].rstrip() if text[-24:].rstrip().endswith("</system-reminder>") else text


def _is_cut(text: str) -> bool:
    return " lines truncated]" in text or " characters truncated]" in text
