"""Reads Gemini CLI's sessions: one JSON document or, since mid 2026, a header followed by messages and patches."""

import re
from collections.abc import Iterator

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.gemini.conversation import GeminiConversation
from reporter.sources.agents.gemini.projects import folder_named_in, project_of
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import Transcript
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row
from reporter.sources.source import Source

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_UNKNOWN_PARENT = "unknown"


class _GeminiFile:
    def __init__(self, source: Source, header: Row) -> None:
        self._source = source
        info = _info(source, header)
        cwd = folder_named_in(header, source.first_rows) or (project_of(source.path) if source.path else None)
        ref = source.ref(pointer="/sessionId") if "messages" in header else source.ref(1)
        session = Session(ref=ref, id=info.id, runtime="Gemini CLI", parent=info.parent, cwd=cwd)
        self._transcript = Transcript(source, session)
        self._conversation = GeminiConversation(self._transcript)

    def read_document(self, document: Row) -> None:
        self._transcript.title(document.get("summary"))
        for index, message in enumerate(document["messages"]):
            with self._source.reading(ref := self._source.ref(pointer=f"/messages/{index}")):
                self._conversation.read(ref, message)

    def read_row(self, ref: Ref, row: Row) -> None:
        if "$rewindTo" in row:
            self._transcript.row(ref)
            self._conversation.rewind(row["$rewindTo"])
        elif "$set" in row or "projectHash" in row:
            fields = row.get("$set", row)
            self._transcript.title(fields.get("summary"))
            for message in fields.get("messages", ()):
                self._conversation.read(ref, message, restated=True)
        elif "type" in row:
            self._conversation.read(ref, row)
        elif "$patch" not in row:  # A patch changes what the model is shown of the past, not what happened.
            self._transcript.unknown(next(iter(row)))

    def close(self) -> None:
        self._transcript.close()
        if self._conversation.delegated:
            self._source.limit(
                "A Gemini CLI sub-agent's steps are in its own file, and count only if that is among the sources."
            )


def header_of(content: RawContent) -> Row:
    """The header is empty for another format, and a document is its own header."""
    rows = content.first_rows or ([content.mapping] if b'"projectHash"' in content.head else [])
    return next((row for row in rows if "projectHash" in row and "sessionId" in row), {})


def _recognises(source: Source) -> bool:
    return bool(header_of(source)) or any(row.get("type") == "gemini" and "id" in row for row in source.first_rows)


def _info(source: Source, header: Row) -> SessionInfo:
    name = header.get("sessionId", source.name)
    if header.get("kind") != "subagent":
        return SessionInfo(name)
    # Only the name of its folder says whose it is.
    folders = [folder.name for folder in source.path.parents[:2]] if source.path else []
    in_place = folders and (_UUID.fullmatch(folders[0]) or folders[1:] == ["chats"])
    return SessionInfo(name, parent=folders[0] if in_place else _UNKNOWN_PARENT)


def _holds(source: Source) -> Iterator[SessionInfo]:
    yield _info(source, header_of(source))


def _read(source: Source) -> None:
    file = _GeminiFile(source, header := header_of(source))
    if "messages" in header and len(source.first_rows) < 2:
        file.read_document(header)
    else:
        source.each_row(file.read_row)
    file.close()


READER = SessionReader("Gemini CLI session", _recognises, _read, holds=_holds)
