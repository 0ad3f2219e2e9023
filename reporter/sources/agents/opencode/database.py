"""Reads one session, with its sub-agents, from OpenCode's SQLite database, which holds those of all projects."""

import sqlite3
from collections.abc import Callable

from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.sources.agents.opencode import tables
from reporter.sources.agents.opencode.conversation import OpenCodeConversation
from reporter.sources.agents.sessions import SessionInfo, SessionReader, family_of, listing
from reporter.sources.json_text import Row
from reporter.sources.source import Source
from reporter.sources.sqlite import open_database


def _read_sessions(source: Source, database: sqlite3.Connection, sessions: list[tables.SessionRow]) -> None:
    conversations: dict[str, OpenCodeConversation] = {}
    for session in sessions:
        with source.reading(ref := source.ref(row=f"session/{session.id}")):
            conversations[session.id] = OpenCodeConversation(source, ref, tables.session_info(database, session))
    empty = dict(conversations)
    # In one order of time, which puts a sub-agent's steps between its parent's.
    for name, message, data in tables.messages(database, list(conversations)):
        empty.pop(name, None)
        if _read_row(source, "message", message, data, conversations[name].message):
            for part, part_data in tables.parts(database, message):
                _read_row(source, "part", part, part_data, conversations[name].part)
    for conversation in conversations.values():
        conversation.close()
    for name in empty:
        source.limit(f"OpenCode's table `message` holds nothing of session `{name}`.")
    source.rows_read = f"message and part of session {', '.join(conversations)}"


def _read_row(source: Source, table: str, name: str, data: bytes | None, read: Callable[[Ref, Row], None]) -> bool:
    """Return False for a damaged row."""
    data, damaged = data or b"", source.damaged
    source.add_to_digest(data + b"\n")
    source.read_row(source.ref(row=f"{table}/{name}"), data, lambda ref, row: read(ref, row | {"id": name}), "row")
    return source.damaged == damaged


def _holds(source: Source) -> list[SessionInfo]:
    with open_database(source) as database:
        return [row.info for row in tables.sessions(database)]


def _choose(source: Source, stored: list[tables.SessionRow]) -> list[tables.SessionRow]:
    known, wanted = [row.info for row in stored], source.wanted_session
    if wanted is None:
        leading = [session for session in known if not session.parent] or known
        if len(leading) > 1:
            problem = f"{source.name} holds {len(leading)} sessions."
            raise ReporterError(problem, f"Use --latest, or give --session the id of one:{listing(leading)}")
        wanted = leading[0].id
    by_id = {row.id: row for row in stored}
    return [by_id[session.id] for session in family_of(wanted, known, source.name)]


def _read(source: Source) -> None:
    with open_database(source) as database:
        _read_sessions(source, database, _choose(source, tables.sessions(database)))


READER = SessionReader(
    "OpenCode database", lambda source: tables.is_store(source) and _holds(source), _read, holds=_holds
)
