import pytest

from tests.pipeline_world import gated, judged, pipeline, row, run, save, step, unjudged
from tests.world import finding, fired, verdict_of, write_json

ENFORCED = {"enforce": True}
CHECKS = [{"type": "shell", "name": "space", "run": "df"}]
ALWAYS = {"executor": "gateway", "trigger": {"always": True}}


@pytest.fixture
def judge(tmp_path):
    return lambda *parts: verdict_of(save(tmp_path, *parts))


def parallel(*branches, **settings):
    return {"parallel": {"name": "both", "steps": list(branches), **settings}}


@pytest.mark.parametrize(
    ("declared", "name", "severity"),
    [
        (step("fix", "openclaw", grounding=ENFORCED), "fix", "error"),
        (step("fix", "webhook", grounding={"enforce": "yes"}), "fix", "error"),
        (step("fix", deterministic_checks=CHECKS, confidence_threshold=0), "fix", "error"),
        (parallel(step("a", grounding=ENFORCED)), "both/a", "error"),
        (parallel(step("a", deterministic_checks=CHECKS)), "both/a", "error"),
        (parallel(step("a"), verifier=ALWAYS), "both", "error"),
        (parallel(step("a")) | {"grounding": ENFORCED}, "both", "error"),
        ({"fan_out": step("each", calibration=ENFORCED)}, "each", "error"),
        (step("fix", verifier={"trigger": {"confidence_above": 0.8, "confidence_below": 0.6}}), "fix", "warning"),
        (step("fix", verifier={"combination_strategy": "veto", "veto_floor": 0}), "fix", "warning"),
        (step("fix", grounding={"enforced": True}), "fix", "warning"),
        (step("fix", deterministic_check=CHECKS), "fix", "warning"),
    ],
)
def test_gate_that_never_could(judge, declared, name, severity):
    found = finding(judge(None, pipeline(declared)), "gate.inert")
    assert (f"`{name}`" in found.message, found.severity) == (True, severity)


@pytest.mark.parametrize(
    "declared",
    [
        step("fix", grounding={"enforce": True, "executor": "openclaw"}),
        step("fix", "pipeline", grounding=ENFORCED),
        step("fix", "openclaw", grounding={"agent": "judge"}),
        step("fix", "openclaw", grounding={"enforce": "no"}),
        step("fix", "openclaw", deterministic_checks=CHECKS, calibration=ENFORCED, verifier=ALWAYS),
        step("fix", confidence_threshold=0),
        parallel(step("a", verifier=ALWAYS, grounding={"enforce": False})),
        {"fan_out": step("each", verifier=ALWAYS)},
        {"use": "not-in-the-evidence"},
    ],
)
def test_gate_that_can_act_or_is_not_enforced(judge, declared):
    assert judge(None, pipeline(declared)).findings == []


@pytest.mark.parametrize(
    ("executor", "local", "rules"),
    [
        ("gateway", {}, set()),
        ("gateway", {"executor": "openclaw"}, {"gate.inert"}),
        ("openclaw", {}, {"gate.inert"}),
        ("openclaw", {"executor": "gateway"}, set()),
        ("openclaw", {"grounding": None}, set()),
        ("openclaw", {"grounding": {"agent": "judge"}}, set()),
    ],
)
def test_local_keys_replace_the_librarys(judge, executor, local, rules):
    assert fired(judge(None, pipeline({"use": "fix", **local}), [step("fix", executor, grounding=ENFORCED)])) == rules


def test_misspelt_key_is_named_with_the_one_that_was_meant(judge):
    message = finding(judge(None, pipeline(step("fix", Grounding=ENFORCED))), "gate.inert").message
    assert message.split("`")[1::2] == ["fix", "Grounding", "grounding"]


def test_finding_cites_the_line_in_each_file(judge):
    verdict = judge(None, pipeline({"use": "fix", "executor": "openclaw"}), [step("fix", grounding=ENFORCED)])
    assert list(map(str, finding(verdict, "gate.inert").refs)) == ["steps/fix.yaml:3", "pipeline.yaml:7"]


def test_library_step_counts_alone_but_not_where_it_is_unused(judge):
    library = [step("fix", "openclaw", grounding=ENFORCED)]
    assert fired(judge(None, None, library)) == {"gate.inert"}
    assert judge(None, pipeline(step("look")), library).findings == []


@pytest.mark.parametrize(("enforce", "rules"), [(True, {"gate.inert"}), (False, set())])
def test_judge_that_failed(judge, enforce, rules):
    assert fired(judge(run(gated(row("look"), 0.9, grounding=unjudged("error", enforce))))) == rules


def test_one_finding_for_the_declaration_and_all_its_runs(judge, tmp_path):
    record = run(gated(row("fix", executor="openclaw"), 0.9, grounding=unjudged("no_trace")))
    write_json(tmp_path / "second.json", record | {"id": "another"})
    verdict = judge(record, pipeline(step("fix", "openclaw", grounding=ENFORCED)))
    assert [each.source for each in finding(verdict, "gate.inert").refs] == ["pipeline.yaml"] * 2 + ["run.json"]


def test_declared_gate_that_the_run_does_not_show(judge):
    declared = pipeline(step("look", grounding=ENFORCED))
    assert fired(judge(run(row("look")), declared), "error") == {"gate.inert"}
    assert judge(run(gated(row("look"), 0.9, grounding=judged(1.0))), declared).findings == []
    assert judge(run(row("look", own=0.0, status="failed"), status="failed"), declared).findings == []


@pytest.mark.parametrize(("below", "rules"), [(0.95, {"gate.inert"}), (0.9, set())])
def test_verifier_that_gave_no_score(judge, below, rules):
    declared = pipeline(step("look", verifier={"trigger": {"confidence_below": below}}))
    assert fired(judge(run(row("look")), declared), "warning") == rules


def test_calibration_without_history(judge):
    verdict = judge(run(gated(row("look"), 0.9, calibration={"validated": False, "on_uncalibrated": "proceed"})))
    assert finding(verdict, "gate.inert").severity == "warning"
