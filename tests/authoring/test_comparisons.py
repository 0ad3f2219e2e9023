"""`contains`, `at_least`, `at_most` and `within`."""

import pytest

from tests.manifests import asserted, claim_log, judgement, refusal, status, write_manifest
from tests.world import Agent

OUTPUT = '{"n": 412, "s": "1,200", "yes": true, "o": {"a": 1, "b": {"c": [1, 2]}}, "l": [{"id": 1, "x": 2}, "t"]}'


@pytest.mark.parametrize(
    ("asked", "holds"),
    [
        ({"at": "$.o", "contains": {"b": {"c": [2]}}}, True),
        ({"at": "$.o", "contains": {"a": True}}, False),
        ({"at": "$.o", "contains": {"z": None}}, False),
        ({"at": "$.o", "contains": {"b": {"c": []}}}, False),
        ({"at": "$.l", "contains": ["t", {"id": 1}]}, True),
        ({"at": "$.l", "contains": "t"}, True),
        ({"at": "$.l", "contains": {"id": 2}}, False),
        ({"at": "$.n", "at_least": 412, "at_most": 412}, True),
        ({"at": "$.n", "at_most": 411.9}, False),
        ({"at": "$.n", "at_most": 0}, False),
        ({"at": "$.s", "at_least": 1000}, True),
        ({"at": "$.yes", "at_least": 0}, False),
        ({"text": r'"n": (\d+)', "at_least": 400}, True),
        ({"text": r'"n": (\d+)', "at_least": 500}, False),
    ],
    ids=str,
)
def test_subsets_and_bounds(tmp_path, asked, holds):
    Agent().runs("bench", OUTPUT).save(tmp_path)
    assert status(tmp_path, found={"command": "bench", **asked}) == ("holds" if holds else "failed")


def test_a_miss_shows_what_was_asked_and_what_is_there(tmp_path):
    Agent().runs("bench", OUTPUT).save(tmp_path)
    why = judgement(asserted(tmp_path, found={"command": "bench", "at": "$.o", "contains": {"a": 8}})).why
    assert 'containing `{"a": 8}`; `bench` has `"o": {"a": 1}`' in why


def steps(*tasks):
    return [{"event": "claim.created", "task": each} for each in tasks]


@pytest.mark.parametrize(
    ("within", "ruled"), [("30s", "holds"), (30, "holds"), ("0.5 Min", "holds"), ("29999ms", "failed")]
)
def test_each_step_comes_in_time(tmp_path, within, ruled):
    claim_log(tmp_path, ("A", 0), ("B", 30), ("C", 55))
    assert status(tmp_path, order=steps("A", "B", "C"), within=within) == ruled


def test_a_later_start_may_be_the_one_in_time(tmp_path):
    claim_log(tmp_path, ("A", 0), ("B", 50), ("A", 100), ("B", 105))
    assert status(tmp_path, order=steps("A", "B"), within=10) == "holds"
    assert "began 50 s after" in judgement(asserted(tmp_path, order=steps("A", "B"), within=2)).why


def test_lines_without_times_prove_no_pace(tmp_path):
    (tmp_path / "a.log").write_text("up\ndown\n")
    order = [{"source": "a.log", "text": each} for each in ("up", "down")]
    assert status(tmp_path, {"sources": {"path": "a.log", "kind": "text"}}, order=order, within=5) == "unproven"


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("found: {command: a}, within: 5s", "goes only with `order`"),
        ("order: [{command: a}, {command: b}], within: soon", "is not a length of time"),
        ("found: {command: a, at_most: 5}", "no number to hold it against"),
        ("found: {command: a, at: $.n, at_least: 5, at_most: 4}", "Swap them"),
        ("found: {command: a, at: $.n, at_least: true}", "must be a number"),
        ("found: {command: a, at: $.n, contains: {}}", "empty `contains`"),
    ],
)
def test_a_comparison_that_cannot_work_is_refused(tmp_path, method, message):
    refused = refusal(write_manifest(tmp_path, f"assertions:\n  - {{says: So, {method}}}\n"))
    assert "line 2" in refused
    assert message in refused
