"""OpenClaw's session store: one SQLite database for each agent, since 2026.8.1."""

from collections.abc import Callable

import zstandard

from reporter.integrations.openclaw.readers.session import Entries
from reporter.integrations.openclaw.readers.tables import ARCHIVES, COLD_ARCHIVES, EVENTS, RUNTIME_EVENTS, Tables
from reporter.integrations.openclaw.readers.trajectory import Runs
from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_LINE_BYTES
from reporter.model.provenance import IntegrityCheck
from reporter.sources.agents.sessions import SessionInfo, SessionReader, family_of, listing
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row
from reporter.sources.source import Source
from reporter.sources.sqlite import open_database, table_names

_OLDEST_SCHEMA, _NEWEST_SCHEMA = 19, 23

_ReadRow = Callable[[Ref, Row], None]


def _read_session(source: Source, tables: Tables, info: SessionInfo) -> str:
    """Read one session, and name the rows that it took."""
    entries, runs = Entries(source, info.id), Runs(source)
    transcript_rows = (
        _read_events(source, tables, EVENTS, info, entries.read)
        or _read_archive(source, tables, COLD_ARCHIVES, info, entries.read_cold)
        or _read_archive(source, tables, ARCHIVES, info, entries.read)
    )
    runtime_rows = _read_events(source, tables, RUNTIME_EVENTS, info, runs.read)
    with source.reading(ref := source.ref(row="schema_meta/primary")):
        session, (agent, version) = entries.transcript.session, tables.owner()
        session.key, session.parent, session.agent = info.key, info.parent, agent and str(agent)
        runs.describe(session)
        # The store's own version moves on with an upgrade, so it counts only where no run gives one.
        if version and not session.version:
            source.note_version(ref, "openclaw", version)
            session.version = version
    if transcript_rows:
        entries.close()
    else:
        source.limit(f"The store holds no transcript rows of session `{info.id}`.")
    runs.close()
    return " and ".join(filter(None, (transcript_rows, runtime_rows)))


def _read_events(source: Source, tables: Tables, table: str, info: SessionInfo, read: _ReadRow) -> str:
    first = last = None
    for seq, text, packed in tables.select(table, "seq event_json event_zstd", info.id, order="seq"):
        first, last = seq if first is None else first, seq
        ref = source.ref(row=f"{table}/{info.id[:8]}/{seq}")
        source.add_to_digest((text or packed or b"") + b"\n")
        try:
            source.read_row(ref, _unpacked(packed) if text is None else text, read, "row")
        except ReporterError as error:
            source.damage(ref, error.problem)
    return "" if first is None else f"{table} {first} to {last}"


def _read_archive(source: Source, tables: Tables, table: str, info: SessionInfo, read: _ReadRow) -> str:
    """Read the newest archive of a session: its JSON lines, compressed or not."""
    columns, order = "archive_name archive_blob archive_sha256", "created_at DESC" if table == ARCHIVES else "NULL"
    name, blob, stated = next(tables.select(table, columns, info.id, order), (None, None, None))
    if name and not blob:
        source.limit(f"OpenClaw moved a session out to `sessions/cold/{name}`, which counts only if it is a source.")
    if not blob:
        return ""
    source.add_to_digest(blob + b"\n")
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
        return [listed.info for listed in Tables(database, table_names(source)).sessions()]


def _choose(source: Source, tables: Tables) -> list[SessionInfo]:
    stored, wanted = tables.sessions(), source.wanted_session
    known = [listed.info for listed in stored]
    if wanted is None:
        # Archives are what the user threw away, and sub-agents come with the session that started them.
        leading = [listed.info for listed in stored if not listed.archived and not listed.info.parent] or known
        if len(leading) > 1:
            problem = f"{source.name} holds {len(known)} sessions."
            raise ReporterError(problem, f"Give --session the id or key of one:{listing(known)}")
        wanted = leading[0].id
    return family_of(wanted, known, source.name)


def _read(source: Source) -> None:
    with open_database(source) as database:
        tables = Tables(database, table_names(source))
        if not _OLDEST_SCHEMA <= tables.schema <= _NEWEST_SCHEMA:
            age = "newer" if tables.schema > _NEWEST_SCHEMA else "older"
            source.limit(
                f"OpenClaw's store has schema {tables.schema}, which is {age} than those that this reader knows "
                f"({_OLDEST_SCHEMA} to {_NEWEST_SCHEMA}). It was read as far as it agrees with them."
            )
        taken = [(info.id, _read_session(source, tables, info)) for info in _choose(source, tables)]
    source.rows_read = "; ".join(f"{rows} of session {name}" for name, rows in taken if rows) or "no rows"


READER = SessionReader(
    "OpenClaw session store", lambda source: is_store(source) and _holds(source), _read, holds=_holds
)
