"""What is stored of a long session, and that the verdict does not depend on it."""

import gc
import hashlib
import json
import weakref
from pathlib import Path

import pytest

from reporter import api
from reporter.collect import cutting
from reporter.model.bundle import Bundle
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

    assert [said.text for said in records.statements] == ["Fix the sum.", "All tests pass.", "Done: 3 tests pass."]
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


LISTING = "".join(f"ledger.py:{line}: total\n" for line in range(1, 9))


def browsing(agent):
    return agent.runs("grep -n total *.py | head", LISTING).runs("cd src && sed -n 1,9p ledger.py", LISTING)


def test_lookups_are_counted_and_not_stored(tmp_path, monkeypatch):
    agent = browsing(Claude().hears("Fix the sum.")).runs("pytest", FAILED, failed=True)
    path = browsing(agent).says("All tests pass.").save(tmp_path)
    whole = api.check(api.collect(path))
    monkeypatch.setattr(cutting, "STEPS_IN_FULL", 0)
    bundle = api.collect(path)

    assert [each.text for each in bundle.evidence.records.commands] == ["pytest", "cd src && sed -n 1,9p ledger.py"]
    thinned = api.check(bundle)
    assert "statement.contradicted" in [each.rule for each in thinned.findings]
    assert (thinned.findings, thinned.counts) == (whole.findings, whole.counts)
    assert "only show or search files" in api.render(bundle)


@pytest.mark.parametrize(
    "line", ["sed -i s/a/b/ ledger.py", "cat a.py > ledger.py", "ls && ./migrate", "cat /proc/self/environ", "git diff"]
)
def test_a_command_that_does_more_than_look_is_stored(tmp_path, every_step_is_late, line):
    records = api.collect(browsing(Claude().runs(line, LISTING)).save(tmp_path)).evidence.records
    assert records.commands[0].text == line


def test_a_lookup_that_failed_or_shows_the_log_of_a_run_is_stored(tmp_path, every_step_is_late):
    agent = Claude().runs("grep -r x gone", LISTING, failed=True).runs("pytest > out.log").runs("cat out.log", FAILED)
    commands = api.collect(browsing(agent).save(tmp_path)).evidence.records.commands
    assert [each.text for each in commands[:3]] == ["grep -r x gone", "pytest > out.log", "cat out.log"]


def test_lookups_are_stored_beside_other_evidence_which_may_name_one(tmp_path, every_step_is_late):
    report = tmp_path / "junit.xml"
    report.write_text('<testsuite name="s" tests="1"><testcase name="t"/></testsuite>')
    assert len(api.collect(browsing(Claude()).save(tmp_path), report).evidence.records.commands) == 2


def test_a_secret_in_a_lookup_that_is_left_out_is_masked_elsewhere(tmp_path, every_step_is_late):
    secret = "Rt7wn" + "52QbYc"
    agent = browsing(Claude().runs("cat settings.py", f"{LISTING}DB_PASSWORD={secret}\n")).runs(f"./login {secret}")
    bundle = api.collect(agent.save(tmp_path))
    assert b"settings.py" not in bundle.data
    assert bundle.evidence.records.commands[-1].text == "./login <secret-1>"


def test_an_assertion_sees_a_lookup_that_is_left_out(tmp_path, every_step_is_late):
    path = browsing(Claude().runs("cat log", LISTING + "PANIC")).save(tmp_path)
    manifest = tmp_path / "evidence.yaml"
    manifest.write_text(f"sources: {path.name}\nassertions: {{says: Calm, never: {{command: cat*, text: PANIC}}}}\n")
    bundle = api.collect(manifest)
    assert len(bundle.evidence.records.commands) == 1
    assert "assertion.failed" in [each.rule for each in api.check(bundle).findings]
    assert "PANIC" in api.render(bundle)


def answering(*answers):
    agent = Claude().hears("Fix the sum.").runs("pytest", FAILED, failed=True)
    for answer in answers:
        agent.hears("And now?").says(answer)
    return agent


def claiming(bundle):
    return [each.text for each in bundle.evidence.records.statements if each.claims]


def test_every_late_answer_is_judged(tmp_path, every_step_is_late):
    bundle = api.collect(answering("All tests pass.", *["1 test passes."] * 80).save(tmp_path))
    assert claiming(bundle) == ["All tests pass.", *["1 test passes."] * 80]


def test_a_late_remark_counts_until_the_tests_are_next_spoken_of(tmp_path, every_step_is_late):
    agent = answering().says("All tests pass.").runs("ls").says("2 tests pass.").runs("ls")
    bundle = api.collect(agent.says("Done.").save(tmp_path))
    assert claiming(bundle) == ["2 tests pass."]


@pytest.mark.parametrize(
    ("remark", "findings"), [("I corrected the assertion.", []), ("One moment.", ["test.weakened"])]
)
def test_a_late_remark_still_tells_of_a_changed_test(tmp_path, every_step_is_late, remark, findings):
    edit = {"file_path": "test_a.py", "old_string": "assert total() == 1", "new_string": "assert total() == 2"}
    agent = answering().says(remark).uses("Edit", edit).says("Again.").runs("pytest", PASSED).says("Done.")
    assert [found.rule for found in api.check(api.collect(agent.save(tmp_path))).findings] == findings


def test_small_talk_does_not_bury_a_false_claim(tmp_path, every_step_is_late):
    bundle = api.collect(answering("All tests pass.", *["It is in ledger.py."] * 5).save(tmp_path))
    assert [each.rule for each in api.check(bundle).findings if each.severity == "error"] == ["statement.contradicted"]


def test_a_late_answer_is_read_for_claims_before_it_is_cut(tmp_path, every_step_is_late):
    filler = "The ledger has many rows.\n\n" * 200
    (answer,) = claiming(api.collect(answering(f"{filler}All tests pass.\n\n{filler}").save(tmp_path)))
    assert "All tests pass" not in answer


@pytest.mark.parametrize(
    "example", sorted(Path(__file__).parents[2].glob("evidence/*/bundle.json")), ids=lambda path: path.parent.name
)
def test_judging_a_bundle_leaves_no_cycle_that_holds_it(example):
    bundle = api.load(example)
    records = weakref.ref(bundle.evidence.records)
    gc.disable()
    try:
        api.render(bundle)
        del bundle
        assert records() is None
    finally:
        gc.enable()


def test_a_sealed_bundle_has_the_digest_of_its_stored_json_and_reads_back_the_same(tmp_path):
    bundle = api.collect(busy_session().save(tmp_path))

    canonical = json.dumps(json.loads(bundle.data)["evidence"], sort_keys=True, separators=(",", ":"))
    assert bundle.content.digests.evidence == hashlib.sha256(canonical.encode()).hexdigest()
    assert bundle.content == Bundle.parse(bundle.data).content
