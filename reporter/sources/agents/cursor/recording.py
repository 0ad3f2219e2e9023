"""Finds and reads what Cursor gave its hooks, as reporter's hook recorded it under the git directory."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from reporter.git.run_notes.notes import line_digest
from reporter.git.run_notes.recordings import CUT, recorded
from reporter.git.run_notes.worktree import worktree_at
from reporter.model.base import Ref
from reporter.model.session import CommandState, Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.cursor.hooks import folder_of
from reporter.sources.agents.edits import FileEdit, tool_edit
from reporter.sources.agents.hooks import FEEDBACK_MARK
from reporter.sources.agents.rows import text_arguments
from reporter.sources.agents.stores import SessionStore, first_rows, project_stores
from reporter.sources.agents.transcript import Transcript, short_name
from reporter.sources.json_text import Row, json_object
from reporter.sources.reader import Reader, has_row, rows_into
from reporter.sources.source import Source

_FAILURES: dict[object, CommandState] = {"timeout": "timeout", "permission_denied": "refused"}
_FAILED_WITH = re.compile(r"Command failed with exit code (-?\d{1,10})")


class _Recording:
    def __init__(self, source: Source) -> None:
        first = next(filter(_is_payload, source.first_rows))
        session = Session(ref=source.ref(1), id=first["conversation_id"], runtime="Cursor", cwd=_workspace(first))
        session.version = short_name(first.get("cursor_version")) or "unknown"
        self._transcript = Transcript(source, session)
        self._begun: set[str] = set()
        # A failed command's output comes in an event of its own, which has no id and may come first or last.
        self._printed: dict[str, str] = {}
        self._awaits_output: set[str] = set()

    def read(self, ref: Ref, row: Row) -> None:
        transcript = self._transcript
        transcript.row(ref, row.get("timestamp"), in_order=False)
        transcript.model(row.get("model"))
        match row.get("earlier_rows") or row["hook_event_name"]:
            case "beforeSubmitPrompt" if FEEDBACK_MARK in row["prompt"]:
                transcript.feedback(row["prompt"].replace(FEEDBACK_MARK, "", 1))
            case "beforeSubmitPrompt":
                transcript.prompt(row["prompt"])
            case "afterAgentResponse":
                transcript.say(row["text"])
            case "afterFileEdit":
                transcript.tool("edit", "Write", edits=[tool_edit(row["file_path"], row)])
                transcript.result("edit", ToolResult())
            case "afterShellExecution" if row["command"] in self._awaits_output:
                self._awaits_output.remove(row["command"])
                transcript.show_log(row["command"], row["output"], whole=True)
            case "afterShellExecution":
                self._printed[row["command"]] = row["output"]
            case "preToolUse" | "postToolUse" | "postToolUseFailure" if row["tool_name"] == "Shell":
                self._command(row, row["tool_input"]["command"])
            case "postToolUse" | "postToolUseFailure":
                self._tool(row, row["tool_name"].replace("MCP:", "mcp__"))
            case "dropped":
                transcript.source.limit("A recording of Cursor grew past its limit, and its earlier part was dropped.")

    def close(self) -> None:
        self._transcript.close()

    def _command(self, row: Row, line: str) -> None:
        transcript, call = self._transcript, row.get("tool_use_id") or line_digest(line)
        printed = self._printed.pop(line, None)
        if call not in self._begun:
            transcript.command(call, line, transcript.folder_at(folder_of(row)))
        self._begun.add(call)
        self._awaits_output.discard(line)
        if row["hook_event_name"] == "preToolUse":
            return
        self._begun.remove(call)
        result = _command_result(row)
        if printed is None and result.state != "refused":
            result.handle = line
            self._awaits_output.add(line)
        result.output = printed or result.output
        result.partial = CUT in result.output
        transcript.result(call, result)

    def _tool(self, row: Row, tool: str) -> None:
        given = text_arguments(row.get("tool_input"))
        path = (given.get("file_path") or given.get("path")) if tool == "Delete" else None
        edits = [FileEdit(path, deletes=True)] if path else []
        self._transcript.tool("tool", tool, edits=edits, arguments=row.get("tool_input"))
        reply = row.get("tool_output") or row.get("error_message") or ""
        failed = row["hook_event_name"] != "postToolUse" or bool(json_object(reply).get("isError"))
        self._transcript.result(
            "tool", ToolResult(reply if isinstance(reply, str) else json.dumps(reply), failed=failed)
        )


def _command_result(row: Row) -> ToolResult:
    """The documentation calls the output `stdout`, and payloads that others recorded call it `output`."""
    if row["hook_event_name"] == "postToolUseFailure":
        text = row.get("error_message") or ""
        state = "interrupted" if row.get("is_interrupt") else _FAILURES.get(row.get("failure_type"), "exited")
        return ToolResult(text, int(code[1]) if (code := _FAILED_WITH.match(text)) else None, True, state)
    reply = json_object(given := row.get("tool_output")) or {"output": given}
    text = "\n".join(filter(None, map(text_arguments(reply).get, ("output", "stdout", "stderr"))))
    return ToolResult(text, reply.get("exitCode"), state="unknown" if reply.get("exitCode") is None else "exited")


def _workspace(row: Row) -> str | None:
    return folder_of({"workspace_roots": row.get("workspace_roots")}) or folder_of(row) or None


def _is_payload(row: Row) -> bool:
    return "hook_event_name" in row and "conversation_id" in row


class _Recordings(SessionStore):
    runtime, setting, pattern = "Cursor", "", "*.jsonl"
    acted = re.compile(rb'"hook_event_name": "(?:post|after)')

    def identify(self, path: Path) -> tuple[object, object]:
        first = next(filter(_is_payload, first_rows(path)), {})
        return first.get("conversation_id"), _workspace(first)


@project_stores
def stores(project: Path) -> Iterator[SessionStore]:
    if (worktree := worktree_at(project)) and (folder := Path(recorded(worktree, "cursor", "")).parent).is_dir():
        yield _Recordings(folder)


READER = Reader("Cursor session, from its hooks", has_row(_is_payload), rows_into(_Recording))
