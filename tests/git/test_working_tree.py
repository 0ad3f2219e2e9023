import os
import sys

import pytest

from reporter.git.working_tree import code_state
from reporter.model.base import Ref
from reporter.model.code import path_digest
from tests.git_world import Repo

REF = Ref(source="tests.json")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


def blobs(state):
    return {each.path_digest: each.blob for each in state.files}


def test_there_is_no_state_outside_git_or_without_git(tmp_path, monkeypatch):
    assert code_state(tmp_path, REF, "run") is None
    Repo(tmp_path)
    monkeypatch.setenv("PATH", "")
    assert code_state(tmp_path, REF, "run") is None


def test_there_is_no_state_before_the_first_commit(repo):
    repo.git("switch", "--orphan", "empty")
    assert repo.state() is None


def test_a_clean_trunk_is_only_its_commit(repo):
    state = code_state(repo.root / "src", REF, "collection")
    assert (state.commit, state.base, state.files) == (repo.git("rev-parse", "HEAD"), None, [])


def test_a_branch_lists_its_committed_and_uncommitted_files(repo):
    repo.branch().commit({"src/cart.py": "total = 1\n"}).write({"salaries.txt": "private"})
    (repo.root / "src/tax.py").unlink()
    state = repo.state()
    assert state.base == repo.git("rev-parse", "main")
    assert [(each.path, each.uncommitted, each.blob is None) for each in state.files] == [
        (None, True, False),
        ("src/cart.py", False, False),
        ("src/tax.py", True, True),
    ]


def test_reading_writes_nothing_to_the_repository(repo):
    repo.write({"src/cart.py": "total = 1\n", "new.py": "x"})
    before = {path: path.read_bytes() for path in (repo.root / ".git").rglob("*") if path.is_file()}
    assert len(repo.state().files) == 2
    assert {path: path.read_bytes() for path in (repo.root / ".git").rglob("*") if path.is_file()} == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_hashes_are_those_that_a_commit_gets(repo):
    names = ["-rf", "a b.py", "é.py", 'q"\\.py', "two\nlines", ":(glob)*", os.fsdecode(b"\xff.py")]
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "core.safecrlf", "false")
    repo.branch().write(dict.fromkeys(names, "one\r\ntwo\r\n"))
    (repo.root / "link").symlink_to("nowhere")
    uncommitted = blobs(repo.state())
    assert set(uncommitted) == {path_digest(name) for name in [*names, "link"]}
    assert blobs(repo.commit().state()) == uncommitted


def test_ignored_files_and_other_repositories_are_left_out(repo):
    repo.commit({".gitignore": "*.log\n"}).write({"run.log": "x"})
    Repo(repo.root / "vendored")
    assert repo.state().files == []


def test_a_file_may_become_a_folder(repo):
    (repo.root / "README.md").unlink()
    assert len(repo.write({"README.md/index.md": "x"}).state().files) == 2


def test_every_new_file_is_recorded_before_and_after_its_commit(repo):
    names = [f"src/generated/part{number}.py" for number in range(2100)]
    uncommitted = blobs(repo.branch().write(dict.fromkeys(names, "x = 1\n")).state())
    assert set(uncommitted) == set(map(path_digest, names))
    committed = repo.commit().state()
    assert (committed.base, blobs(committed)) == (repo.git("rev-parse", "main"), uncommitted)
