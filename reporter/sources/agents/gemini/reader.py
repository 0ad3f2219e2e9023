"""Reads Gemini CLI's sessions: one JSON document or, since mid 2026, a header followed by messages and patches."""

from reporter.model.session import Session
from reporter.sources.agents.gemini.conversation import GeminiConversation
from reporter.sources.agents.gemini.projects import folder_named_in, project_of
from reporter.sources.agents.sessions import UUID, SessionInfo, SessionReader
from reporter.sources.agents.transcript import Transcript
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row
from reporter.sources.source import Source

_UNKNOWN_PARENT = "unknown"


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
    in_place = folders and (UUID.fullmatch(folders[0]) or folders[1:] == ["chats"])
    return SessionInfo(name, parent=folders[0] if in_place else _UNKNOWN_PARENT)


def _session(source: Source, header: Row) -> Session:
    info = _info(source, header)
    cwd = folder_named_in(header, source.first_rows) or (project_of(source.path) if source.path else None)
    ref = source.ref(pointer="/sessionId") if "messages" in header else source.ref(1)
    return Session(ref=ref, id=info.id, runtime="Gemini CLI", parent=info.parent, cwd=cwd)


def _read(source: Source) -> None:
    header = header_of(source)
    transcript = Transcript(source, _session(source, header))
    conversation = GeminiConversation(transcript)
    if "messages" in header and len(source.first_rows) < 2:
        transcript.title(header.get("summary"))
        for index, message in enumerate(header["messages"]):
            with source.reading(ref := source.ref(pointer=f"/messages/{index}")):
                conversation.read(ref, message)
    else:
        source.each_row(conversation.read_row)
    transcript.close()


READER = SessionReader(
    "Gemini CLI session", _recognises, _read, holds=lambda source: [_info(source, header_of(source))]
)
