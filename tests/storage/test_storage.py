import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from reporter.model.errors import ReporterError
from reporter.storage.files import find_bundles, locked, write_files


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_full_disk_leaves_the_old_files(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": b"old", "b": b"old"})
    room = [None]

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(ReporterError, match="No space left"):
        write_files(tmp_path, {"a": b"new", "b": b"new"})
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_writers_at_once_leave_the_files_of_one(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: write_files(tmp_path, dict.fromkeys("abc", b"%d" % n)), range(40)))
    assert (sorted(contents(tmp_path)), len(set(contents(tmp_path).values()))) == (["a", "b", "c"], 1)


def test_each_path_must_hold_a_bundle(tmp_path):
    write_files(tmp_path / "evidence/a", {"bundle.json": b"{}"})
    (tmp_path / "empty").mkdir()
    assert find_bundles([tmp_path, tmp_path / "evidence/a"]) == [tmp_path / "evidence/a/bundle.json"]
    with pytest.raises(ReporterError, match="empty holds no"):
        find_bundles([tmp_path / "evidence", tmp_path / "empty"])
    with pytest.raises(ReporterError, match="Did you mean `evidence`"):
        find_bundles([tmp_path / "evidnce"])


def test_kill_while_writing_leaves_the_old_files(tmp_path):
    write_files(tmp_path, {"a": b"old", "b": b"old"})
    script = (
        "import os, pathlib, sys; from reporter.storage.files import write_files\n"
        "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
        "write_files(pathlib.Path(sys.argv[1]), {'a': b'new', 'b': b'new'})"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -9
    assert [(tmp_path / name).read_bytes() for name in "ab"] == [b"old", b"old"]


def test_a_lock_holds_up_writers_of_its_folder_only_and_leaves_nothing_there(tmp_path):
    folder = tmp_path / "held"
    folder.mkdir()
    with ThreadPoolExecutor(1) as pool, locked(folder):
        write_files(tmp_path / "other", {"a": b"new"})
        writer = pool.submit(write_files, tmp_path / "other/../held", {"a": b"new"})
        with pytest.raises(TimeoutError):
            writer.result(0.2)
    assert contents(folder) == {"a": b"new"}
