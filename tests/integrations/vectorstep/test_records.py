import pytest

from tests.pipeline_world import at, gated, judged, pipeline, row, run, save, save_database, step
from tests.world import finding, fired, verdict_of, write_json


@pytest.fixture
def judge(tmp_path):
    return lambda *parts: verdict_of(save(tmp_path, *parts))


@pytest.mark.parametrize(
    ("record", "rules"),
    [
        (run(row("look", executed_at=at(61))), set()),
        (run(row("look", executed_at=at(63))), {"time.window"}),
        (run(row("look", duration_ms=12_000)), {"time.window"}),
        (run(completed_at=at(-9)), {"time.order"}),
        (run(row("look", executed_at=at(40)), row("fix", 1)), {"time.order"}),
        (run(row("both/a", branch=0, executed_at=at(40)), row("both/b", branch=1)), set()),
    ],
)
def test_times(judge, record, rules):
    assert fired(judge(record)) == rules


def test_api_and_database_are_one_run(judge, tmp_path):
    save_database(tmp_path / "runs.db", run(row("look", agent_trace=[{"type": "tool_call"}])))
    verdict = judge(run(row("look")))
    assert (verdict.findings, len(verdict.outcome_signals), verdict.counts.tool_calls) == ([], 1, 1)


@pytest.mark.parametrize(
    ("copy", "words"),
    [
        (run(row("look", own=0.99), row("fix", 1)), "self-reported confidence"),
        (run(row("look"), row("fix", 1), status="failed"), "status"),
        (run(row("look")), "lacks"),
    ],
)
def test_api_and_database_that_disagree(judge, tmp_path, copy, words):
    save_database(tmp_path / "runs.db", run(row("look"), row("fix", 1)))
    found = finding(judge(copy), "cross.mismatch")
    assert (words in found.message, {each.source for each in found.refs}) == (True, {"runs.db", "run.json"})


def test_copy_taken_while_the_run_went_on(judge, tmp_path):
    save_database(tmp_path / "runs.db", run(row("look"), status="running"))
    verdict = judge(run(row("look"), row("fix", 1)))
    assert (verdict.findings, verdict.outcome) == ([], "pass")


@pytest.mark.parametrize(("logged", "rules"), [("completed", set()), ("failed", {"cross.mismatch"})])
def test_status_against_the_log(tmp_path, logged, rules):
    log = [{"event": "run_finished", "msg": f"Pipeline finished: {logged}"}]
    assert fired(verdict_of(save_database(tmp_path / "runs.db", run(row("look"), logs=log)))) == rules


def test_other_runs_of_a_listing_count_only_when_it_is_alone(judge, tmp_path):
    listing = write_json(tmp_path / "runs.json", {"runs": [run(), run(id="another", status="failed")]})
    assert verdict_of(listing).outcome == "fail"
    assert judge(run(row("look"))).outcome == "pass"


@pytest.mark.parametrize(
    ("declared", "severity"),
    [
        (step("look", confidence_threshold=0.95), "error"),
        (step("look", on_low_confidence="abort"), "error"),
        (step("look", "openclaw"), "error"),
        (step("look", prompt_template="Look again."), "warning"),
        (step("peek"), "warning"),
    ],
)
def test_run_against_another_version_of_its_pipeline(judge, declared, severity):
    record = run(gated(row("look", prompt_hash="de5176e3d6e2"), 0.9, grounding=judged(1.0)))
    same_prompt = {"prompt_template": "\nLook.  \n\n"}
    assert judge(record, pipeline(step("look", **same_prompt))).findings == []
    assert finding(judge(record, pipeline(same_prompt | declared)), "cross.mismatch").severity == severity


@pytest.mark.parametrize(
    ("steps", "rules"),
    [
        ([step("look"), step("fix")], {"cross.unwitnessed"}),
        ([step("look"), step("fix", when="needed")], set()),
        ([step("look"), {"fan_out": step("each")}], set()),
        ([step("skipped-by-a-rerun"), step("look")], set()),
    ],
)
def test_declared_step_without_a_row(judge, steps, rules):
    assert fired(judge(run(row("look")), pipeline(*steps))) == rules
