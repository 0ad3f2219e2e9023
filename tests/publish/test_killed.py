"""A killed build leaves nothing that the next does not remove, and a running one is left alone."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from reporter.publish import folder
from reporter.storage.files import PUBLISHED_FILES, find_bundles, locked, own_temporary_folder, scratch, sweep
from tests.publish.world import add_bundle

KILLED_AT = """
import os, pathlib, sys, tempfile
import reporter.publish.folder
from reporter.cli.main import main

def die(*_, **__):
    tempfile.mkdtemp()  # As when stored bundles are unpacked.
    os.kill(os.getpid(), 9)

{} = die
main(sys.argv[1:])
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return tmp_path / "temp"


@pytest.mark.parametrize(
    ("moment", "made_before"),
    [("reporter.publish.folder.deliver", "out/html"), ("reporter.publish.folder._remove_emptied_folders", "out")],
)
def test_next_build_clears_up(cli, tmp_path, temporary, monkeypatch, moment, made_before):
    add_bundle(tmp_path, "first", "title: First")
    (tmp_path / made_before).mkdir(parents=True)
    monkeypatch.setenv("REPORTER_SITE_CACHE", str(tmp_path / "cache"))
    site = ["site", "evidence", "-o", "out/html"]
    assert subprocess.run([sys.executable, "-c", KILLED_AT.format(moment), *site], check=False).returncode
    assert len(list(tmp_path.rglob(".reporter-*.tmp"))) == 2
    assert find_bundles([tmp_path / "out" / ".."]) == [tmp_path / "out/../evidence/first/bundle.json"]
    entries = {entry: entry.read_bytes() for entry in (tmp_path / "cache").glob("*/*")}
    for entry, data in entries.items():
        entry.write_bytes(data[: len(data) // 2])

    assert cli(*site).code == 0
    assert not list(tmp_path.rglob(".reporter-*.tmp"))
    assert [left.name.rpartition("-")[0] for left in temporary.iterdir()] == ["reporter-locks"]
    assert {entry: entry.read_bytes() for entry in (tmp_path / "cache").glob("*/*")} == entries


def test_running_build_keeps_its_folders(cli, tmp_path, temporary):
    add_bundle(tmp_path, "first", "title: First")
    (tmp_path / "html").mkdir()
    with folder.workspace(tmp_path / "html") as beside, scratch(temporary) as unpacked:
        works = [beside / "page.md", unpacked / "bundle.json"]
        for work in works:
            work.touch()
        assert cli("site", "evidence", "-o", "html").code == 0
        assert all(work.exists() for work in works)


def test_sweep_takes_nothing_of_the_users(tmp_path):
    for name in (".reporter-notes.tmp", "kept"):
        (tmp_path / name).mkdir()
    (tmp_path / ".reporter-0123abcd.tmp").symlink_to("kept")
    (tmp_path / ".reporter-4567abcd.tmp").touch()
    before = set(tmp_path.rglob("*"))
    sweep(tmp_path)
    assert set(tmp_path.rglob("*")) == before


def test_builds_share_their_locks(tmp_path, temporary):
    with own_temporary_folder():
        assert Path(tempfile.gettempdir()).parent == temporary
        inside = locked(tmp_path).lock_file
    assert inside == locked(tmp_path).lock_file


def test_folder_that_a_killed_delivery_emptied_goes(tmp_path):
    target, staged = tmp_path / "html", tmp_path / "staged"
    for empty in (target / "old/page", target / "users", tmp_path / "outside", staged):
        empty.mkdir(parents=True)
    (staged / "index.html").touch()
    (target / PUBLISHED_FILES).write_text("old/page/index.html\n../outside/a\n")
    folder.deliver(staged, target)
    assert sorted(left.name for left in target.iterdir()) == [PUBLISHED_FILES, "index.html", "users"]
    assert (tmp_path / "outside").exists()
