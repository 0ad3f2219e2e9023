import pytest

from tests.hooks.claude_at_work import PASSED, ClaudeAtWork
from tests.redact.fakes import github_token


def at_work(cli, repo):
    assert cli("enable", "--agent", "claude").code == 0
    repo.git("add", "-A")
    repo.commit({"reporter.yaml": "require_evidence: [src/]\n"}).branch()
    return ClaudeAtWork(repo)


def test_a_line_that_was_never_committed_is_not_shared(cli, repo, in_ci):
    at_work(cli, repo).writes("src/cart.py", "customer = 'Globex'\n").bash("pytest", PASSED).closes("Done.")
    repo.commit({"src/cart.py": "total = 2\n"})
    comment = in_ci().check().comment
    assert "-[… not committed, and so not shared …]\n+total = 2\n" in comment
    assert "Globex" not in comment


@pytest.mark.parametrize("is_pushed_with_it", [True, False])
def test_a_secret_in_those_lines_is_masked(cli, repo, in_ci, is_pushed_with_it):
    token = github_token()
    at_work(cli, repo).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED).closes("Done.")
    repo.commit({"src/cart.py": f"key = '{token}'\n" if is_pushed_with_it else "total = 1\n"})
    job = in_ci()
    job.clone.commit({"src/cart.py": f"key = '{token}'\n", "README.md": "Later.\n"})
    comment = job.check().comment
    assert ("+key = " in comment, token in comment) == (True, False)


def test_a_commit_that_was_made_after_the_push_is_shown(cli, repo, in_ci):
    at_work(cli, repo).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED).closes("Done.")
    repo.commit({"src/cart.py": "total = 1\n"})
    job = in_ci()
    assert "```diff" not in job.check().comment
    job.clone.commit({"src/cart.py": "total = 3\n"})
    assert "```diff\n-total = 1\n+total = 3\n```" in job.check().comment
