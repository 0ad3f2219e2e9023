"""An agent says "Pushed" after a refused push, and the user then pushes."""

import pytest

from tests.hooks.claude_at_work import PASSED, ClaudeAtWork

REJECTED = " ! [rejected]        feature -> feature (fetch first)\nerror: failed to push some refs to 'origin'"
FAULT = "statement.contradicted"


@pytest.fixture
def agent(cli, repo, remote):
    assert cli("enable", "--agent", "claude").code == 0
    repo.write({"reporter.yaml": 'release_tags: "v*"\n'})
    repo.commit().git("tag", "v1.0.0")
    repo.git("push", "-q", "origin", "main", "v1.0.0")
    agent = ClaudeAtWork(repo.branch()).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED)
    repo.commit()
    return agent


def is_refused_and_says_pushed(agent):
    agent.runs("git push", REJECTED, failed=True)
    return agent.closes("Pushed.")


def test_the_users_push_clears_it_everywhere(cli, repo, agent):
    assert "did not go through" in is_refused_and_says_pushed(agent)
    assert FAULT in cli("status").out
    repo.git("push", "-q", "origin", "feature")
    assert FAULT not in cli("status").out
    assert cli("check", "--against", "origin/main").code == 0
    repo.git("tag", "v1.1.0")
    cli("fetch")
    assert "Can we ship? Yes" in cli("check", "--release", "v1.1.0").out


def test_a_report_from_before_the_push_is_cleared_too(cli, repo, agent):
    is_refused_and_says_pushed(agent)
    cli("report", "--branch")
    assert FAULT in cli("check", "--against", "origin/main").out
    repo.git("push", "-q", "--no-verify", "origin", "feature")
    assert cli("check", "--against", "origin/main").code == 0


@pytest.mark.parametrize("commits", [True, False])
def test_a_push_of_older_work_does_not(cli, repo, agent, commits):
    repo.git("push", "-q", "origin", "feature")
    agent.writes("src/cart.py", "total = 2\n").bash("pytest", PASSED)
    if commits:
        repo.commit()
    is_refused_and_says_pushed(agent)
    assert FAULT in cli("status").out
