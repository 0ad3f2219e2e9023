import os
import shutil

import pytest

from reporter.git import graph
from reporter.git.branch import BranchRange
from reporter.git.contents import contents_of
from reporter.git.program import GitError, Repository
from reporter.git.reflog import reflog
from reporter.git.refs import Remotes
from reporter.model.errors import ReporterError
from tests.git_world import Repo


def has_head(repository):
    with contents_of(repository) as contents:
        return contents.has("HEAD")


@pytest.mark.parametrize(
    "ask",
    [
        lambda repository: Repository.around(repository.root),
        lambda repository: repository.commit("HEAD"),
        lambda repository: repository.merge_base("HEAD", "main"),
        lambda repository: reflog(repository, "HEAD"),
        lambda repository: graph.resolutions(repository, {"HEAD": ["main", "feature"]}, ["HEAD"]),
        Remotes.of,
        has_head,
    ],
)
def test_a_failure_is_not_read_as_absence(tmp_path, ask):
    Repo(tmp_path).write({".git/config": "[core\n"})
    with pytest.raises(GitError, match="bad config"):
        ask(Repository(tmp_path))


def test_absence_is_no_failure(tmp_path):
    repo = Repo(tmp_path / "shop")
    repository, blob = Repository(repo.root), repo.git("rev-parse", "HEAD:README.md")
    repo.git("switch", "--orphan", "apart")
    assert [repository.commit(name) for name in ("HEAD", "nothing", blob, "main@{99}")] == [None] * 4
    assert (reflog(repository, "HEAD"), reflog(repository, "refs/heads/nothing")) == ((), ())
    repo.commit()
    assert (repository.merge_base("main", "apart"), Remotes.of(repository).urls) == (None, {})
    assert Repository.around(tmp_path) is None


def test_the_settings_in_the_callers_environment_reach_git(tmp_path, monkeypatch):
    Repo(tmp_path).branch().commit({"src/cart.py": "total = 1\n"})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(GitError, match="dubious ownership"):
        Repository.around(tmp_path)
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    with BranchRange.find(Repository(tmp_path)).files() as files:
        assert list(files.changed) == ["src/cart.py"]


OLD_GIT = """#!/bin/sh
case "$*" in
*" version") echo "git version 2.30.2" && exit ;;
*--path-format=absolute*) echo --path-format=absolute ;;
esac
exec {git} "$@"
"""


def test_a_git_that_is_too_old_is_refused(tmp_path, monkeypatch):
    """The stand-in prints the option that it does not know, as git 2.30.2 does."""
    root = Repo(tmp_path / "shop").root
    assert Repository.around(root) == Repository(root)
    (tmp_path / "git").write_text(OLD_GIT.format(git=shutil.which("git")))
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(ReporterError, match=r"needs git 2\.31 or later, and this is git version 2\.30\.2"):
        Repository.around(root)
