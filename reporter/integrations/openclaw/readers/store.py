"""OpenClaw's session store: one SQLite database for each agent, since 2026.8.1."""

import hashlib
from collections.abc import Callable

import zstandard

from reporter.integrations.openclaw.readers.session import Entries
from reporter.integrations.openclaw.readers.tables import (
    ARCHIVES,
    COLD_ARCHIVES,
    EVENTS,
    RUNTIME_EVENTS,
    ListedSession,
    Tables,
)
from reporter.integrations.openclaw.readers.trajectory import Runs
from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_LINE_BYTES
from reporter.model.provenance import IntegrityCheck, ToolVersion
from reporter.sources.agents.sessions import SessionInfo, SessionReader, chosen_ids, listing, no_such_session
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row
from reporter.sources.source import Source
from reporter.sources.sqlite import open_database, table_names

_OLDEST_SCHEMA, _NEWEST_SCHEMA = 19, 23

_ReadRow = Callable[[Ref, Row], None]


class _Store:
    """Reads sessions out of a store, and keeps the digest of the rows that they took."""

    def __init__(self, source: Source, tables: Tables) -> None:
        self._source, self._tables = source, tables
        self._digest, self._size = hashlib.sha256(), 0

    def read(self, sessions: list[SessionInfo]) -> None:
        parts = [f"{rows} of session {info.id}" for info in sessions if (rows := self._read_session(info))]
        self._source.read_only_rows("; ".join(parts) or "no rows", self._digest.hexdigest(), self._size)

    def _read_session(self, info: SessionInfo) -> str:
        source, entries, runs = self._source, Entries(self._source, info.id), Runs(self._source)
        transcript_rows = (
            self._read_events(EVENTS, info, entries.read)
            or self._read_archives(COLD_ARCHIVES, info, entries.read_cold)
            or self._read_archives(ARCHIVES, info, entries.read)
        )
        runtime_rows = self._read_events(RUNTIME_EVENTS, info, runs.read)
        with source.reading(ref := source.ref(row="schema_meta/primary")):
            session, (agent, version) = entries.transcript.session, self._tables.owner()
            session.key, session.parent, session.agent = info.key, info.parent, agent and str(agent)
            runs.describe(session)
            # The store's own version moves on with an upgrade, so it counts only where no run gives one.
            if version and not session.version:
                source.emit(ToolVersion(ref=ref, tool="openclaw", version=version))
                session.version = version
        if transcript_rows:
            entries.close()
        else:
            source.limit(f"The store holds no transcript rows of session `{info.id}`.")
        runs.close()
        return " and ".join(filter(None, (transcript_rows, runtime_rows)))

    def _read_events(self, table: str, info: SessionInfo, read: _ReadRow) -> str:
        first = last = None
        for seq, text, packed in self._tables.select(table, "seq event_json event_zstd", info.id, order="seq"):
            first, last = seq if first is None else first, seq
            ref = self._source.ref(row=f"{table}/{info.id[:8]}/{seq}")
            self._count(text or packed or b"")
            try:
                self._source.read_row(ref, _unpacked(packed) if text is None else text, read, "row")
            except ReporterError as error:
                self._source.damage(ref, error.problem)
        return "" if first is None else f"{table} {first} to {last}"

    def _read_archives(self, table: str, info: SessionInfo, read: _ReadRow) -> str:
        """Read the newest archive of a session: its JSON lines, compressed or not."""
        source, columns = self._source, "archive_name archive_blob archive_sha256"
        order = "created_at DESC" if table == ARCHIVES else "NULL"
        name, blob, stated = next(self._tables.select(table, columns, info.id, order), (None, None, None))
        if name and not blob:
            source.limit(
                f"OpenClaw moved a session out to `sessions/cold/{name}`, which counts only if it is a source."
            )
        if not blob:
            return ""
        self._count(blob)
        place, archive = f"{table}/{info.id[:8]}", RawContent(f"The archive of {info.id} in {source.name}", blob)
        if stated:
            subject, ref = f"the digest of the archive of session {info.id}", source.ref(row=place)
            intact = stated == archive.sha256
            source.emit(
                IntegrityCheck(
                    ref=ref, kind="digest", subject=subject, intact=intact, stated=stated, computed=archive.sha256
                )
            )
        for number, line in archive.lines():
            source.read_row(source.ref(row=f"{place}/{number}"), line, read, "row")
        return table

    def _count(self, stored: bytes) -> None:
        self._digest.update(stored + b"\n")
        self._size += len(stored) + 1


def _unpacked(packed: bytes | None) -> bytes | None:
    """A compressed row, or None for one past the limit. The size that it declares is not believed."""
    if packed is None:
        raise ReporterError("it has no content in a column that this reader knows")
    text = bytearray()
    try:
        for block in zstandard.ZstdDecompressor().read_to_iter(packed):
            text += block
            if len(text) > MAX_LINE_BYTES:
                return None
    except zstandard.ZstdError as error:
        raise ReporterError("its compressed content is damaged") from error
    return bytes(text)


def is_store(source: RawContent) -> bool:
    names = table_names(source)
    return EVENTS in names and bool({"schema_meta", "session_windows"} & names)


def _holds(source: Source) -> list[SessionInfo]:
    with open_database(source) as database:
        return [each.info for each in Tables(database, table_names(source)).sessions()]


def _choose(source: Source, stored: list[ListedSession]) -> list[SessionInfo]:
    info, wanted = [each.info for each in stored], source.wanted_session
    if wanted is None:
        # Archives are what the user threw away, and sub-agents come with the session that started them.
        leading = [each for each in stored if not each.archived and not each.info.parent] or stored
        if len(leading) > 1:
            raise ReporterError(
                f"{source.name} holds {len(info)} sessions.", f"Give --session the id or key of one:{listing(info)}"
            )
        wanted = leading[0].info.id
    chosen = chosen_ids(wanted, info)
    if not chosen:
        raise no_such_session(wanted, info, source.name)
    return sorted((each for each in info if each.id in chosen), key=lambda each: (each.parent in chosen, each.id))


def _read(source: Source) -> None:
    with open_database(source) as database:
        tables = Tables(database, table_names(source))
        if not _OLDEST_SCHEMA <= tables.schema <= _NEWEST_SCHEMA:
            age = "newer" if tables.schema > _NEWEST_SCHEMA else "older"
            source.limit(
                f"OpenClaw's store has schema {tables.schema}, which is {age} than those that this reader knows "
                f"({_OLDEST_SCHEMA} to {_NEWEST_SCHEMA}). It was read as far as it agrees with them."
            )
        _Store(source, tables).read(_choose(source, tables.sessions()))


READER = SessionReader(
    "OpenClaw session store", lambda source: is_store(source) and _holds(source), _read, holds=_holds
)
