import os
import shutil
import sys

import pytest

from reporter.git.branch import BranchRange
from reporter.git.contents import contents_of
from reporter.git.program import GitError, Repository
from tests.git_world import Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_a_file_of_any_name_is_found_and_a_folder_is_not(repo):
    names = ["a b/c.py", "two\nlines", os.fsdecode(b"\xff.py")]
    repo.commit({name: ascii(name) for name in names})
    with contents_of(Repository(repo.root)) as contents:
        assert [contents.require(contents.blob("HEAD", name), 99).decode() for name in names] == list(map(ascii, names))
        assert {contents.blob("HEAD", name) for name in ("src", "", "../x", "README.md/x", "nothing")} == {None}
        assert contents.blob("1" * 40, "README.md") is None
        assert contents.require(contents.blob("HEAD", "README.md"), 3) is None


@pytest.mark.parametrize("is_old", [False, True])
def test_a_file_that_a_partial_clone_lacks_is_an_error(repo, tmp_path, monkeypatch, is_old):
    if is_old:  # Git 2.34.1 does not know this variable.
        (tmp_path / "git").write_text(f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {shutil.which("git")} "$@"\n')
        (tmp_path / "git").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    old = repo.git("rev-parse", "HEAD:src/cart.py")
    repo.commit({"src/cart.py": "total = 1\n"}).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), tmp_path / "partial")
    with contents_of(Repository(tmp_path / "partial")) as contents:
        assert (contents.blob("HEAD~", "src/cart.py"), contents.has(old)) == (old, False)
        with pytest.raises(GitError, match="run `reporter fetch`, or clone without `--filter`"):
            contents.require(old, 99)
        assert contents.require(contents.blob("HEAD", "src/cart.py"), 99) == b"total = 1\n"


def test_content_that_was_pruned_is_only_absent(repo):
    noted = Repository(repo.root).write_object("blob", b"total = 7\n")
    with contents_of(Repository(repo.forget_old_commits().root)) as contents:
        assert (contents.has(noted), contents.read(noted, 99)) == (False, None)


def test_a_submodule_is_no_missing_file(repo):
    repo.branch().git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-q", "-m", "Add a library")
    with BranchRange.find(Repository(repo.root), "HEAD").files() as files:
        listed = [files.changed["lib"], files.contents.blob("HEAD", "lib")]
        assert [(blob, files.contents.require(blob, 99)) for blob in listed] == [("1" * 40, None)] * 2
