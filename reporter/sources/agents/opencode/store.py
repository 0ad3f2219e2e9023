"""Finds the sessions of OpenCode, which keeps one database for each release channel."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from reporter.sources.agents.opencode import tables
from reporter.sources.agents.stores import SessionStore, StoredSession, Wanted, folder_in, session_stores
from reporter.sources.content import RawContent
from reporter.sources.sqlite import open_database


@dataclass(frozen=True)
class _DataFolder(SessionStore):
    runtime, setting, pattern = "OpenCode", "OPENCODE_DB", "opencode*.db"
    named: Path | None = None

    def paths(self) -> Iterable[Path]:
        return [self.named] if self.named else super().paths()

    def found_in(self, path: Path, wanted: Wanted) -> Iterator[StoredSession]:
        if not tables.is_store(content := RawContent(str(path), path)):
            return
        with open_database(content) as database:
            found = [
                StoredSession(row.id, row.directory, active, path, in_store=True)
                for row in tables.sessions(database)
                if not row.parent and wanted(row.directory) and (active := tables.last_message_time(database, row.id))
            ]
        yield from sorted(found, key=lambda session: -session.active)


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    folder = folder_in(environ, "XDG_DATA_HOME", home / ".local" / "share", home) / "opencode"
    named = folder / name if (name := environ.get(_DataFolder.setting)) else None
    yield _DataFolder(named.parent if named else folder, named)
