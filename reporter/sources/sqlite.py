"""The one way to open a user's SQLite database: as one snapshot, and without touching a file.

A plain read-only open creates or rewrites `-wal` and `-shm`, and an immutable one misses what is only in the
write-ahead log. So the way in depends on which files are there (https://sqlite.org/wal.html#read_only_databases).
"""

import errno
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from weakref import WeakKeyDictionary

from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_DOCUMENT_BYTES, MIB
from reporter.sources.content import SQLITE_MAGIC, RawContent

if sys.platform != "win32":
    import fcntl

LOCK_WAIT_SECONDS = 3.0

_RETRY_SECONDS = 0.01
_INDEX_IN_FLUX = {"SQLITE_READONLY_RECOVERY", "SQLITE_READONLY_CANTINIT", "SQLITE_READONLY_CANTLOCK"}
_SHARED_LOCK_AT, _SHARED_LOCK_BYTES = 0x40000002, 510
_WAL_MODE_AT, _WAL_MODE = 19, b"\2"

_tables: WeakKeyDictionary[RawContent, set[str]] = WeakKeyDictionary()


def is_database(source: RawContent) -> bool:
    return source.path is not None and source.head.startswith(SQLITE_MAGIC)


def column_names(database: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def table_names(source: RawContent) -> set[str]:
    """The tables of a database, and none for any other content. Views are left out: they could run any query."""
    if not is_database(source):
        return set()
    if source not in _tables:
        with open_database(source) as database:
            _tables[source] = {
                name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
    return _tables[source]


@contextmanager
def open_database(source: RawContent) -> Iterator[sqlite3.Connection]:
    """A connection inside one read transaction. Any SQLite error in the block becomes a `ReporterError`."""
    if source.path is None or not is_database(source):
        raise ReporterError(f"{source.name} is not a SQLite database.", "Name the database's main file.")
    path = source.path.resolve()
    in_wal_mode = source.head[_WAL_MODE_AT : _WAL_MODE_AT + 1] == _WAL_MODE
    try:
        # Closing any handle on a file drops the process's locks on it, so this one outlives the connection.
        with path.open("rb") as handle:
            database = _with_locks(path, handle, in_wal_mode)
            with closing(database) if database else _without_locks(path, source.name) as connection:
                yield connection
    except sqlite3.Error as error:
        raise _refusal(source.name, error) from error


def _with_locks(path: Path, handle: BinaryIO, in_wal_mode: bool) -> sqlite3.Connection | None:
    """Join the program that may have the database open. None if that would mean creating a side file."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        may_wait = time.monotonic() < deadline
        if in_wal_mode and not _take_shared_lock(handle) and may_wait:
            time.sleep(_RETRY_SECONDS)
            continue
        if in_wal_mode and not _log_of(path).exists():
            return None
        try:
            return _connect(path, "readonly_shm=1")
        except sqlite3.OperationalError as error:
            if in_wal_mode and error.sqlite_errorname.startswith("SQLITE_CANTOPEN"):
                return None
            # A reader that cannot write to the log's index sometimes meets it half updated.
            if error.sqlite_errorname not in _INDEX_IN_FLUX or not may_wait:
                raise
        time.sleep(_RETRY_SECONDS)


def _take_shared_lock(handle: BinaryIO) -> bool:
    """Keep a program that is closing from deleting its log just before SQLite would create it again."""
    if sys.platform == "win32":
        return True
    try:
        fcntl.lockf(handle, fcntl.LOCK_SH | fcntl.LOCK_NB, _SHARED_LOCK_BYTES, _SHARED_LOCK_AT)
    except OSError as error:
        return error.errno not in {errno.EACCES, errno.EAGAIN}
    return True


@contextmanager
def _without_locks(path: Path, name: str) -> Iterator[sqlite3.Connection]:
    """Read a database that no program has open, and make sure afterwards that none wrote to it."""
    before = _stamps(path)
    try:
        if _log_of(path) not in before:
            with closing(_connect(path, "immutable=1")) as database:
                yield database
        else:  # SQLite has to index the log beside the database, so it gets a copy in a private folder.
            with TemporaryDirectory(prefix="reporter-") as folder:
                for file in (path, _log_of(path)):
                    shutil.copyfile(file, Path(folder, file.name))
                with closing(_connect(Path(folder, path.name))) as database:
                    yield database
    finally:
        if _stamps(path) != before:
            raise ReporterError(f"{name} was written to while it was being read.", "Run the command again.")


def _connect(path: Path, option: str = "") -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode=ro&{option}"
    database = sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    try:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_DOCUMENT_BYTES)
        database.execute("PRAGMA trusted_schema = OFF")
        database.execute("BEGIN")
        database.execute("SELECT count(*) FROM sqlite_master").fetchone()  # The snapshot begins at the first read.
    except sqlite3.Error:
        database.close()
        raise
    return database


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _stamps(path: Path) -> dict[Path, tuple[int, int]]:
    """The size and time of the database, and of its log unless that is empty."""
    found = {file: file.stat() for file in (path, _log_of(path)) if file.is_file()}
    return {file: (status.st_size, status.st_mtime_ns) for file, status in found.items() if status.st_size}


def _refusal(name: str, error: sqlite3.Error) -> ReporterError:
    match getattr(error, "sqlite_errorname", "").split("_")[1:2]:
        case ["BUSY" | "LOCKED" | "PROTOCOL"]:
            problem, cure = "is locked by another program", "Try again when it has finished, or use a backup"
        case ["READONLY"]:
            problem = "was left in the middle of a write"
            cure = "Start the program that owns it once, so that it recovers"
        case ["CORRUPT" | "NOTADB"]:
            problem = f"is a corrupt SQLite database: {error}"
            cure = "Copy it again, with its -wal file, or use a backup"
        case ["TOOBIG"]:
            problem, cure = f"holds a value over the limit of {MAX_DOCUMENT_BYTES // MIB} MiB", "Leave it out"
        case _:
            problem = f"could not be read as a database: {error}"
            cure = "The manual's Sources page lists the versions that are read"
    return ReporterError(f"{name} {problem}.", f"{cure}.")
