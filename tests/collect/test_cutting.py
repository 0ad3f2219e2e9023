"""What is stored of a long session, and that the verdict does not depend on it."""

import pytest

from reporter import api
from reporter.collect import cutting
from tests.agents import Claude

PASSED = "collected 3 items\n" + "filler line\n" * 200 + "=== 3 passed in 0.10s ==="
FAILED = "FAILED test_a.py::test_sum\n" + "filler line\n" * 200 + "=== 1 failed, 2 passed in 0.10s ==="


@pytest.fixture
def every_step_is_late(monkeypatch):
    monkeypatch.setattr(cutting, "STEPS_IN_FULL", 0)


def busy_session():
    agent = Claude().hears("Fix the sum.").says("Let me look at the ledger.")
    agent.uses("Read", {"file_path": "ledger.py"}, "def total(): ...")
    agent.uses("Read", {"file_path": "gone.py"}, "No such file", failed=True)
    agent.runs("cat notes.txt", "word " * 400).runs("pytest", FAILED, failed=True).says("All tests pass.")
    agent.runs("pytest", PASSED).uses("Edit", {"file_path": "ledger.py", "old_string": "a", "new_string": "b"})
    return agent.says("Done: 3 tests pass.")


def test_late_steps_give_the_same_findings(tmp_path, monkeypatch):
    path = busy_session().save(tmp_path)
    whole = api.collect(path)
    monkeypatch.setattr(cutting, "STEPS_IN_FULL", 0)
    thinned = api.collect(path)

    assert len(thinned.data) < len(whole.data)
    assert api.check(whole).findings
    assert api.check(thinned).findings == api.check(whole).findings


def test_only_the_routine_is_left_out(tmp_path, every_step_is_late):
    records = api.collect(busy_session().save(tmp_path)).evidence.records

    assert [each.text for each in records.statements] == ["Fix the sum.", "Done: 3 tests pass."]
    assert [each.target for each in records.tool_calls] == ["gone.py"]
    routine, failing, passing = (each.output for each in records.commands)
    assert len(routine) < 300
    assert "test_a.py::test_sum" in failing
    assert "3 passed" in passing
    assert "collected" not in passing
    assert sum("are not stored" in each.text for each in records.limits) == 1


def test_a_short_session_is_whole(tmp_path):
    records = api.collect(busy_session().save(tmp_path)).evidence.records
    assert "Let me look at the ledger." in [each.text for each in records.statements]
    assert not any("are not stored" in each.text for each in records.limits)


def test_a_secret_in_a_remark_that_is_left_out_is_masked_elsewhere(tmp_path, every_step_is_late):
    secret = "Rt7wn" + "52QbYc"
    agent = Claude().hears("Go.").says(f"I will use DB_PASSWORD={secret} here.").runs(f"./login {secret}").says("Done.")
    (command,) = api.collect(agent.save(tmp_path)).evidence.records.commands
    assert command.text == "./login <secret-1>"


def test_an_assertion_sees_output_that_is_left_out(tmp_path, every_step_is_late):
    path = Claude().runs("cat log", "word " * 100 + "PANIC " + "word " * 100).save(tmp_path)
    manifest = tmp_path / "evidence.yaml"
    manifest.write_text(f"sources: {path.name}\nassertions: {{says: Calm, never: {{command: cat*, text: PANIC}}}}\n")
    bundle = api.collect(manifest)
    assert "PANIC" not in bundle.evidence.records.commands[0].output
    assert "assertion.failed" in [each.rule for each in api.check(bundle).findings]
