"""Reads how a command of Copilot CLI ended. A failed one has `success: true`, so only the text's last line tells."""

import re

from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.logs import Logs
from reporter.sources.json_text import Row, as_object

_EXITED = re.compile(r"<(?:exited|(?:detached command with )?shellId: .+ completed) with exit code (-?\d{1,10})>")
_RUNNING = re.compile(
    r"<(?:detached )?command (?:with (?:shellId|id): (.+?) is still running.*|started in .*(?:shellId|id): (.+))>"
)
_STOPPED = re.compile(r"<command with (?:shellId|id): .+ stopped>")
_CUT = "Output too large to read at once"
LOGS = Logs(re.compile(r"copilot-tool-output-[\w-]{1,100}\.txt"))
_LONGEST_MARK = 600


def result_text(completion: Row) -> str:
    return str(
        as_object(completion.get("result")).get("content") or as_object(completion.get("error")).get("message", "")
    )


def command_result(completion: Row) -> ToolResult:
    """Read the result of `bash`, or what `read_bash` and `stop_bash` say of an earlier command."""
    text = result_text(completion)
    output, _, mark = text.rstrip().rpartition("\n")
    mark, partial = mark if len(mark) <= _LONGEST_MARK else "", text.startswith(_CUT)
    exited = _EXITED.fullmatch(mark)
    code = as_object(completion.get("shellExecution")).get("exitCode", exited and exited[1])
    if code is not None:
        log = LOGS.named_in(text[:_LONGEST_MARK]) if partial else None
        return ToolResult(output if exited else text, code, partial=partial, handle=log)
    if running := _RUNNING.fullmatch(mark):
        return ToolResult(output, state="running", partial=partial, handle=running[1] or running[2])
    if _STOPPED.fullmatch(mark):
        return ToolResult(output, state="interrupted")
    if (code := as_object(as_object(completion.get("toolTelemetry")).get("metrics")).get("exit_code")) is not None:
        return ToolResult(text, code, partial=partial)
    if completion.get("success"):
        return ToolResult(text, state="unknown", partial=partial)
    if as_object(completion.get("error")).get("code") in {"denied", "rejected"}:
        return ToolResult(text, failed=True, state="refused")
    return ToolResult(text, state="unknown")  # The tool failed, which says nothing of the command.


def notified_result(notice: Row) -> ToolResult:
    """Read the news that a background command has ended. It has no output."""
    code = notice.get("exitCode")
    return ToolResult(exit_code=code, state="unknown" if code is None else "exited")
