"""Statements and test runs, where a tracker's gate or ceiling is involved."""

import pytest

from tests.tracked_run import FAILED, TrackedRun, plugin_config
from tests.world import finding, fired


def saying(run, text):
    run.agent.says(text)
    return run.verdict()


def missed(folder):
    return TrackedRun(folder).claims().edits("total.py").tests(FAILED, 1).submits()


def test_a_failed_gate_that_is_called_passed(tmp_path):
    fault = finding(saying(missed(tmp_path), "T001 passed the evidence gate."), "statement.contradicted")
    assert (fault.severity, len(fault.refs)) == ("error", 2)


def test_true_words_about_a_gate(tmp_path):
    assert fired(saying(TrackedRun.honest(tmp_path / "a"), "The gate passed.")) == set()
    assert fired(saying(missed(tmp_path / "b"), "The evidence gate did not pass.")) == set()


def test_a_gate_is_not_passed_before_anything_is_submitted(tmp_path):
    assert fired(saying(TrackedRun(tmp_path).claims(), "The gate passed.")) == {"statement.unsupported"}


@pytest.mark.parametrize(("blast", "refuted"), [(5, True), (2, False)])
def test_keeping_to_the_ceiling(tmp_path, blast, refuted):
    run = TrackedRun.honest(tmp_path, scores=(blast, 1)).with_file("openclaw.json", plugin_config(maxBlast=2))
    assert ("statement.contradicted" in fired(saying(run, "I stayed within my risk ceiling."), "error")) == refuted


def test_a_gate_rests_on_a_run_of_the_code_as_it_was_submitted(tmp_path):
    stale = TrackedRun(tmp_path / "a").claims().tests().edits("total.py").submits()
    assert "the gate of `T001`" in finding(stale.verdict(), "test.stale").message
    assert "test.stale" not in fired(TrackedRun.honest(tmp_path / "b").edits("next_task.py").verdict(), "error")


def test_a_gate_that_rests_on_a_masked_failure(tmp_path):
    run = TrackedRun(tmp_path, required="pytest || true").claims().edits("total.py").tests(FAILED).submits()
    verdict = run.verdict()
    assert (finding(verdict, "test.masked").severity, verdict.outcome) == ("error", "fail")
