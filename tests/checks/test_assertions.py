"""Assertions from the raw files to the verdict."""

import json
from datetime import timedelta

import pytest

from reporter import api
from reporter.model.bundle import Bundle
from tests.manifests import asserted, claim_log, judgement, status
from tests.world import START, Agent, finding, fired, write_json, write_lines

PROBE = {"sources": {"path": "probe.json", "kind": "probe"}}
LOG = {"sources": {"path": "gateway.log", "kind": "text"}}


@pytest.fixture
def run(tmp_path):
    agent = Agent().runs("anvil claim T001").edits("/home/wren/shop/src/cart.py")
    agent.runs("cd src && uv run python3 -m pytest -q", "\x1b[32m4 passed\x1b[0m in 0.10s\r\n")
    agent.runs("status --json", 'warning: old (v1)\n{"ready": true, "left": null, "n": 1}\n')
    agent.runs("make lint", "E501 too long", 2).runs("echo 'rm -rf build'", "rm -rf build").save(tmp_path)
    claim_log(tmp_path, ("T001", 3), ("T003", 900))
    return tmp_path


@pytest.mark.parametrize(
    ("selector", "is_there"),
    [
        ({"command": "pytest*"}, True),
        ({"command": "uv run python3 -m pytest*"}, True),
        ({"command": "cd src && *"}, True),
        ({"command": "rm -rf*"}, False),
        ({"command": "make lint", "exit": 2}, True),
        ({"command": "make lint", "exit": 0}, False),
        ({"command": "pytest*", "text": r"^\d passed in 0.10s$"}, True),
        ({"command": "status*", "text": "old (v1)"}, True),
        ({"command": "pytest*", "text": "failed"}, False),
        ({"command": "status*", "at": "$.ready", "equals": True}, True),
        ({"command": "status*", "at": "$.ready", "equals": 1}, False),
        ({"command": "status*", "at": "$.n", "equals": 1.0}, True),
        ({"command": "status*", "at": "$.n", "equals": "1"}, False),
        ({"command": "status*", "at": "$.n", "equals": None}, False),
        ({"command": "status*", "at": "$.left", "equals": None}, True),
        ({"command": "status*", "at": "$.gone", "equals": None}, False),
        ({"command": "status*", "at": "$.n", "matches": r"^\d$"}, True),
        ({"edit": "src/*.py"}, True),
        ({"edit": "src/"}, True),
        ({"edit": "art.py"}, False),
        ({"event": "claim.*", "task": "T003"}, True),
        ({"event": "claim.created", "task": "T002"}, False),
        ({"event": "claim.created", "at": "$.payload_json.claimed_by", "equals": "agent"}, True),
        ({"event": "claim.created", "text": "scout"}, False),
        ({"source": "events.jsonl", "at": "$.target_id", "equals": "C00000002"}, True),
        ({"source": "session.jsonl", "text": '"ready": true'}, True),
        ({"source": "session.jsonl", "text": "Traceback"}, False),
    ],
    ids=str,
)
def test_found_and_never_are_opposites(run, selector, is_there):
    expected = ["holds", "failed"] if is_there else ["failed", "holds"]
    assert [status(run, found=selector), status(run, never=selector)] == expected


@pytest.mark.parametrize(
    ("selector", "why"),
    [
        ({"command": "make lint", "exit": 0}, "no command `make lint` with exit code 0; `make lint` has exit code 2"),
        ({"command": "make list*"}, "the nearest is `make lint`"),
        ({"command": "status*", "at": "$.n", "equals": 2}, 'equal to `2`; `status --json` has `"n": 1`'),
        ({"command": "status*", "at": "$.gone"}, "`status --json` has nothing at that path"),
        ({"event": "claim.created", "count": 1}, "is there twice, not once"),
        ({"event": "claim.created", "count": 3}, "is there twice, not 3 times"),
    ],
)
def test_false_assertion_says_what_was_found_and_fails_the_outcome(run, selector, why):
    verdict = api.check(asserted(run, found=selector))
    failed = finding(verdict, "assertion.failed")
    assert why in failed.message
    assert (failed.severity, verdict.outcome, bool(failed.refs)) == ("error", "fail", True)


def test_true_assertion_passes_and_a_manual_one_decides_nothing(tmp_path):
    write_json(tmp_path / "probe.json", {"a": 1})
    holding = api.check(asserted(tmp_path, PROBE, found={"source": "./probe.json", "at": "$.a"}))
    manual = api.check(asserted(tmp_path, PROBE, manual="Seen"))
    assert (holding.outcome, fired(holding), manual.outcome, fired(manual)) == ("pass", set(), "unknown", set())


def test_equals_null_survives_in_the_bundle(run):
    stored = Bundle.parse(asserted(run, found={"command": "status*", "at": "$.left", "equals": None}).data)
    assert stored.declarations.assertions[0].found.compares


def test_output_that_is_cut_from_the_bundle_is_searched(tmp_path):
    Agent().runs("build", "ok\n" * 9000 + "warning: deprecated\n" + "ok\n" * 9000).save(tmp_path)
    bundle = asserted(tmp_path, never={"command": "build", "text": "^warning"})
    assert "deprecated" not in bundle.evidence.records.commands[0].output
    assert judgement(bundle).sightings[0].excerpt == "warning: deprecated"


def test_copy_of_a_session_is_not_counted_twice(tmp_path):
    for name in ("a.jsonl", "a.jsonl.bak"):
        Agent().runs("deploy").save(tmp_path, name)
    assert status(tmp_path, found={"command": "deploy", "count": 1}) == "holds"


def test_earlier_attempt_proves_nothing(tmp_path):
    Agent().runs("ls").save(tmp_path)
    Agent(session="old").runs("deploy").save(tmp_path / "old")
    keys = {"earlier_attempts": {"name": "old", "why": "Red", "sources": "old"}}
    assert status(tmp_path, keys, found={"command": "deploy"}) == "failed"


def test_any_log_is_searched_line_by_line(tmp_path):
    (tmp_path / "gateway.log").write_bytes(b"\xef\xbb\xbfready\r\nprivate aside\r\nready\r\n")
    bundle = asserted(tmp_path, LOG, found={"source": "gateway.log", "text": "^ready$", "count": 2})
    assert [each.ref.line for each in judgement(bundle).sightings] == [1, 3]
    assert b"private aside" not in bundle.data


# Absence needs a witness


@pytest.mark.parametrize("selector", [{"command": "rm*"}, {"edit": "*"}, {"event": "*"}, {"source": "other.json"}])
def test_never_without_a_witness_is_unproven(tmp_path, selector):
    write_json(tmp_path / "probe.json", {"a": 1})
    verdict = api.check(asserted(tmp_path, PROBE, never=selector))
    assert (fired(verdict, "error"), verdict.outcome) == ({"assertion.unproven"}, "unknown")


def test_damage_spoils_absence_and_counts_but_not_presence(run):
    with (run / "session.jsonl").open("a") as stream:
        stream.write('{"type": "mess\n')
    assert status(run, never={"command": "rm*"}) == "unproven"
    assert status(run, found={"command": "pytest*", "count": 1}) == "unproven"
    assert status(run, tests={"passed": 4}) == "unproven"
    assert status(run, found={"command": "pytest*"}) == "holds"
    assert status(run, never={"event": "claim.created", "task": "T002"}) == "holds"


def test_missing_rows_spoil_absence(tmp_path):
    log = claim_log(tmp_path, ("T001", 0), ("T002", 1), ("T003", 2))
    log.write_text("".join(log.read_text().splitlines(keepends=True)[::2]))
    assert status(tmp_path, never={"event": "claim.created", "task": "T002"}) == "unproven"


def test_command_without_a_result_cannot_show_absence_in_it(tmp_path):
    Agent().calls("exec", {"command": "deploy"}).save(tmp_path)
    assert status(tmp_path, never={"command": "deploy", "exit": 1}) == "unproven"
    assert status(tmp_path, never={"command": "deploy", "text": "error"}) == "unproven"


def test_text_that_cannot_be_searched_cannot_show_absence(tmp_path):
    (tmp_path / "gateway.log").write_text("ERROR\n", encoding="utf-16")
    assert status(tmp_path, LOG, never={"source": "gateway.log", "text": "ERROR"}) == "unproven"
    assert status(tmp_path, LOG, never={"source": "gateway.log", "at": "$.error"}) == "unproven"


def test_task_that_the_log_never_names_is_pointed_out(run):
    assert "no event at all" in judgement(asserted(run, never={"event": "claim.created", "task": "T02"})).why


def test_bundle_without_the_facts_proves_nothing(run):
    stored = json.loads(asserted(run, never={"command": "rm*"}).data)
    del stored["evidence"]["resolutions"]
    assert judgement(Bundle.seal(stored["declarations"], stored["evidence"])).status == "unproven"


# Order

CLAIM, EDIT, TEST = {"event": "claim.created", "task": "T001"}, {"edit": "*.py"}, {"command": "pytest*"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([CLAIM, EDIT, TEST], "holds"),
        ([TEST, EDIT], "failed"),
        ([TEST, CLAIM], "failed"),
        ([TEST, TEST], "failed"),
        ([{"command": "cd src"}, TEST], "holds"),
        ([TEST, {"command": "cd src"}], "failed"),
        ([CLAIM, {"command": "deploy"}], "failed"),
        ([{"source": "events.jsonl"}, TEST], "unproven"),
    ],
    ids=str,
)
def test_order(run, steps, expected):
    assert status(run, order=steps) == expected


def test_order_within_a_session_ignores_its_clock(tmp_path):
    agent = Agent().runs("first")
    agent.now = START - timedelta(hours=1)
    agent.runs("second").save(tmp_path)
    assert status(tmp_path, order=[{"command": "first"}, {"command": "second"}]) == "holds"


def test_order_across_sources_allows_for_the_clock_tolerance(run):
    assert status(run, {"clock_tolerance": 10}, order=[TEST, CLAIM]) == "holds"


def test_order_takes_a_later_match_when_an_earlier_one_does_not_fit(tmp_path):
    Agent().runs("pytest").runs("sed -i s/1/2/ a.py && pytest").save(tmp_path)
    assert status(tmp_path, order=[EDIT, TEST]) == "holds"


def test_order_of_lines_in_a_log(tmp_path):
    write_lines(tmp_path / "gateway.log", ["loaded", "ready"])
    steps = [{"source": "gateway.log", "text": text} for text in ("loaded", "ready")]
    assert [status(tmp_path, LOG, order=each) for each in (steps, steps[::-1])] == ["holds", "failed"]


# Tests


@pytest.mark.parametrize(
    ("runs", "wanted", "expected"),
    [
        ([("pytest", "1 failed in 1.00s", 1), ("pytest", "4 passed in 1.00s")], {"passed": 4, "failed": 0}, "holds"),
        ([("pytest", "4 passed in 1.00s"), ("pytest", "1 failed in 1.00s", 1)], {"passed": 4}, "failed"),
        ([("pytest a", "4 passed in 1.00s"), ("pytest b", "1 failed in 1.00s", 1)], {"command": "* a"}, "holds"),
        ([("pytest || true", "1 failed, 4 passed in 1.00s")], {"passed": 4}, "failed"),
        ([("pytest", "1 failed, 4 passed in 1.00s", 1)], {"passed": 4, "failed": 1, "total": 5}, "holds"),
        ([("pytest --cov", "4 passed in 1.00s", 1)], {"passed": 4}, "failed"),
        ([("pytest | tail -1", "4 deselected in 0.02s")], {}, "failed"),
        ([("pytest --version", "pytest 9.0.0")], {}, "failed"),
        ([("go test ./...", "ok  \texample.test/a\t0.1s")], {"failed": 0}, "holds"),
        ([("go test ./...", "ok  \texample.test/a\t0.1s")], {"passed": 1}, "unproven"),
        ([("pytest > out.txt", "")], {}, "holds"),
        ([("pytest > out.txt; echo done", "done")], {}, "unproven"),
        ([("./frob", "fine")], {"command": "./frob"}, "unproven"),
    ],
    ids=str,
)
def test_tests(tmp_path, runs, wanted, expected):
    agent = Agent()
    for each in runs:
        agent.runs(*each)
    agent.save(tmp_path)
    assert status(tmp_path, tests=wanted) == expected


def test_junit_files_are_added_up(tmp_path):
    (tmp_path / "a.xml").write_text('<testsuite><testcase name="a"/><testcase name="b"/></testsuite>')
    (tmp_path / "b.xml").write_text('<testsuite><testcase name="c"><failure/></testcase></testsuite>')
    assert status(tmp_path, tests={"passed": 2, "failed": 1}) == "holds"
    assert status(tmp_path, tests={"source": "a.xml", "passed": 2}) == "holds"
    assert "has 1 failed, not 0 failed" in judgement(asserted(tmp_path, tests={})).why


def test_line_too_long_to_parse_is_still_searched(tmp_path):
    Agent().runs("true; " * 5000 + "deploy now").save(tmp_path)
    assert status(tmp_path, never={"command": "deploy*"}) == "failed"
