"""Agents' folders of sessions, and what a glance at a session's file tells."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from reporter.extensions import Hook
from reporter.sources.agents.rows import parse_time
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row

_HEAD_ROWS = 200
_TAIL_BYTES = 1 << 16
_TIMESTAMP = re.compile(rb'"timestamp": ?"([\dT:.+Z-]{19,40})"')
_MODEL_ACTED = re.compile(rb'"assistant"|_call"')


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

    def identify(self, path: Path) -> tuple[object, object]:
        """The id of the session in a file, and the folder in which it began. None for one that no user started."""
        return None, None

    def companions(self, path: Path, session: str) -> list[Path]:
        """The other files of a session: its sub-agents', or its log of runs."""
        return []

    def sessions(self, wanted: Wanted, since: float = 0) -> Iterator[StoredSession]:
        """Each wanted session that was at work after a time, in no order."""
        for changed, path in self.files():
            if changed >= since:
                with suppress(OSError):
                    yield from (each for each in self.found_in(path, wanted) if each.active >= since)

    def found_in(self, path: Path, wanted: Wanted) -> Iterator[StoredSession]:
        """The wanted sessions of one file. A database has several, the newest first."""
        name, cwd = self.identify(path)
        if isinstance(name, str) and isinstance(cwd, str) and wanted(cwd) and (active := _last_active(path)):
            yield StoredSession(name, cwd, active, path)

    def files(self) -> Iterator[tuple[float, Path]]:
        """Each file with the time of its last change, after which none of its sessions can have been active."""
        for path in self.folder.glob(self.pattern):
            with suppress(OSError):
                log = path.with_name(f"{path.name}-wal") if path.suffix == ".sqlite" else path
                if path.is_file():
                    yield max(each.stat().st_mtime for each in {path, log} if each.exists()), path


session_stores = Hook[[Path, Mapping[str, str]], SessionStore]("readers")
"""Where an agent keeps its sessions, given the user's home folder and environment."""


def folder_in(environ: Mapping[str, str], name: str, default: Path, home: Path) -> Path:
    """The folder that a variable names."""
    value = environ.get(name, "").strip()
    return home / value[2:] if value == "~" or value.startswith("~/") else Path(value or default)


def first_rows(path: Path) -> Iterator[Row]:
    """The first JSON objects of a file, parsed only as they are asked for."""
    with suppress(OSError):
        yield from RawContent(str(path), path).rows_among(_HEAD_ROWS)


def _last_active(path: Path) -> float | None:
    status = path.stat()
    with path.open("rb") as stream:
        stream.seek(max(0, status.st_size - _TAIL_BYTES))
        tail = stream.read(_TAIL_BYTES)
    if len(tail) < _TAIL_BYTES and path.suffix == ".jsonl" and not _MODEL_ACTED.search(tail):
        return None  # It was opened, and nothing was asked.
    # Agents add titles to old sessions, and copying changes a file's time, so its rows say when it was at work.
    with suppress(ValueError):
        return parse_time(max(_TIMESTAMP.findall(tail)).decode()).timestamp()
    return status.st_mtime
