"""An agent answers for its own work at its own moment, in the hook and in the bundle that CI is given."""

import time

import pytest

from reporter import api
from reporter.checks.claims.judged import judged_claims
from tests.agents import Claude
from tests.hooks.claude_at_work import PASSED, ClaudeAtWork
from tests.in_ci.conftest import home, in_ci, remote, repo

__all__ = ["home", "in_ci", "remote", "repo"]

CART, TESTS, FIXED = "src/cart.py", "tests/test_total.py", "total = 1\n"
OLD = "def test_total():\n    assert total() == 2\n"
ALTERED, MORE = OLD.replace("2", "3"), "\n\ndef test_empty():\n    assert not total([])\n"
UNTOUCHED, ERROR = "No existing test was changed.", "error statement.contradicted"


@pytest.fixture
def branch(repo):
    return repo.commit({"reporter.yaml": "", TESTS: OLD}).branch()


def on_statements(job, *results):
    return [finding for finding in job.check(*results, options=["--strict"]).findings if "statement" in finding]


@pytest.mark.parametrize(
    ("tests", "said", "why"),
    [
        (ALTERED, UNTOUCHED, "changes what is expected in `test_total`"),
        (OLD + MORE, UNTOUCHED, None),
        (None, "I added 2 tests.", "the diff adds no test"),
        (OLD + MORE, "I added a test. It fails without the fix. The new code is fully covered.", None),
    ],
)
def test_the_hook_and_ci_agree(branch, in_ci, tests, said, why):
    agent = ClaudeAtWork(branch).writes(CART, FIXED)
    reason = (agent.writes(TESTS, tests) if tests else agent).bash("pytest", PASSED).closes(said)
    assert why in reason if why else reason is None
    branch.commit()
    assert on_statements(in_ci()) == [ERROR] * bool(why)


def test_a_later_commit_is_not_its_work(branch, in_ci):
    ClaudeAtWork(branch).writes(CART, FIXED).writes(TESTS, OLD + MORE).bash("pytest", PASSED).closes(
        f"I added a test. {UNTOUCHED}"
    )
    branch.commit().commit({TESTS: ALTERED})
    assert on_statements(in_ci()) == []


def test_a_later_commit_elsewhere_leaves_a_false_word_its_mark(branch, in_ci, monkeypatch):
    ClaudeAtWork(branch).writes(CART, FIXED).writes(TESTS, ALTERED).bash("pytest", PASSED).closes(UNTOUCHED)
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) + 1} +0000")  # Commits are dated to the second.
    branch.commit().commit({"src/tax.py": "rate = 1\n"})
    assert on_statements(in_ci()) == ["warning statement.contradicted"]


def test_nor_is_an_earlier_one(branch, in_ci):
    branch.commit({TESTS: ALTERED})
    assert ClaudeAtWork(branch).writes(CART, FIXED).bash("pytest", PASSED).closes(UNTOUCHED) is None
    branch.commit()
    assert on_statements(in_ci()) == []


def test_nor_an_earlier_commit_to_the_same_file(branch, in_ci):
    branch.commit({TESTS: ALTERED})
    assert ClaudeAtWork(branch).writes(TESTS, ALTERED + MORE).bash("pytest", PASSED).closes(UNTOUCHED) is None
    branch.commit()
    assert on_statements(in_ci()) == []


def test_nor_an_earlier_turn(branch, in_ci):
    agent = ClaudeAtWork(branch).writes(TESTS, ALTERED).bash("pytest", PASSED)
    agent.closes("I updated the test.")
    agent.hears("Now the cart.")
    assert agent.writes(CART, FIXED).bash("pytest", PASSED).closes(UNTOUCHED) is None
    branch.commit()
    assert on_statements(in_ci()) == []


def test_a_test_that_was_never_committed_was_still_added(branch, in_ci):
    agent = ClaudeAtWork(branch).writes(CART, FIXED).writes("tests/test_empty.py", MORE).bash("pytest", PASSED)
    assert agent.closes("I added a test.") is None
    branch.git("commit", "-qm", "Mend the total", CART)
    assert on_statements(in_ci()) == []


def test_with_no_repository_it_is_no_finding(tmp_path):
    agent = Claude()
    agent.hears("Mend the total.")
    agent.runs("pytest", "4 passed in 0.1s")
    agent.says(f"I added 2 tests. They fail without the fix. The new code is fully covered. {UNTOUCHED}")
    verdict = api.check(api.collect(agent.save(tmp_path)))
    assert [found.judgement.standing for found in judged_claims(verdict.case)] == ["unverifiable"] * 4
    assert not verdict.findings
