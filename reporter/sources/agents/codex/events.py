"""The events in which Codex logs what a script really ran and changed."""

from bisect import bisect_right
from datetime import datetime
from operator import itemgetter
from urllib.parse import unquote, urlsplit

from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.codex.calls import command_call
from reporter.sources.agents.codex.results import event_result
from reporter.sources.agents.edits import FileEdit, hunks, new_file, updated_file
from reporter.sources.agents.hooks import path_from_url
from reporter.sources.agents.rows import parse_time
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row


class LoggedWork:
    """Records events as steps. An event is written when its command ends, which may be many steps after it began."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._gaps: list[tuple[datetime, int]] = []

    def leave_gap(self) -> None:
        """Keep a step free before the next, for any command that turns out to have been running by now."""
        if at := self._transcript.at:
            self._gaps.append((at, self._transcript.source.next_step()))

    def command(self, name: str, event: Row, started_ms: object) -> None:
        transcript, started = self._transcript, parse_time(started_ms) if started_ms else None
        call, gap = command_call("shell", event["command"], _folder(event.get("cwd"))), self._gap_after(started)
        if call.command is None:
            return
        self.leave_gap()
        place = transcript.place()
        place |= {"at": started or place["at"], "step": gap or place["step"]}
        transcript.command(name, call.command, call.cwd, place=place)
        self._end(name, event_result(event))

    def patch(self, name: str, event: Row) -> None:
        edits = [edit for path, change in sorted(event["changes"].items()) for edit in _file_edits(path, change)]
        self.leave_gap()
        self._transcript.tool(name, "apply_patch", edits=edits)
        self._end(name, ToolResult(failed=not event.get("success", event.get("status") == "completed")))

    def tool(self, name: str, asked: Row, result: ToolResult) -> None:
        self.leave_gap()
        self._transcript.tool(name, f"mcp__{asked['server']}__{asked['tool']}", arguments=asked.get("arguments") or {})
        self._end(name, result)

    def _end(self, name: str, result: ToolResult) -> None:
        self._transcript.result(name, result)
        self._transcript.session.tool_calls -= 1  # The model made one call: the script.

    def _gap_after(self, started: datetime | None) -> int | None:
        index = bisect_right(self._gaps, started, key=itemgetter(0)) if started else len(self._gaps)
        return self._gaps[index][1] if index < len(self._gaps) else None


def _folder(cwd: object) -> str | None:
    if not isinstance(cwd, str):
        return None
    return path_from_url(unquote(urlsplit(cwd).path)) if cwd.startswith("file:") else cwd


def _file_edits(path: str, change: Row) -> list[FileEdit]:
    match change:
        case {"type": "add", "content": str(text)}:
            return [new_file(path, text)]
        case {"type": "update", "unified_diff": str(diff)}:
            return updated_file(path, hunks(diff), change.get("move_path"))
    return [FileEdit(path, deletes=change.get("type") == "delete")]
