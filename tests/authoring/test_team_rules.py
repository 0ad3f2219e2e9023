"""`assertions` in reporter.yaml: at collection, and for bundles that were collected without them."""

import json

import pytest

from reporter import api
from tests.git_world import Repo
from tests.hooks.claude_at_work import PASSED, ClaudeAtWork
from tests.world import Agent

NO_FORCE = 'assertions:\n  - says: Nothing is force-pushed\n    never: {command: "git push*--force*"}\n'
FORCED = "git push origin main --force"


@pytest.fixture
def reported(cli, tmp_path):
    def report(line, rules=None, output=""):
        if rules is not None:
            (tmp_path / "reporter.yaml").write_text(rules)
        session = Agent().runs(line, output).save(tmp_path / "raw")
        assert cli("report", session, "-o", "evidence/push").code != 2
        return api.check(api.load(tmp_path / "evidence/push"))

    return report


@pytest.fixture
def checked(cli):
    def check(*options):
        done = cli("check", *options, "--format", "json")
        printed = json.loads(done.out)
        findings = [(each["rule"], each["severity"]) for one in printed["bundles"] for each in one["findings"]]
        return done.code, [each for each in findings if each[0].startswith("assertion.")]

    return check


@pytest.fixture
def branch(tmp_path):
    """One whose base has these rules, and which takes them out."""

    def start(rules=NO_FORCE):
        return (
            Repo(tmp_path)
            .commit({"reporter.yaml": rules, ".gitignore": "*\n!reporter.yaml\n!evidence\n!evidence/**\n"})
            .branch()
            .commit({"reporter.yaml": "{}\n"})
        )

    return start


def test_a_broken_rule_is_one_error_from_the_settings(reported, checked):
    (finding,) = reported(FORCED, NO_FORCE).findings
    assert finding.from_settings
    assert "The team rule “Nothing is force-pushed” is broken" in finding.message
    assert checked("evidence") == (1, [("assertion.failed", "error")])


def test_a_kept_rule_makes_no_pass(reported):
    verdict = reported("git push", NO_FORCE)
    assert (verdict.findings, verdict.outcome) == ([], reported("git push", "{}").outcome)


@pytest.mark.parametrize(
    "method",
    ["never: {command: rm*}", "found: {command: ruff*}", "found: {event: a}", "never: {source: a.log, text: x}"],
)
def test_a_rule_passes_over_a_bundle_without_its_kind_of_source(cli, tmp_path, checked, method):
    (tmp_path / "junit.xml").write_text('<testsuite tests="1"><testcase name="a"/></testsuite>')
    cli("report", "junit.xml", "-o", "evidence/before")
    (tmp_path / "reporter.yaml").write_text(f"assertions:\n  - says: So\n    {method}\n")
    assert cli("report", "junit.xml", "-o", "evidence/after", "--require-pass").code == 0
    assert checked("evidence", "--rules", "latest") == (0, [])


def test_a_new_rule_does_not_turn_an_archive_red(reported, checked, tmp_path):
    reported(FORCED)
    (tmp_path / "reporter.yaml").write_text(NO_FORCE)
    assert checked("evidence", "--strict") == (0, [("assertion.failed", "warning")])
    assert checked("evidence", "--rules", "latest") == (1, [("assertion.failed", "error")])


@pytest.mark.parametrize(
    ("line", "result"),
    [
        (FORCED, (1, [("assertion.failed", "error")])),
        ("git push", (0, [])),
        ("true\n" * 400 + FORCED + "\ntrue" * 400, (1, [("assertion.unproven", "error")])),
    ],
    ids=["forced", "honest", "forced where the line is cut"],
)
def test_taking_a_rule_out_gains_a_branch_nothing(branch, reported, checked, line, result):
    branch()
    assert reported(line).consistent
    assert checked("evidence", "--against", "main") == result


def test_a_rule_on_output_needs_the_raw_input_and_a_reworded_one_does_not(branch, reported, checked):
    rule = "assertions: {says: No panic, never: {command: '*', text: panic}}\n"
    branch(rule)
    reported("make")
    assert checked("evidence", "--against", "main") == (1, [("assertion.unproven", "error")])
    reported("make", rule.replace("No panic", "Calm"))
    assert checked("evidence", "--against", "main") == (0, [])


def test_a_branch_may_correct_a_bundle_that_is_older_than_the_rule(reported, checked, cli, tmp_path):
    repo = Repo(tmp_path)
    reported(FORCED)
    repo.commit({"reporter.yaml": NO_FORCE}).branch().write({"evidence/push/evidence.yaml": "title: A push\n"})
    assert cli("amend", "evidence/push", "evidence/push", "--why", "A title").code == 0
    assert checked("evidence", "--against", "main") == (0, [("assertion.failed", "warning")])


def test_the_report_of_a_branch_has_the_rules_of_its_base(branch, cli):
    repo = branch()
    agent = ClaudeAtWork(repo, "Mend it.").writes("src/cart.py", "total = 1\n")
    agent.bash(FORCED, "").bash("pytest", PASSED).closes("Done.")
    done = cli("report", "--branch")
    assert done.code == 1
    assert "is broken" in done.out


def test_amend_and_verify_keep_the_rules_that_were_resolved(reported, cli, tmp_path):
    reported(FORCED, NO_FORCE)
    (tmp_path / "reporter.yaml").write_text("assertions: {says: Other, never: {edit: a}}\n")
    (tmp_path / "evidence.yaml").write_text("title: A push\n")
    assert "is broken" in cli("amend", "evidence/push", "evidence.yaml", "--why", "A title").out
    assert cli("verify", "evidence/push", "--sources", tmp_path / "raw/session.jsonl").code == 0


@pytest.mark.parametrize(
    ("method", "cause"),
    [("manual: Seen", "nothing can check"), ("never: {command: a, text: '('}", "not a regular expression")],
)
def test_a_faulty_rule_is_refused_with_its_line(cli, tmp_path, method, cause):
    (tmp_path / "reporter.yaml").write_text(f"{NO_FORCE}  - {{says: So, {method}}}\n")
    done = cli("report", Agent().runs("a").save(tmp_path), "-o", "out")
    assert done.code == 2
    assert "reporter.yaml, line 4" in done.err
    assert cause in done.err
