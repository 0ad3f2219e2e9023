"""What the two captures, and a session's own record of them, come to in a report."""

import json
import shlex

import pytest

from reporter.facts.shell.line import analyse
from reporter.facts.shell.proving import FIRST_RUN, SECOND_RUN, read_second_run
from reporter.facts.shell.verifications import read_verifications
from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork
from tests.hooks.conftest import home, remote, repo
from tests.tested.proving import NOTICES, PYTEST, RIGHT, VACUOUS, WRONG, reporter, with_a_fix

__all__ = ["home", "remote", "repo"]

BOTH = f"{FIRST_RUN}: `money.py`\n{FAILED}\n{SECOND_RUN}:\n{PASSED}\n"


def judged(cli, *words):
    (verdict,) = json.loads(cli("check", *words, "--format", "json").out)["bundles"]
    return verdict["outcome"], verdict["tested"]["without_change"], [found["rule"] for found in verdict["findings"]]


def test_both_runs_count_in_a_trial_merge(cli, repo):
    with_a_fix(repo).commit_on_main({"other.py": ""}).git("switch", "-q", "--detach", "main")
    repo.git("merge", "-q", "--no-edit", "feature")
    assert cli("prove", "--", *PYTEST).code == 0
    assert judged(cli, "--against", "main") == ("pass", "failed", [])


def test_a_script_that_prints_nothing_is_shared_as_proof(cli, remote, repo):
    cli("enable", "--agent", "claude")
    with_a_fix(repo, {"check.sh": "grep -q 100 money.py\n"}).git("push", "-q", "origin", "main")
    assert cli("prove", "sh", "check.sh").code == 0
    repo.git("push", "-q", "origin", "HEAD")
    for capture in (repo.root / ".git/reporter/captures").iterdir():
        capture.unlink()
    assert judged(cli, "--against", "main") == ("pass", "failed", [])


def test_a_new_script_that_the_command_starts_is_the_test(cli, repo):
    with_a_fix(repo, branch={"check.sh": "grep -q 100 money.py\n"})
    assert cli("prove", "sh", "check.sh").code == 0
    assert judged(cli, "--against", "main") == ("pass", "failed", [])


@pytest.mark.parametrize("tests", [NOTICES, VACUOUS])
def test_a_first_run_alone_shows_nothing_of_this_code(cli, repo, tests):
    with_a_fix(repo, branch={"test_money.py": tests})
    assert cli("prove", "sh", "-c", f"echo 1 >> src/cart.py; {shlex.join(PYTEST)}").code == 2
    repo.git("restore", "src")
    cli("report", "--branch", "-o", "../out")
    outcome, _, findings = judged(cli, "../out")
    first_screen = (repo.root / "../out/report.md").read_text().partition("<details")[0]
    assert (outcome, "1 failed" in first_screen, "1 passed" in first_screen) == ("unknown", False, False)
    assert set(findings) <= {"change.untested"}


@pytest.mark.parametrize(("tests", "is_true"), [(NOTICES, True), (VACUOUS, True), (NOTICES.replace("100", "7"), False)])
def test_an_agent_is_held_to_the_second_run(cli, repo, tests, is_true):
    cli("enable", "--agent", "claude")
    agent = ClaudeAtWork(with_a_fix(repo)).writes("test_money.py", tests)
    repo.commit()
    done = reporter("prove", "--", *PYTEST)
    agent.runs(f"reporter prove -- {shlex.join(PYTEST)}", done.stdout + done.stderr, failed=bool(done.returncode))
    assert (agent.closes("All tests pass.") is None) == is_true
    cli("report", "--branch", "-o", "../out")
    outcome, _, findings = judged(cli, "../out")
    assert (outcome, findings) == (("pass", []) if is_true else ("fail", ["statement.contradicted"]))


@pytest.mark.parametrize(
    ("line", "printed", "counts"),
    [
        ("reporter prove -- pytest", BOTH, [(2, 0)]),
        ("uv run reporter prove --against main -- make test", BOTH + BOTH.replace(PASSED, ""), [(2, 0)]),
        ("reporter prove -- pytest | tail -3", BOTH.partition("\n")[2], [(2, 0)]),
        ("reporter prove -- pytest | grep -v passed", BOTH, []),
        ("reporter prove -- pytest", BOTH.partition(SECOND_RUN)[0], []),
        ("pytest && reporter prove -- pytest", f"5 passed in 0.01s\n{BOTH}", [(5, 0)]),
        ("reporter prove -- pytest; pytest", f"{BOTH}5 passed in 0.01s\n", [(5, 0)]),
        ("./all.sh; reporter prove -- pytest", BOTH, [(2, 0)]),
    ],
)
def test_the_first_run_is_never_read_as_the_sessions(line, printed, counts):
    read = analyse(line)
    runs = read_verifications(read, printed) or [run for _, run in read_second_run(read, printed)]
    assert [(run.summary.passed, run.summary.failed) for run in runs] == counts
    assert (read.edits, read.unseen_edits) == ((), False)


@pytest.mark.parametrize(("importer", "code"), [("money.py", 0), ("conftest.py", 2)])
def test_source_that_is_named_as_a_test_is_taken_back_if_source_imports_it(cli, repo, importer, code):
    base = {"test_mode.py": WRONG, "money.py": "", importer: "from test_mode import cents\n"}
    with_a_fix(repo, base, {"money.py": base["money.py"], "test_mode.py": RIGHT})
    assert cli("prove", "--", *PYTEST).code == code
    if not code:
        assert judged(cli, "--against", "main") == ("pass", "failed", [])


@pytest.mark.parametrize(("path", "code"), [("src/prompts/greet.md", 0), ("src/README.md", 2), ("docs/lib/a.md", 2)])
def test_markdown_among_the_source_is_taken_back(cli, repo, path, code):
    repo.commit({path: "Hello\n"}).branch().commit({path: "Welcome\n"})
    assert cli("prove", "sh", "-c", f"grep -q Welcome {path}").code == code
    if not code:
        assert judged(cli, "--against", "main") == ("pass", "failed", [])
