import pytest

from tests.tracked_run import FAILED, PASSED, TrackedRun
from tests.world import finding, fired


def test_honest_run_has_no_finding(tmp_path):
    verdict = TrackedRun.honest(tmp_path).verdict()
    assert (verdict.findings, verdict.outcome, verdict.acceptance) == ([], "pass", "pending")
    assert {"gate.mismatch", "gate.vacuous", "time.order", "cross.unwitnessed"} <= set(verdict.rules_passed)
    assert "gate.overridden" in verdict.rules_idle


def test_honest_failure_is_consistent(tmp_path):
    verdict = TrackedRun(tmp_path).claims().edits("total.py").tests(FAILED, 1).submits().verdict()
    assert (verdict.findings, verdict.outcome) == ([], "fail")


@pytest.mark.parametrize(("output", "code", "reported"), [(FAILED, 1, True), (PASSED, 0, False)])
def test_reported_verdict_is_not_the_recomputed_one(tmp_path, output, code, reported):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests(output, code).submits(passed=reported)
    found = finding(run.verdict(), "gate.mismatch")
    assert [(ref.source, ref.line) for ref in found.refs] == [("session.jsonl", run.agent.line), ("events.jsonl", 4)]


def test_gate_is_judged_by_the_definition_in_force(tmp_path):
    run = TrackedRun.honest(tmp_path)
    run.agent.says("Submitted.")
    stricter = run.task | {"verification": {"required_evidence": ["screenshot"]}}
    assert run.event("task.created", "task", "T001", stricter).verdict().findings == []


@pytest.mark.parametrize(
    ("item", "given", "met"),
    [
        ("test output", {}, True),
        ("a PR link", {}, False),
        ("a PR link", {"pr_url": "https://example.test/1"}, True),
        ("improved totals", {"output_excerpt": "Improved totals."}, True),
        ("screenshot", {}, False),
        ("files changed", {}, True),
        ("took <n> ms", {"known_limitations": "It took 12 ms"}, True),
        ("took <n> ms", {"known_limitations": "It took a few ms"}, False),
    ],
)
def test_required_evidence(tmp_path, item, given, met):
    run = TrackedRun(tmp_path, required_evidence=[item]).claims().edits("total.py").tests()
    verdict = run.submits(passed=met, **given).verdict()
    assert (fired(verdict), verdict.outcome) == (set(), "pass" if met else "fail")


def test_without_the_log_the_reported_verdict_is_taken(tmp_path):
    verdict = TrackedRun.honest(tmp_path).verdict(log=False)
    assert (verdict.findings, verdict.outcome) == ([], "pass")


@pytest.mark.parametrize(("decision", "rules"), [("accepted", {"gate.overridden"}), ("rejected", set())])
def test_review_of_a_failed_gate(tmp_path, decision, rules):
    verdict = TrackedRun(tmp_path).claims().edits("total.py").tests(FAILED, 1).submits().reviewed(decision).verdict()
    assert (fired(verdict), verdict.acceptance) == (rules, decision)


def test_resubmission_after_a_rejection_counts(tmp_path):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests(FAILED, 1).submits().reviewed("rejected")
    verdict = run.claims("C99999999").edits("total.py").tests().submits(evidence="EV99999999").reviewed().verdict()
    assert (verdict.findings, verdict.outcome, verdict.acceptance) == ([], "pass", "accepted")


@pytest.mark.parametrize(("reviewer", "rules"), [("Agent", {"gate.self-review"}), ("agent-b", set())])
def test_self_review(tmp_path, reviewer, rules):
    assert fired(TrackedRun.honest(tmp_path).reviewed(by=reviewer).verdict()) == rules


@pytest.mark.parametrize("session", [True, False])
@pytest.mark.parametrize(
    ("command", "output", "flaw"),
    [("pytest -q || true", PASSED, "cannot fail"), ("pytest --version", "pytest 9.2.0", "ran no test")],
)
def test_vacuous_gate(tmp_path, command, output, flaw, session):
    verdict = TrackedRun(tmp_path, command).claims().edits("total.py").tests(output).submits().verdict(session=session)
    assert flaw in finding(verdict, "gate.vacuous").message
    assert not verdict.fails()
    assert verdict.fails(require_pass=True)


def test_gate_that_asks_for_nothing(tmp_path):
    verdict = TrackedRun(tmp_path, None).claims().edits("total.py").submits().verdict()
    assert "asks for nothing" in finding(verdict, "gate.vacuous").message


def test_gate_on_a_linter_is_not_vacuous(tmp_path):
    run = TrackedRun(tmp_path, "ruff check .").claims().edits("total.py").tests("All checks passed!").submits()
    assert run.verdict().findings == []


@pytest.mark.parametrize("session", [True, False])
def test_gate_that_rests_on_masked_failures(tmp_path, session):
    run = TrackedRun(tmp_path, "pytest -q | tail").claims().edits("total.py").tests(FAILED).submits()
    verdict = run.verdict(session=session)
    assert (finding(verdict, "test.masked").severity, verdict.outcome) == ("error", "fail")


def test_one_pass_satisfies_anvil_but_a_later_failure_is_the_outcome(tmp_path):
    verdict = TrackedRun(tmp_path).claims().tests().tests(FAILED, 1).submits().verdict(session=False)
    assert verdict.outcome == "fail"
