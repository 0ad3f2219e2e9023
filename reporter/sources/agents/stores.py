"""Agents' folders of sessions, and what a glance at a session's file tells."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG
from typing import ClassVar

from reporter.extensions import Hook
from reporter.model.errors import ReporterError
from reporter.sources.agents.rows import parse_time
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row, json_value

_HEAD_ROWS = 200
_HEAD_BYTES, _TAIL_BYTES = 1 << 13, 1 << 16
_FOLDER = re.compile(rb'"cwd": ?("(?>(?:[^"\\]|\\.)*)")')
_TIMESTAMP = re.compile(rb'"timestamp": ?"([\dT:.+Z-]{19,40})"')


Wanted = Callable[[str], bool]
"""Whether a session that began in this folder is of interest."""


@dataclass(frozen=True)
class StoredSession:
    """A session that a user started."""

    id: str
    cwd: str
    active: float
    """When it was last at work, in seconds since the epoch."""
    path: Path
    in_store: bool = False


@dataclass(frozen=True)
class SessionStore:
    """An agent's folder of sessions. Each agent has a subclass."""

    folder: Path
    runtime: ClassVar[str]
    setting: ClassVar[str]
    """The variable that moves the folder."""
    pattern: ClassVar[str]
    acted: ClassVar[re.Pattern[bytes]] = re.compile(rb'"assistant"|_call"')
    """Found in a session once its model has answered."""
    running_setting: ClassVar[str] = ""
    """The variable in which the agent gives its commands their session's id."""
    opens_with_cwd: ClassVar[bool] = False
    """A file's first `cwd` is the folder in which its session began."""

    def identify(self, path: Path) -> tuple[object, object]:
        """The id of the session in a file, and the folder in which it began. None for one that no user started."""
        return None, None

    def companions(self, path: Path, session: str) -> list[Path]:
        """The other files of a session: its sub-agents', or its log of runs."""
        return []

    def branch(self, path: Path) -> str | None:
        """The last branch that a session's file records."""
        return None

    def sessions(self, wanted: Wanted, since: float = 0) -> Iterator[StoredSession]:
        """Each wanted session that was at work after a time, in no order."""
        for changed, path in self.files():
            if changed >= since:
                with suppress(OSError):
                    yield from (session for session in self.found_in(path, wanted) if session.active >= since)

    def readable_sessions(self, wanted: Wanted, tell: Callable[[str], None], since: float = 0) -> list[StoredSession]:
        """The same. A damaged store gives none and says why, since it must not hide the other agents'."""
        try:
            return list(self.sessions(wanted, since))
        except ReporterError as error:
            tell(f"The sessions of {self.runtime} were passed over. {error.problem}")
            return []

    def found_in(self, path: Path, wanted: Wanted) -> Iterator[StoredSession]:
        """The wanted sessions of one file. A database has several, the newest first."""
        if self.opens_with_cwd and (folder := _first_folder(path)) and not wanted(folder):
            return
        name, cwd = self.identify(path)
        if (
            isinstance(name, str)
            and isinstance(cwd, str)
            and wanted(cwd)
            and (active := _last_active(path, self.acted))
        ):
            yield StoredSession(name, cwd, active, path)

    def paths(self) -> Iterable[Path]:
        return self.folder.glob(self.pattern)

    def files(self) -> Iterator[tuple[float, Path]]:
        """Each file with the time of its last change, after which none of its sessions can have been active."""
        for path in self.paths():
            with suppress(OSError):
                if S_ISREG((status := path.stat()).st_mode):
                    yield max(status.st_mtime, 0 if path.suffix == ".jsonl" else _last_logged(path)), path


session_stores = Hook[[Path, Mapping[str, str]], SessionStore]("readers")
"""Where an agent keeps its sessions, given the user's home folder and environment."""
project_stores = Hook[[Path], SessionStore]("readers")
"""Where the sessions of one project are kept, given its folder."""


def stores_for(project: Path, home: Path, environ: Mapping[str, str]) -> list[SessionStore]:
    return [*session_stores.ask(home, environ), *project_stores.ask(project)]


def folder_in(environ: Mapping[str, str], name: str, default: Path, home: Path) -> Path:
    """The folder that a variable names."""
    value = environ.get(name, "").strip()
    return home / value[2:] if value == "~" or value.startswith("~/") else Path(value or default)


def first_rows(path: Path) -> Iterator[Row]:
    """The first JSON objects of a file, parsed only as they are asked for."""
    with suppress(OSError):
        yield from RawContent(str(path), path).rows_among(_HEAD_ROWS)


def last_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return stream.read(_TAIL_BYTES)


def _first_folder(path: Path) -> str | None:
    """Most sessions are other projects', and one small read tells so in a tenth of the time that parsing takes."""
    with path.open("rb", buffering=0) as stream:
        found = _FOLDER.search(stream.read(_HEAD_BYTES))
    return json_value(found[1]) if found else None


def _last_logged(path: Path) -> float:
    """A database's newest rows may be only in its log."""
    with suppress(OSError):
        return Path(f"{path}-wal").stat().st_mtime
    return 0


def _last_active(path: Path, acted: re.Pattern[bytes]) -> float | None:
    tail = last_bytes(path)
    if len(tail) < _TAIL_BYTES and path.suffix == ".jsonl" and not acted.search(tail):
        return None  # It was opened, and nothing was asked.
    # Agents add titles to old sessions, and copying changes a file's time, so its rows say when it was at work.
    with suppress(ValueError):
        return parse_time(max(_TIMESTAMP.findall(tail)).decode()).timestamp()
    return path.stat().st_mtime
