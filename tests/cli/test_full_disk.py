import errno
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from reporter.git.program import Repository
from reporter.model.errors import ReporterError, describe
from reporter.publish.pages import Look, Pages
from reporter.publish.site import publish
from reporter.storage.config import load_config
from reporter.storage.files import write_files
from reporter.storage.located import BundleFile
from tests.publish.world import add_bundle

needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")


def failing(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def wrapped(cause, problem="a.db could not be read.", cure="Upgrade."):
    error = ReporterError(problem, cure)
    error.__cause__ = cause
    return error


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
@pytest.mark.parametrize("name", [None, "out/a", Path("out/a")])
def test_full_disk_is_no_bug_and_takes_no_other_cure(number, name):
    error = OSError(number, os.strerror(number), name)
    for message in (describe(error), describe(wrapped(error)), str(wrapped(error))):
        assert "disk is full" in message
        assert not any(wrong in message for wrong in ("bug", "Upgrade", "could not be read"))
        assert (str(name) in message) == bool(name)


@pytest.mark.parametrize(
    ("stderr", "is_full"),
    [
        (b"fatal: unable to write loose object file: No space left on device", True),
        (b"error: unable to create temporary file: Disk quota exceeded\nfatal: failed", True),
        (b"fatal: sha1 file '.git/index.lock' write error. Out of diskspace", True),
        (b"fatal: cannot update ref 'refs/a': couldn't write '.git/refs/a.lock'", True),
        (b"fatal: unable to write new index file", True),
        (b"error: unable to create temporary file: Permission denied", False),
        (b"fatal: pathspec 'No space left on device.md' did not match any files", False),
    ],
)
def test_what_git_says(stderr, is_full):
    assert ("Free some space" in describe(Repository(Path("app")).failure("add", stderr))) == is_full


def test_what_was_left_undone_is_still_told():
    cause = ReporterError("Could not push: No space left on device.", "Check your access.")
    message = describe(wrapped(cause, cause.problem, "It may still be there."))
    assert message.endswith("try again. It may still be there.")


def test_what_sqlite_says():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count = 1")
    for statement, is_full in (("CREATE TABLE a (b)", True), ("SELECT * FROM a", False)):
        with pytest.raises(sqlite3.Error) as raised:
            database.execute(statement)
        assert ("disk is full" in describe(wrapped(raised.value))) == is_full
    database.close()


def test_no_temporary_folder_takes_a_file(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", None)
        patch.setattr(os, "write", failing(errno.ENOSPC))
        with pytest.raises(FileNotFoundError) as raised:
            tempfile.gettempdir()
    assert "disk is full" in describe(raised.value)


def test_other_trouble_with_writing_asks_for_no_space(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.EACCES))
    with pytest.raises(ReporterError) as raised:
        write_files(tmp_path, {"a": b""})
    assert "Free some space" not in describe(raised.value)


def test_site_build_does_not_blame_the_templates(cli, tmp_path, monkeypatch):
    add_bundle(tmp_path, "first", "title: First")
    monkeypatch.setattr("mkdocs.utils.write_file", failing(errno.ENOSPC))
    done = cli("site", "evidence", "-o", "html")
    assert (done.code, "disk is full" in done.err, "templates" in done.err) == (2, True, False)


def test_stored_bundle_is_not_left_out_for_a_full_disk(tmp_path, monkeypatch):
    def add(*_):
        raise ReporterError("git cat-file failed in app: write error: No space left on device.")

    monkeypatch.setattr(Pages, "add", add)
    stored = [BundleFile("a", tmp_path / "bundle.json", stored=True)]
    with pytest.raises(ReporterError, match="disk is full"):
        publish(stored, tmp_path / "html", load_config(tmp_path), Look("Shop", None))


def run_with_full(stream, unbuffered, *arguments):
    with Path("/dev/full").open("wb") as full:
        return subprocess.run(
            [sys.executable, "-c", "from reporter.cli.main import main; main()", *arguments],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: full},
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            text=True,
            check=False,
        )


@needs_dev_full
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("argument", ["explain", "--version", "--help"])
def test_output_to_a_full_disk(argument, unbuffered):
    done = run_with_full("stdout", unbuffered, argument)
    assert (done.returncode, done.stderr.count("\n"), "disk is full" in done.stderr) == (2, 1, True)


@needs_dev_full
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_log_on_a_full_disk_leaves_the_exit_code(unbuffered):
    assert run_with_full("stderr", unbuffered, "check", "absent").returncode == 2
