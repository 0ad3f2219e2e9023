"""Queries OpenCode's database. It also holds logins and keys, so every table and column is named here.

The table `session_message` has another shape, and is not read: 1.19.5 leaves it empty.
"""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from reporter.sources.agents.sessions import SessionInfo
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row, json_object
from reporter.sources.sqlite import column_names, table_names


class SessionRow(NamedTuple):
    id: str
    parent: str | None
    directory: str
    updated: float
    """This is in seconds since the epoch."""

    @property
    def info(self) -> SessionInfo:
        # No title: a list of other projects' sessions may end up in a log.
        return SessionInfo(self.id, parent=self.parent, note=f"{datetime.fromtimestamp(self.updated, UTC):%F %R} UTC")


def is_store(content: RawContent) -> bool:
    return {"session", "message", "part"} <= table_names(content)


def sessions(database: sqlite3.Connection) -> list[SessionRow]:
    """List the sessions, newest first."""
    rows = database.execute("""
        SELECT CAST(id AS TEXT), CAST(parent_id AS TEXT), coalesce(CAST(directory AS TEXT), ''),
               coalesce(max(0, min(CAST(time_updated AS INTEGER), 1 << 47)), 0) / 1000.0 AS updated
        FROM session WHERE id IS NOT NULL ORDER BY updated DESC, id""")
    return [SessionRow(*row) for row in rows]


def last_message_time(database: sqlite3.Connection, session: str) -> float | None:
    """A session's own time also moves when it is renamed or archived."""
    query = "SELECT max(time_created) FROM message WHERE session_id = ?"
    (milliseconds,) = database.execute(query, (session,)).fetchone()
    return milliseconds / 1000 if isinstance(milliseconds, int) and 0 < milliseconds < 1 << 47 else None


def session_info(database: sqlite3.Connection, session: SessionRow) -> Row:
    """Return a session's row, as an export has it."""
    undo = "revert" if "revert" in column_names(database, "session") else "NULL"
    query = f"SELECT title, version, time_created, {undo} FROM session WHERE id = ?"
    title, version, created, revert = database.execute(query, (session.id,)).fetchone()
    named = {"id": session.id, "parentID": session.parent, "directory": session.directory, "title": title}
    return named | {"version": version, "time": {"created": created}, "revert": json_object(revert)}


def messages(database: sqlite3.Connection, names: list[str]) -> Iterator[tuple[str, str, bytes]]:
    """Read the messages of several sessions, each with its session and its id."""
    query = """
        SELECT CAST(session_id AS TEXT), id, CAST(data AS BLOB) FROM message
        WHERE session_id IN (SELECT value FROM json_each(?)) ORDER BY time_created, id"""
    return database.execute(query, (json.dumps(names),))


def parts(database: sqlite3.Connection, message: str) -> Iterator[tuple[str, bytes]]:
    return database.execute("SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", (message,))
