import base64
import json
import shutil
from pathlib import Path

import pytest

from tests.tracked_run import TrackedRun
from tests.world import finding, fired, verdict_of, write_lines

RECORDINGS = Path(__file__).parent / "recordings"


@pytest.fixture
def recording(tmp_path):
    return lambda name: shutil.copytree(RECORDINGS / name, tmp_path / name)


def rows_of(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_text("utf-8").splitlines()]


def proof_in(rows):
    return next(row for row in rows if row["action"] == "evidence.submitted")["payload_json"]["proofs"][0]


@pytest.mark.parametrize("name", ["git-backed-merged", "claim-bound-proof"])
def test_real_recording_verifies(name):
    verdict = verdict_of(RECORDINGS / name)
    assert (verdict.findings, verdict.outcome, verdict.acceptance) == ([], "pass", "accepted")
    assert {"integrity.digest", "integrity.sequence", "integrity.signature"} <= set(verdict.rules_passed)


def test_claim_bound_output_is_decoded():
    assert verdict_of(RECORDINGS / "claim-bound-proof").counts.tests.passed == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda proof: proof["evidence_core"].update(output_base64=base64.b64encode(b"9 passed").decode()),
        lambda proof: proof["evidence_core"].update(claimed_by="scout"),
        lambda proof: proof.update(exit_code=1),
    ],
    ids=["output", "core", "outer-field"],
)
def test_edited_claim_bound_proof(recording, edit):
    rows = rows_of(folder := recording("claim-bound-proof"))
    edit(proof_in(rows))
    assert "integrity.digest" in fired(verdict_of(write_lines(folder / "events.jsonl", rows)))


def test_edited_row_of_a_hashed_log(recording):
    rows = rows_of(folder := recording("git-backed-merged"))
    rows[-1]["actor"] = "scout"
    found = finding(verdict_of(write_lines(folder / "events.jsonl", rows)), "integrity.digest")
    assert found.refs[0].line == len(rows)


def test_hashed_log_may_be_reordered_and_repeated_but_not_lose_a_row(recording):
    rows = rows_of(folder := recording("git-backed-merged"))
    assert verdict_of(write_lines(folder / "events.jsonl", [*rows[::-1], *rows[-3:]])).findings == []
    assert fired(verdict_of(write_lines(folder / "events.jsonl", rows[1:]))) == {"integrity.sequence"}


@pytest.mark.parametrize(("field", "value"), [("actor", "scout"), ("signer_id", "0" * 16), ("signature", "not hex")])
def test_edited_acceptance_proof(recording, field, value):
    (file,) = (recording("claim-bound-proof") / "proofs").iterdir()
    file.write_text(json.dumps(json.loads(file.read_text()) | {field: value}))
    assert fired(verdict_of(file)) == {"integrity.signature"}


@pytest.mark.parametrize("missing", [0, 1])
def test_missing_row_of_a_numbered_log(tmp_path, missing):
    run = TrackedRun.honest(tmp_path)
    del run.log[missing]
    assert f"E00000{missing + 1}` was due" in finding(run.verdict(), "integrity.sequence").message


def test_damaged_row_is_damage_and_never_a_pass(tmp_path):
    log = TrackedRun.honest(tmp_path).save() / "events.jsonl"
    log.write_text(log.read_text().replace('"task.scored",', '"task.scored"'))
    verdict = verdict_of(tmp_path)
    assert (fired(verdict), verdict.outcome) == ({"source.damaged"}, "unknown")


def test_unknown_action_is_reported_and_not_guessed_at(tmp_path):
    verdict = TrackedRun.honest(tmp_path).event("audit.sealed", "audit", "A1", {}).verdict()
    assert verdict.findings == []
    assert any("`audit.sealed` (1)" in each.text for each in verdict.case.records.limits)
