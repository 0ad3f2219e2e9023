"""Reads OpenCode's `tool` parts, each a call with its result. A failed command has the status `completed`."""

from reporter.model.session import CommandState
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.edits import FileEdit, Replacement, hunks, new_file, patch_edits, tool_edit
from reporter.sources.agents.rows import text_arguments
from reporter.sources.json_text import Row, as_object

_REMARKS = ("\n\n<shell_metadata>\n", "\n\n<bash_metadata>\n")
_CUT = "...output truncated...\n\nFull output saved to: "


def command_result(state: Row) -> ToolResult:
    details = as_object(state.get("metadata"))
    if state["status"] == "error":
        error = state.get("error", "")
        if details.get("interrupted") or "output" in details or error == "Tool execution aborted":
            return ToolResult(details.get("output", ""), state="interrupted")
        return ToolResult(error, failed=True, state="refused")
    output, remarks = _without_remarks(state["output"])
    if output.startswith(_CUT):
        output = output.removeprefix(_CUT).partition("\n\n")[2]
    ending: CommandState = "exited"
    if "exceeding timeout" in remarks:
        ending = "timeout"
    elif "aborted the command" in remarks or details.get("exit", 0) is None:
        ending = "interrupted"
    elif "exit" not in details:
        ending = "unknown"
    code = details["exit"] if ending == "exited" else None
    return ToolResult(output.removeprefix("(no output)"), code, state=ending, partial=bool(details.get("truncated")))


def file_edits(tool: str, state: Row) -> list[FileEdit]:
    """List what a call changes if it succeeds. An `edit` may match its old text loosely, so its diff is preferred."""
    given, details = text_arguments(state.get("input")), as_object(state.get("metadata"))
    if tool in {"apply_patch", "patch"}:
        return patch_edits(given.get("patchText", ""))
    if not (path := given.get("filePath")) or tool not in {"edit", "multiedit", "write"}:
        return []
    if tool == "write":
        is_new = details.get("exists") is False and "content" in given
        return [new_file(path, given["content"]) if is_new else tool_edit(path, given)]
    old, new = given.get("oldString"), given.get("newString")
    replacements: list[Replacement] = [] if new is None else [(old or None, new)]
    return [FileEdit(path, replacements, hunks(details.get("diff") or "") or None)]


def _without_remarks(output: str) -> tuple[str, str]:
    for opening in _REMARKS:
        if output.endswith(f"</{opening.strip()[1:]}") and opening in output:
            printed, _, remarks = output.rpartition(opening)
            return printed, remarks
    return output, ""
