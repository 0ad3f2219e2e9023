"""The queries on OpenClaw's agent database. It also holds credentials, so every table and column is named here."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from reporter.sources.agents.sessions import SessionInfo
from reporter.sources.sqlite import column_names

EVENTS = "transcript_events"
RUNTIME_EVENTS = "trajectory_runtime_events"
ARCHIVES = "session_transcript_archives"
COLD_ARCHIVES = "session_transcript_cold_archives"

# Read as bytes: a row that is not UTF-8 is then damage, and a digest is over what is stored.
_AS_BYTES = {"event_json", "event_zstd", "archive_blob"}


@dataclass(frozen=True)
class ListedSession:
    info: SessionInfo
    updated: float
    """Seconds since the epoch."""
    archived: bool = False
    """It was deleted or reset, and only its archive is left."""


class Tables:
    """A store of any schema: a table that it lacks has no rows, and a column that it lacks is None."""

    def __init__(self, database: sqlite3.Connection, names: set[str]) -> None:
        self._database, self._names = database, names
        self.schema: int = database.execute("PRAGMA user_version").fetchone()[0]

    def select(self, table: str, columns: str, session: str | None = None, order: str = "NULL") -> Iterator[Any]:
        """The space-separated `columns` of all rows, or of one session's."""
        if table not in self._names:
            return iter(())
        present = column_names(self._database, table)
        chosen = ", ".join(
            "NULL" if name not in present else f"CAST({name} AS BLOB)" if name in _AS_BYTES else name
            for name in columns.split()
        )
        where, values = ("", ()) if session is None else ("WHERE session_id = ?", (session,))
        return self._database.execute(f"SELECT {chosen} FROM {table} {where} ORDER BY {order}", values)

    def owner(self) -> tuple[str | None, str | None]:
        """The agent whose store this is, and the version of OpenClaw that last migrated it."""
        rows = self.select("schema_meta", "meta_key agent_id app_version")
        return next(((agent, version) for key, agent, version in rows if key == "primary"), (None, None))

    def sessions(self) -> list[ListedSession]:
        """Newest first, and the archived ones last."""
        found = {listed.info.id: listed for listed in self._live()}
        if not found:
            rows = self._database.execute(f"SELECT DISTINCT session_id FROM {EVENTS}")
            found = {name: ListedSession(SessionInfo(name), 0) for (name,) in rows}
        for name, key, reason, at in self.select(ARCHIVES, "session_id session_key reason created_at"):
            found.setdefault(
                name, ListedSession(SessionInfo(name, key, note=_note(reason, at)), _seconds(at), archived=True)
            )
        return sorted(found.values(), key=lambda listed: (listed.archived, -listed.updated, listed.info.id))

    def _live(self) -> Iterator[ListedSession]:
        current = set(self.select("session_nodes", "session_key current_session_id"))
        columns = "session_id session_key status created_at updated_at transcript_updated_at spawned_by"
        windows = list(self.select("session_windows", columns))
        history: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for name, key, _, created, *_ in sorted(windows, key=lambda window: _seconds(window[3])):
            history[key].append((_seconds(created), name))
        for name, key, status, created, updated, written, spawned_by in windows:
            # A sub-agent names its parent's key, which may have passed through several sessions.
            candidates = history.get(spawned_by, [])
            before = bisect_right(candidates, _seconds(created), key=lambda candidate: candidate[0])
            parent = candidates[before - 1][1] if before else None
            info = SessionInfo(name, key, parent, (key, name) in current, _note(status, written or updated))
            yield ListedSession(info, _seconds(written or updated))


def _seconds(milliseconds: object) -> float:
    return milliseconds / 1000 if isinstance(milliseconds, int) and 0 < milliseconds < 1 << 47 else 0


def _note(status: object, milliseconds: object) -> str:
    seconds = _seconds(milliseconds)
    moment = f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC" if seconds else None
    return ", ".join(str(part) for part in (status, moment) if part)
