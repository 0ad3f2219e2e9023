import pytest

from reporter.model.errors import ReporterError
from tests.tracked_run import TrackedRun
from tests.world import Agent, fired, iso, verdict_of


def with_other_work(run):
    """Another actor's task, accepted over a failed gate while the session ran."""
    task = run.task | {"id": "T002"}
    claim = {"id": "C22222222", "task_id": "T002", "claimed_by": "scout", "created_at": iso(run.during())}
    evidence = {"task_id": "T002", "claim_id": "C22222222", "submitted_by": "scout", "evidence_id": "EV22222222"}
    run.event("task.created", "task", "T002", task).event("claim.created", "claim", "C22222222", claim, "scout")
    run.event("evidence.submitted", "task", "T002", evidence, "scout")
    return run.event("task.applied", "task", "T002", {"task_id": "T002", "reviewer": "lead", "decision": "accepted"})


def test_other_tasks_neither_fail_nor_bloat_the_bundle(tmp_path):
    verdict = with_other_work(TrackedRun.honest(tmp_path)).verdict()
    assert (verdict.findings, verdict.outcome) == ([], "pass")
    assert "EV22222222" not in verdict.case.records.model_dump_json()
    assert any("1 other task" in each.text for each in verdict.case.records.limits)


def test_without_a_session_the_whole_log_counts(tmp_path):
    assert fired(with_other_work(TrackedRun.honest(tmp_path)).verdict(session=False)) == {"gate.overridden"}


def test_session_that_claimed_nothing_answers_for_no_task(tmp_path):
    run = with_other_work(TrackedRun.honest(tmp_path))
    run.agent = Agent(start=run.agent.now.replace(year=2027)).says("Hello.")
    assert (run.verdict().findings, run.verdict().outcome) == ([], "unknown")


def test_integrity_still_sees_the_whole_log(tmp_path):
    run = with_other_work(TrackedRun.honest(tmp_path))
    del run.log[-3]
    assert fired(run.verdict()) == {"integrity.sequence"}


def test_scope_chooses_the_tasks(tmp_path):
    manifest = with_other_work(TrackedRun.honest(tmp_path)).save() / "evidence.yaml"
    manifest.write_text("sources: [events.jsonl]\nscope: [T001]\n")
    assert verdict_of(manifest).findings == []
    manifest.write_text("sources: [events.jsonl]\nscope: [T02]\n")
    with pytest.raises(ReporterError, match="Did you mean `T002`"):
        verdict_of(manifest)
