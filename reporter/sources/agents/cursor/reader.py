"""Reads Cursor's transcripts: what was said and which tools were called, with no result, id or time."""

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.rows import text_arguments, text_of
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row
from reporter.sources.reader import Reader, has_row, rows_into
from reporter.sources.source import Source


class _CursorTranscript:
    def __init__(self, source: Source) -> None:
        name = source.path.stem if source.path else source.name
        in_subagents = source.path and source.path.parent.name == "subagents"
        parent = source.path.parent.parent.name if source.path and in_subagents else None
        self._transcript = Transcript(source, Session(ref=source.ref(1), id=name, runtime="Cursor", parent=parent))

    def read(self, ref: Ref, row: Row) -> None:
        transcript = self._transcript
        transcript.row(ref)
        if (kind := row.get("role") or row["type"]) not in {"user", "assistant"}:
            if kind != "turn_ended":
                transcript.source.note_unknown(kind)
            return
        text = text_of(content := row["message"]["content"])
        if kind == "user":
            transcript.prompt(text.rpartition("<user_query>")[2].partition("</user_query>")[0].strip())
            return
        transcript.say(text.replace("[REDACTED]", "").strip())  # It stands for the model's reasoning.
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use":
                self._call(block["name"], text_arguments(block.get("input")))

    def close(self) -> None:
        self._transcript.close()
        self._transcript.source.limit(
            "Cursor's transcripts hold no results, so they show that a command was asked for and never how it ended. "
            "`reporter enable --agent cursor` records that, as does `reporter capture`."
        )

    def _call(self, tool: str, given: dict[str, str]) -> None:
        if tool == "Shell" and "command" in given:
            self._transcript.command("", given["command"], given.get("working_directory"))
            self._transcript.result("", ToolResult(state="unknown"))
        else:  # An edit too: nothing says that it took effect, or when.
            self._transcript.tool("", tool, given.get("path"))
            self._transcript.result("", ToolResult())


def _is_row(row: Row) -> bool:
    match row:
        case {"role": "user" | "assistant", "message": {"content": list() | str()}}:
            return "type" not in row
    return False


READER = Reader("Cursor transcript", has_row(_is_row), rows_into(_CursorTranscript))
