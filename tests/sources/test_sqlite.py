import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest

from reporter.model.errors import ReporterError
from reporter.sources import sqlite
from reporter.sources.content import RawContent
from reporter.sources.sqlite import is_database, open_database, table_names

# Locks belong to a process, so the database's own program has to be another one.
PROGRAM = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
for line in sys.stdin:
    database.execute(line)
    print(flush=True)
"""
FILL = ("CREATE TABLE t (x)", "INSERT INTO t VALUES (1)")
WAL = "PRAGMA journal_mode = WAL"


@contextmanager
def running(path, *statements):
    command = [sys.executable, "-S", "-c", PROGRAM, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:

        def execute(statement):
            print(statement, file=program.stdin, flush=True)
            assert program.stdout.readline()

        for statement in statements:
            execute(statement)
        yield execute


def written(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for statement in statements:
            database.execute(statement)
    return path


def state(folder):
    return {each.name: (each.read_bytes(), each.stat().st_mtime_ns) for each in folder.iterdir()}


def rows_leaving_all_alone(path):
    before = state(path.parent)
    with open_database(RawContent("db", path)) as database:
        rows = database.execute("SELECT x FROM t").fetchall()
    assert state(path.parent) == before
    return rows


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_closed_database(tmp_path, mode):
    assert rows_leaving_all_alone(written(tmp_path / "odd ?#% name", f"PRAGMA journal_mode = {mode}", *FILL)) == [(1,)]


def test_running_program_with_its_data_in_the_log(tmp_path):
    with running(tmp_path / "db", WAL, *FILL, "BEGIN IMMEDIATE", "INSERT INTO t VALUES (2)"):
        assert rows_leaving_all_alone(tmp_path / "db") == [(1,)]


def test_one_snapshot_while_the_program_goes_on(tmp_path):
    with running(tmp_path / "db", WAL, *FILL) as execute, open_database(RawContent("db", tmp_path / "db")) as database:
        execute("INSERT INTO t VALUES (2)")
        execute("PRAGMA wal_checkpoint")
        assert database.execute("SELECT x FROM t").fetchall() == [(1,)]


@pytest.mark.parametrize("side_files", [["-wal"], ["-wal", "-shm"]])
def test_copy_with_its_data_in_the_log(tmp_path, side_files):
    (copy := tmp_path / "copy").mkdir()
    with running(tmp_path / "db", WAL, *FILL):
        for suffix in ["", *side_files]:
            shutil.copy(tmp_path / f"db{suffix}", copy)
    assert rows_leaving_all_alone(copy / "db") == [(1,)]


@pytest.mark.parametrize(
    "damage", [lambda log: b"", lambda log: log[:40], lambda log: log[:-1] + b"!", lambda log: bytes(len(log))]
)
def test_log_without_a_commit_is_not_deleted(tmp_path, damage):
    path = written(tmp_path / "db", WAL, *FILL)
    (copy := tmp_path / "copy").mkdir()
    with running(path, "INSERT INTO t VALUES (2)"):
        shutil.copy(path, copy)
        log = (tmp_path / "db-wal").read_bytes()
    (copy / "db-wal").write_bytes(damage(log))
    assert rows_leaving_all_alone(copy / "db") == [(1,)]


@pytest.mark.parametrize("lock", [["BEGIN EXCLUSIVE"], ["PRAGMA locking_mode = EXCLUSIVE", WAL, FILL[1]]])
def test_locked_database(tmp_path, monkeypatch, lock):
    monkeypatch.setattr(sqlite, "LOCK_WAIT_SECONDS", 0.01)
    with running(tmp_path / "db", *FILL, *lock), pytest.raises(ReporterError, match="db is locked"):
        table_names(RawContent("db", tmp_path / "db"))


def test_program_that_closes_during_the_wait_leaves_no_log_behind(tmp_path, monkeypatch):
    with ExitStack() as program:
        program.enter_context(running(tmp_path / "db", "PRAGMA locking_mode = EXCLUSIVE", WAL, *FILL))
        monkeypatch.setattr(sqlite, "time", SimpleNamespace(monotonic=lambda: 0, sleep=lambda _: program.close()))
        assert table_names(RawContent("db", tmp_path / "db")) == {"t"}
    assert list(state(tmp_path)) == ["db"]


def test_write_to_a_database_that_was_closed_is_noticed(tmp_path):
    path = written(tmp_path / "db", WAL, *FILL)
    with pytest.raises(ReporterError, match="written to while"), open_database(RawContent("db", path)):
        written(path, "INSERT INTO t VALUES (zeroblob(9000))")


def test_corrupt_database(tmp_path):
    path = written(tmp_path / "db", *FILL)
    path.write_bytes(path.read_bytes()[:100] + b"\xff" * 8000)
    with pytest.raises(ReporterError, match="db is a corrupt SQLite database"):
        table_names(RawContent("db", path))


def test_tables_but_no_views_and_only_of_a_database(tmp_path):
    path = written(tmp_path / "db", *FILL, "CREATE VIEW v AS SELECT 1")
    assert table_names(RawContent("db", path)) == {"t"}
    printed = RawContent("output", path.read_bytes())
    assert (is_database(printed), table_names(printed)) == (False, set())
