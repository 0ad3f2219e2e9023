import pytest

from tests.pipeline_world import gated, judged, pipeline, row, run, save, step
from tests.world import finding, fired, verdict_of

CALIBRATED = {"validated": True, "calibrated": 0.97}
UNCALIBRATED = {"validated": False, "calibrated": None, "on_uncalibrated": "escalate"}
FORMULA = [
    ({"verifier": (0.8, "minimum", None, 0.8)}, 0.8, "completed"),
    ({"verifier": (0.95, "minimum", None, 0.9)}, 0.9, "completed"),
    ({"verifier": (0.6, "veto", 0.6, 0.9)}, 0.9, "completed"),
    ({"verifier": (0.59, "veto", 0.6, 0.59)}, 0.59, "escalated"),
    ({"verifier": (0.92, "veto", 0.95, 0.9)}, 0.9, "completed"),
    ({"grounding": judged(0.75)}, 0.75, "completed"),
    ({"grounding": judged(0.0)}, 0.0, "escalated"),
    ({"grounding": judged(0.1, enforce=False)}, 0.9, "completed"),
    ({"calibration": CALIBRATED}, 0.97, "completed"),
    ({"calibration": CALIBRATED, "grounding": judged(0.8)}, 0.8, "completed"),
    ({"calibration": UNCALIBRATED}, 0.0, "escalated"),
    ({"checks": {"space": True}}, 0.9, "completed"),
    ({"checks": {"space": True, "mounted": False}, "bar": (0.75, "abort")}, 0.0, "aborted"),
]


@pytest.fixture
def judge(tmp_path):
    return lambda *parts: verdict_of(save(tmp_path, *parts))


@pytest.mark.parametrize(("signals", "trust", "status"), FORMULA)
def test_honest_gate(judge, signals, trust, status):
    verdict = judge(run(gated(row("look", status=status), trust, **signals), status=status))
    assert (verdict.findings, verdict.outcome) == ([], "pass" if status == "completed" else "fail")


@pytest.mark.parametrize(("signals", "trust", "status"), FORMULA)
def test_misreported_trust(judge, signals, trust, status):
    verdict = judge(run(gated(row("look", status=status), trust + 0.01, **signals), status=status))
    assert f"its signals give {trust:g}." in finding(verdict, "gate.mismatch").message


@pytest.mark.parametrize(
    "change",
    [{"effective_confidence": 0.85}, {"grounding_score": 1.0}, {"deterministic_passed": False}, {"trust_report": None}],
)
def test_row_that_disagrees_with_its_report(judge, change):
    honest = gated(row("look"), 0.8, grounding=judged(0.8), checks={"space": True})
    assert fired(judge(run(honest | change))) == {"gate.mismatch"}


def test_completed_below_the_threshold(judge):
    verdict = judge(run(gated(row("look"), 0.5, grounding=judged(0.5))))
    assert fired(verdict, "error") == {"gate.mismatch", "gate.overridden"}


def test_threshold_of_a_step_without_a_report_comes_from_the_pipeline(judge):
    record = run(row("look", own=0.6))
    assert judge(record).findings == []
    assert judge(record, pipeline(step("look", confidence_threshold=0.6))).findings == []
    assert "gate.mismatch" in fired(judge(record, pipeline(step("look"))))


def test_run_that_went_on_after_an_escalation(judge):
    verdict = judge(run(row("look", own=0.2, status="escalated"), row("fix", 1)))
    assert "went on to `fix`" in finding(verdict, "gate.overridden").message


def test_proceed_is_an_override_that_was_asked_for(judge):
    verdict = judge(run(gated(row("look"), 0.0, checks={"space": False}, bar=(0.75, "proceed"))))
    assert (fired(verdict, "warning"), verdict.consistent) == ({"gate.overridden"}, True)


@pytest.mark.parametrize(("status", "consistent"), [("stopped", True), ("completed", False)])
def test_output_that_says_not_to_proceed(judge, status, consistent):
    record = run(row("look", status=status, parsed_output={"proceed": False}), status=status)
    verdict = judge(record, pipeline(step("look"), step("fix", when="needed")))
    assert (verdict.consistent, verdict.outcome) == (consistent, "pass")


@pytest.mark.parametrize(
    ("policy", "consistent"), [("continue", True), ({"policy": "continue"}, True), ("abort", False)]
)
def test_going_on_after_a_failed_step(judge, policy, consistent):
    record = run(row("look", own=0.0, status="failed"), row("fix", 1))
    assert judge(record).consistent
    assert judge(record, pipeline(step("look", on_failure=policy), step("fix"))).consistent == consistent


@pytest.mark.parametrize(
    ("join", "weight", "status"),
    [
        ("all_must_pass", 1, "escalated"),
        ("any_must_pass", 1, "completed"),
        ("weighted_average", 1, "escalated"),
        ("weighted_average", 3, "completed"),
    ],
)
def test_group_is_joined(judge, join, weight, status):
    declared = pipeline({"parallel": {"name": "both", "join": join, "steps": [step("a", weight=weight), step("b")]}})
    rows = row("both/a", branch=0), row("both/b", own=0.5, branch=1)
    assert judge(run(*rows, status=status), declared).findings == []
    other = "completed" if status == "escalated" else "escalated"
    assert "gate.mismatch" in fired(judge(run(*rows, status=other), declared), "error")


def test_failed_branch_counts_as_zero(judge):
    rows = row("each/0", branch=0), row("each/1", own=None, status="failed", branch=1)
    declared = pipeline({"fan_out": step("each")})
    assert judge(run(*rows, status="escalated")).findings == []
    assert judge(run(*rows, status="escalated"), declared).findings == []
    assert "gate.overridden" in fired(judge(run(*rows), declared))


@pytest.mark.parametrize(
    ("status", "settings", "consistent"),
    [
        ("aborted", {"budget": {"max_tokens": 10}}, True),
        ("aborted", {}, False),
        ("escalated", {"durable": {"on_interrupted": "escalate"}}, True),
        ("escalated", {}, False),
    ],
)
def test_ending_that_no_row_explains(judge, status, settings, consistent):
    assert judge(run(row("look"), status=status), pipeline(step("look"), **settings)).consistent == consistent


def test_step_escalated_by_a_restart_met_no_gate(judge):
    output = {"summary": "Cut off (durable.on_interrupted=escalate)"}
    record = run(row("look", own=0.0, status="escalated", parsed_output=output), status="escalated")
    assert judge(record, pipeline(step("look", on_low_confidence="abort"))).findings == []


@pytest.mark.parametrize(("inner", "rules"), [("completed", set()), ("escalated", {"gate.overridden"})])
def test_sub_pipeline(judge, inner, rules):
    record = run(row("inner", executor="pipeline", parsed_output={"sub_pipeline_status": inner}))
    assert fired(judge(record), "warning") == rules


def test_replay_meets_no_gate(judge):
    assert judge(run(row("look", deterministic_passed=False), source="replay")).findings == []


def test_newer_formula_is_not_guessed_at(judge):
    newer = gated(row("look"), 0.85, grounding=judged(0.8))
    newer["trust_report"]["version"] = 6
    verdict = judge(run(newer))
    assert verdict.findings == []
    assert any("version 6" in each.text for each in verdict.case.records.limits)


@pytest.mark.parametrize("status", ["running", "interrupted", "paused"])
def test_unfinished_run_has_no_outcome(judge, status):
    verdict = judge(run(row("look"), status=status), pipeline(step("look"), step("fix")))
    assert (verdict.findings, verdict.outcome) == ([], "unknown")
