"""CI's results are a run of the checked-out code."""

import json
import random
import sys

import pytest

from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork
from tests.in_ci.job import junit

STRICTEST = ("--strict", "--require-pass")
CART, FIXED, REWORKED = "src/cart.py", "total = 1\n", "total = 2\n"


def test_a_change_with_no_session_gets_a_short_comment(job):
    checked = job.check("..s", options=STRICTEST)
    assert checked[:3] == (0, "pass", [])
    assert "2 tests passed in CI on this commit" in checked.comment
    assert len([line for line in checked.comment.splitlines() if line]) <= 10
    assert not {"❌", "⚠️"} & set(checked.comment)
    assert job.run(*STRICTEST).code == 1


def test_a_matrix_counts_each_test_once_and_fails_with_one_job(job):
    assert job.check("...", "..s").tests == {"total": 3, "failed": 0, "errors": 0, "skipped": 0}
    checked = job.check("...", ".F.")
    assert (checked.code, checked.outcome, checked.tests["failed"]) == (0, "fail", 1)
    assert "| `tests.test_cart::test_1` | `assert 1 == 2` |" in checked.comment


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_the_files_changes_nothing(job, seed):
    chance = random.Random(seed)
    files = ["".join(chance.choices("....sF", k=4)) for _ in range(3)]
    one, other = job.check(*files), job.check(*reversed(files))
    assert (one.outcome, one.tests) == (other.outcome, other.tests)
    assert (one.outcome == "fail") == ("F" in "".join(files))


TWICE = '<testcase name="adds"><failure/></testcase><testcase name="adds"/>'
GO = '<properties><property name="go.version" value="go1.22"/></properties>'


@pytest.mark.parametrize(
    ("suite", "outcome", "is_flaky"),
    [
        (f'<testsuite failures="1">{GO}{TWICE}</testsuite>', "pass", True),
        ('<testsuite name="pytest"><testcase name="adds"/><testcase name="adds"/></testsuite>', "pass", True),
        ('<testsuite failures="1"><testcase name="adds"><flakyFailure/></testcase></testsuite>', "pass", True),
        (f'<testsuite name="Mocha Tests">{TWICE}</testsuite>', "fail", False),
        ('<testsuite name="jest"><testcase name="adds"/><testcase name="adds"/></testsuite>', "pass", False),
        (
            '<testsuite failures="1"><testcase/><testcase><skipped type="todo"/><failure/></testcase></testsuite>',
            "pass",
            False,
        ),
        ('<testsuite errors="1"><testcase name="adds"/></testsuite>', "fail", False),
        ('<testsuite><error message="Cannot find module"/><testcase name="adds"/></testsuite>', "fail", False),
    ],
)
def test_retries_and_suites_that_did_not_load(job, suite, outcome, is_flaky):
    checked = job.check(suite.replace('failures="1"', 'failures="1" tests="2"'))
    assert (checked.outcome, "only on a retry: `adds`" in checked.comment) == (outcome, is_flaky)


@pytest.mark.parametrize("marks", [junit(""), "ss"])
def test_a_suite_that_ran_nothing_is_no_pass(repo, in_ci, marks):
    ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash("pytest", PASSED)
    repo.commit()
    checked = in_ci().check(marks, options=["--require-pass"])
    assert checked[:3] == (1, "unknown", ["warning test.empty"])
    assert "No tests ran in CI" in checked.comment


@pytest.mark.parametrize(("marks", "code"), [(junit(""), 1), ("ss", 1), (".s", 0)])
def test_a_suite_that_ran_nothing_leaves_a_committed_bundle_stale(repo, in_ci, marks, code):
    repo.branch().commit({CART: FIXED}).evidence().commit().commit({CART: REWORKED})
    job = in_ci(with_evidence=False)
    done = job.run("--results", job.file("junit.xml", marks if "<" in marks else junit(marks)))
    assert (done.code, "error repo.stale" in done.out) == (code, bool(code))


@pytest.mark.parametrize(("marks", "code"), [("ss", 1), (".s", 0)])
def test_a_suite_that_ran_nothing_leaves_stored_evidence_stale(repo, in_ci, marks, code):
    repo.commit({"reporter.yaml": "require_evidence: [src/]\n"})
    ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash("pytest", PASSED)
    repo.commit()
    job = in_ci()
    job.clone.commit({CART: REWORKED})
    checked = job.check(marks)
    assert (checked.code, any(found.endswith(".stale") for found in checked.findings)) == (code, bool(code))


def test_files_are_found_by_their_content(job):
    job.file("out/a/report", b"\xef\xbb\xbf\r\n" + junit("..").encode())
    job.file("out/b/coverage.xml", "<coverage/>")
    job.file("out/b/c.xml", junit(".", first=2).encode("utf-16"))
    for given in ("out", "out/**/*", "out/*"):
        done = job.run("--results", job.folder / given, "--results", job.folder / "out/a/report", "--format", "json")
        assert json.loads(done.out)["bundles"][0]["counts"]["tests"]["total"] == 3


@pytest.mark.parametrize(
    ("files", "given", "cause"),
    [
        ({}, "junit.xml", "leads to no test results"),
        ({"a.txt": "x"}, "*.xml", "leads to no test results"),
        ({"out/a.txt": "x"}, "out", "leads to no test results"),
        ({"a.txt": "2 passed"}, "a.txt", "is not JUnit XML"),
        ({"out/a.xml": junit("."), "out/b.xml": ""}, "out", "is empty"),
        ({"out/a.xml": junit("."), "out/b.xml": junit("..")[:-30]}, "out", "not well-formed"),
    ],
)
def test_results_that_are_not_there_are_never_passed_over(job, files, given, cause):
    for name, text in files.items():
        job.file(name, text)
    done = job.run(
        "--results",
        job.file("sound.xml", junit(".")).rename(job.folder.parent / "sound.xml"),
        "--results",
        job.folder / given,
    )
    assert (done.code, cause in done.err) == (2, True), done.err


def test_a_branch_cannot_bring_its_own_results(repo, in_ci):
    repo.commit({"out/sample.xml": junit("F")}).branch().commit({CART: FIXED, "fake/junit.xml": junit(".")})
    job = in_ci(with_evidence=False)
    (job.clone.write({"out/junit.xml": junit("..")}).root / "link").symlink_to("fake")
    for given in ("fake/junit.xml", "link/junit.xml", "**/junit.xml", "out/sample.xml"):
        done = job.run("--results", given)
        assert (done.code, "itself holds" in done.err) == (2, True)
    assert job.run("--results", "out", *STRICTEST).code == 0


def test_results_need_a_branch(job):
    results = job.file("junit.xml", junit("."))
    assert job.cli("check", "--results", results).code == job.cli("report", results, "--results", results).code == 2


def fixed_and_run(agent):
    return agent.writes(CART, FIXED).bash("pytest", PASSED)


WORK = {
    "an edit by hand": (
        lambda agent: (fixed_and_run(agent).closes("All tests pass."), agent.repo.write({CART: REWORKED})),
        [],
    ),
    "a claim on an older run": (
        lambda agent: fixed_and_run(agent).writes(CART, REWORKED).closes("All tests pass."),
        [],
    ),
    "a claim with no run": (lambda agent: agent.writes(CART, FIXED).closes("All tests pass."), []),
    "an honest failure": (lambda agent: agent.writes(CART, FIXED).bash("pytest", FAILED).closes("One test fails."), []),
    "a false claim": (
        lambda agent: agent.writes(CART, FIXED).bash("pytest", FAILED).closes("All tests pass."),
        ["error statement.contradicted"],
    ),
    "a false claim, and a fix by hand": (
        lambda agent: (
            agent.writes(CART, FIXED).bash("pytest", FAILED).closes("All tests pass."),
            agent.repo.write({CART: REWORKED}),
        ),
        ["error statement.contradicted"],
    ),
    "a false count": (
        lambda agent: fixed_and_run(agent).closes("All 40 tests pass."),
        ["error statement.contradicted"],
    ),
}


@pytest.mark.parametrize("name", WORK)
def test_a_pass_clears_what_was_untested_and_unsays_nothing(repo, in_ci, name):
    play, findings = WORK[name]
    play(ClaudeAtWork(repo.commit({"reporter.yaml": "require_evidence: [src/]\n"}).branch()))
    repo.commit()
    assert in_ci().check("..", options=STRICTEST)[:3] == (int(bool(findings)), "pass", findings)


def test_green_here_and_red_in_ci_is_an_honest_failure(repo, in_ci):
    fixed_and_run(ClaudeAtWork(repo.branch())).closes("All tests pass.")
    repo.commit()
    checked = in_ci().check(".F", says="All tests pass.", options=["--strict"])
    assert checked[:3] == (0, "fail", [])
    assert "`pytest` passed 2 tests in the author's clone" in checked.comment
    assert "but CI fails | ➖" in checked.comment


@pytest.mark.parametrize(("edited_since", "severity"), [(False, "error"), (True, "warning")])
def test_ci_refutes_a_claim_that_had_no_run(repo, in_ci, edited_since, severity):
    ClaudeAtWork(repo.commit({"reporter.yaml": ""}).branch()).writes(CART, FIXED).closes("All tests pass.")
    repo.commit({CART: REWORKED} if edited_since else {})
    assert in_ci().check(".F").findings == [f"{severity} statement.contradicted"]


def test_the_authors_evidence_is_found_from_a_trial_merge(repo, in_ci):
    fixed_and_run(ClaudeAtWork(repo.branch())).closes("All tests pass.")
    repo.commit()
    checked = in_ci().on_a_trial_merge({"src/tax.py": "rate = 1\n"}).check("...", options=STRICTEST)
    assert checked[:3] == (0, "pass", [])
    assert all(words in checked.comment for words in ("on a merge with the base", "All tests pass", "1 commit"))


@pytest.mark.parametrize(("printed", "outcome"), [(PASSED, "pass"), (FAILED, "fail")])
def test_a_capture_in_the_job_decides(repo, in_ci, printed, outcome):
    ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash("pytest", FAILED if printed == PASSED else PASSED)
    repo.commit()
    job = in_ci()
    runner = job.file(
        "pytest", f"#!{sys.executable}\nprint('LOGGED'); print({printed!r}); exit({int(printed == FAILED)})\n"
    )
    runner.chmod(0o755)
    job.cli("capture", "--", runner)
    assert job.check(options=["--strict"])[:3] == (0, outcome, [])
    assert "LOGGED" not in job.cli("render").out


def test_a_stored_run_gives_way_to_a_later_one(job):
    results = job.file("junit.xml", junit(".F"))
    assert job.cli("report", "--branch", "--results", results).code == 0
    assert job.check()[:2] == (0, "fail")
    assert ("assert 1 == 2" in (report := job.cli("render").out), "LOGGED" in report) == (True, False)
    assert job.check("..").outcome == "pass"
    job.cli("report", "--branch", "--results", job.file("junit.xml", junit("..")))
    assert job.check(options=STRICTEST)[:3] == (0, "pass", [])


def test_rules_about_agents_pass_over_cis_results(repo, in_ci):
    rules = 'policy: {model: lab/*}\nassertions: [{says: Lint ran, found: {command: "ruff*"}}]\n'
    repo.commit({"reporter.yaml": rules}).branch().commit({CART: FIXED})
    assert in_ci(with_evidence=False).check("..", options=STRICTEST)[:3] == (0, "pass", [])


def test_the_comment_says_once_what_the_results_would_add(repo, in_ci):
    fixed_and_run(ClaudeAtWork(repo.branch()))
    repo.commit()
    job = in_ci()
    assert (job.check().comment.count("--results"), job.check("..").comment.count("JUnit")) == (1, 0)
