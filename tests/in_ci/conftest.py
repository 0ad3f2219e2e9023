import pytest

from tests.git_world import Repo
from tests.hooks.conftest import home, remote, repo
from tests.in_ci.job import Job

__all__ = ["home", "remote", "repo"]


@pytest.fixture
def in_ci(cli, repo, remote, tmp_path, monkeypatch):
    """Pushes the branch with its evidence, and gives the job of its pull request."""

    def start(*, with_evidence=True):
        repo.git("push", "-q", "origin", "main", "feature")
        if with_evidence:
            assert cli("report", "--branch").code in (0, 1)
            assert cli("push").code == 0
        repo.git("clone", "-q", "-b", "feature", remote.as_uri(), tmp_path / "ci")
        monkeypatch.setenv("HOME", str(tmp_path / "nobody"))
        monkeypatch.chdir(tmp_path / "ci")
        cli("fetch")
        return Job(cli, Repo(tmp_path / "ci"), tmp_path / "job")

    return start


@pytest.fixture
def job(repo, in_ci):
    """Of a change by someone who has no reporter."""
    repo.commit({"reporter.yaml": "require_evidence: [src/]\n"}).branch().commit({"src/cart.py": "total = 1\n"})
    return in_ci(with_evidence=False)
