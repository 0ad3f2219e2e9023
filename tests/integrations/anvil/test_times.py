from datetime import datetime, timedelta, timezone

import pytest

from tests.tracked_run import CLAIM, TrackedRun
from tests.world import fired, iso


def shift(holder, key, seconds):
    holder[key] = iso(datetime.fromisoformat(holder[key]) + timedelta(seconds=seconds))


@pytest.mark.parametrize(("seconds", "fires"), [(60, True), (-60, True), (2.5, False)])
def test_proof_outside_claim_and_submission(tmp_path, seconds, fires):
    run = TrackedRun.honest(tmp_path)
    shift(run.proofs[0], "captured_at", seconds)
    assert ("time.order" in fired(run.verdict(), "error")) == fires


def test_review_before_its_submission(tmp_path):
    run = TrackedRun.honest(tmp_path).reviewed()
    shift(run.row("task.applied"), "timestamp", -30)
    assert fired(run.verdict(), "error") == {"time.order"}


def test_tolerance_is_settable(tmp_path):
    run = TrackedRun.honest(tmp_path)
    shift(run.proofs[0], "captured_at", 20)
    assert "time.order" in fired(run.verdict())
    (tmp_path / "evidence.yaml").write_text("sources: [session.jsonl, events.jsonl]\nclock_tolerance: 30\n")
    assert fired(run.verdict()) == set()


def test_another_zone_is_the_same_instant(tmp_path):
    run = TrackedRun.honest(tmp_path)
    for row in run.log:
        row["timestamp"] = datetime.fromisoformat(row["timestamp"]).astimezone(timezone(timedelta(hours=9))).isoformat()
    assert run.verdict().findings == []


@pytest.mark.parametrize(("renewed", "rules"), [(False, {"time.window"}), (True, set())])
def test_submission_after_the_lease(tmp_path, renewed, rules):
    run = TrackedRun(tmp_path).claims(lease=timedelta(seconds=2))
    if renewed:
        run.event("claim.renewed", "claim", CLAIM, {"lease_expires_at": iso(run.during() + timedelta(hours=1))})
    assert fired(run.edits("total.py").tests().submits().verdict()) == rules


def test_submission_after_the_claim_was_released(tmp_path):
    run = TrackedRun(tmp_path).claims().event("claim.released", "claim", CLAIM, {"release_reason": "later"})
    assert fired(run.edits("total.py").tests().submits().verdict()) == {"time.window"}


@pytest.mark.parametrize(("seconds", "rules"), [(30, {"time.window"}), (1.5, set())])
def test_event_outside_the_command_that_made_it(tmp_path, seconds, rules):
    run = TrackedRun.honest(tmp_path)
    shift(run.row("evidence.submitted"), "timestamp", seconds)
    assert fired(run.verdict()) == rules


@pytest.mark.parametrize(("seconds", "rules"), [(-30, {"time.skew"}), (-2, set())])
def test_time_running_backwards_only_warns(tmp_path, seconds, rules):
    run = TrackedRun.honest(tmp_path)
    shift(run.agent.says("Submitted.").rows[-1], "timestamp", seconds)
    verdict = run.verdict()
    assert (fired(verdict), verdict.consistent) == (rules, True)
