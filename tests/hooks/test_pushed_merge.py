"""A branch is tested and pushed, then merged in the clone, and the default branch is pushed."""

import re
from pathlib import Path

import pytest

from tests.hooks.claude_at_work import PASSED, ClaudeAtWork

MERGES = ["--no-ff", "--ff-only", "--squash"]


@pytest.fixture
def agent(cli, repo, remote):
    assert cli("enable", "--agent", "claude").code == 0
    repo.write({"reporter.yaml": 'release_tags: "v*"\n'})
    repo.commit().git("tag", "v1.0.0")
    repo.git("push", "-q", "origin", "main", "v1.0.0")
    agent = ClaudeAtWork(repo.branch()).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED)
    repo.commit()
    return agent


def land(repo, how):
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", how, "feature")
    if how == "--squash":
        repo.commit()


def site(cli, repo):
    """The rows of the index, and the branch of each report that has a page."""
    repo.git("tag", "v1.1.0")
    repo.git("push", "-q", "origin", "main", "v1.1.0")
    cli("fetch")
    assert cli("site", "--pages", "../docs").code == 0
    rows = re.findall(r"^\| \d{4}-.*", Path("../docs/index.md").read_text("utf-8"), re.MULTILINE)
    return rows, sorted(page.name.partition("-")[0] for page in Path("../docs/reports").iterdir())


@pytest.mark.parametrize("how", MERGES)
def test_a_merge_that_adds_nothing_gets_no_second_report(cli, repo, agent, how):
    repo.git("push", "-q", "origin", "feature")
    land(repo, how)
    rows, pages = site(cli, repo)
    assert (len(rows), pages) == (1, ["feature"])
    assert "Can we ship? Yes" in cli("check", "--release", "v1.1.0").out


def test_the_branchs_report_goes_along_if_it_was_never_sent(cli, repo, remote, agent):
    cli("report", "--branch")
    repo.git("push", "-q", "--no-verify", "origin", "feature")
    land(repo, "--ff-only")
    assert site(cli, repo)[1] == ["feature"]
    assert len(repo.git("--git-dir", remote, "for-each-ref", "refs/reporter").splitlines()) == 1


def test_a_branch_that_had_no_report_gets_one_with_the_merge(cli, repo, agent):
    land(repo, "--no-ff")
    assert site(cli, repo)[1] == ["main"]


@pytest.mark.parametrize("how", MERGES)
def test_a_session_that_went_on_keeps_both_reports_in_one_row(cli, repo, agent, how):
    repo.git("push", "-q", "origin", "feature")
    agent.closes("All tests pass.")
    land(repo, how)
    (row,), pages = site(cli, repo)
    assert re.findall(r"\(reports/(\w+)", row) == ["main", "feature"]
    assert pages == ["feature", "main"]


def test_other_work_of_the_same_session_has_its_own_row(cli, repo, agent):
    repo.git("push", "-q", "origin", "feature")
    repo.git("switch", "-q", "main")
    agent.fields["gitBranch"] = "main"
    agent.writes("src/tax.py", "rate = 1\n").bash("pytest", PASSED)
    repo.commit()
    rows, pages = site(cli, repo)
    assert (len(rows), pages) == (2, ["feature", "main"])
