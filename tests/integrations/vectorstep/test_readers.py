import json
import random

import pytest

from reporter import api
from tests.pipeline_world import RUN_ID, gated, judged, pipeline, row, run, save, save_database, save_yaml, step
from tests.world import finding, fired, verdict_of, write_json

INERT = "name: p\ntrigger: {match: {}}\nsteps:\n- name: fix\n  executor: openclaw\n  grounding:\n    enforce: true\n"
TRACE = [
    {"type": "thinking", "content": "marker-thinking"},
    {"type": "tool_call", "name": "df", "input": {"path": "marker-input"}},
    {"type": "tool_call", "name": "rm", "input": {}},
    {"type": "tool_denied", "name": "rm", "reason": "read only"},
    {"type": "tool_result", "name": "df", "content": "marker-result", "is_error": True},
]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + INERT.replace("\n", "\r\n"),
        INERT.replace("\n", "\r"),
        INERT.replace("true", "On"),
        INERT.replace("  executor: openclaw", "  executor: gateway\n  executor: openclaw"),
        "name: p\nbase: &b {executor: openclaw, grounding: {enforce: true}}\nsteps:\n- {<<: *b, name: fix}\n",
    ],
    ids=["windows", "carriage-returns", "yaml-1.1-boolean", "last-key-wins", "merge-key"],
)
def test_yaml_as_vectorstep_reads_it(tmp_path, text):
    (tmp_path / "p.yaml").write_bytes(text.encode())
    assert fired(verdict_of(tmp_path)) == {"gate.inert"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ci.yml", "name: build\ntrigger: [main]\nsteps:\n- script: make\n"),
        ("dag.yaml", "name: nightly\nsteps:\n- name: fetch\n  executor: http\n"),
        ("runner.yaml", "name: worker\nexecutor: docker\n"),
        ("other.yaml", "title: Smoke run\nsources: [sessions/]\n"),
        ("README.md", f"An example:\n\n```yaml\n{INERT}```\n"),
    ],
)
def test_other_yaml_is_not_claimed(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    verdict = verdict_of(save(tmp_path, run()))
    assert (verdict.findings, [each.name for each in verdict.case.records.skipped]) == ([], [name])


def test_broken_yaml_is_refused_with_its_line(tmp_path):
    (tmp_path / "p.yaml").write_text(INERT + "  when: a: b\n")
    with pytest.raises(api.ReporterError, match="line 8"):
        api.collect(tmp_path / "p.yaml")


def test_api_pipeline_has_the_library_from_its_config_and_dropped_keys_from_its_yaml(tmp_path):
    def group(branch):
        return {"parallel": {"name": "both", "steps": [branch]}}

    written = pipeline({"use": "fix"}, group(step("a", grounding={"enforce": True})))
    config = pipeline(step("fix", "openclaw", grounding={"enforce": True}), group(step("a")))
    write_json(tmp_path / "api.json", {"config": config, "yaml": save_yaml(tmp_path / "p.yaml", written).read_text()})
    for verdict in (verdict_of(tmp_path / "api.json"), verdict_of(tmp_path)):
        assert [each.message.split("`")[1] for each in verdict.findings] == ["fix", "both/a"]


def test_trace_is_counted_and_no_payload_is_stored(tmp_path):
    grounding = judged(1.0, prompt="marker-judge", raw_output="marker-answer")
    traced = gated(row("look", agent_trace=TRACE, prompt="marker-prompt"), 0.9, grounding=grounding)
    bundle = api.collect(save_database(tmp_path / "runs.db", run(traced, raw_payload="marker-payload")))
    (read,) = bundle.evidence.records.pipeline_runs
    assert (read.tool_calls, read.steps[0].trace.errors, read.steps[0].trace.denied) == (2, 1, 1)
    assert b"marker-" not in bundle.data


@pytest.mark.parametrize(("trace", "tool_calls"), [(None, None), ([], 0)])
def test_absent_trace_is_not_zero(tmp_path, trace, tool_calls):
    database = save_database(tmp_path / "runs.db", run(row("look", agent_trace=trace)))
    assert verdict_of(database).counts.tool_calls == tool_calls


def test_choosing_a_run(tmp_path):
    other = run(row("look", own=0.0, status="failed"), id="77aa", pipeline_name="backup", status="failed")
    database = save_database(tmp_path / "runs.db", run(row("look")), other)
    chosen = [verdict_of(database, session=each).outcome for each in (RUN_ID, RUN_ID[:8], "backup")]
    assert chosen == ["pass", "pass", "fail"]
    for wanted, words in ((None, "holds 2 runs"), ("bakcup", "Did you mean `backup`")):
        with pytest.raises(api.ReporterError, match=words) as refusal:
            api.collect(database, session=wanted)
        assert RUN_ID in refusal.value.cure


def test_pending_approval_is_read_without_its_token(tmp_path):
    pending = [{"token": "marker-token", "run_id": RUN_ID, "step_name": "sign-off"}]
    bundle = api.collect(
        save_database(tmp_path / "r.db", run(row("look"), status="running"), pending_approvals=pending)
    )
    assert api.check(bundle).acceptance == "pending"
    assert b"marker-token" not in bundle.data


def test_newer_schema_and_unknown_events_are_reported(tmp_path):
    record = run(row("look", agent_trace=[{"type": "handoff"}]))
    database = save_database(tmp_path / "runs.db", record, alembic_version=[{"version_num": "0009_next"}])
    limits = " ".join(each.text for each in api.collect(database).evidence.records.limits)
    assert "`0009_next`" in limits
    assert "`handoff`" in limits


def test_damaged_row_is_not_taken_for_a_missing_one(tmp_path):
    record = run(row("look"), row("fix", 1, status="escalated", trust_report="{"), status="escalated")
    verdict = verdict_of(save_database(tmp_path / "runs.db", record))
    assert fired(verdict) == {"source.damaged"}
    assert finding(verdict, "source.damaged").refs[0].row == "step_index=1000"


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_any_value_in_any_place_gives_a_report(tmp_path):
    chance = random.Random(3)
    group = {"parallel": {"name": "both", "steps": [step("a", verifier={})]}}
    declared = pipeline(step("look", grounding={"enforce": True}), group)
    record = run(gated(row("look"), 0.9, grounding=judged(1.0), checks={"space": True}), row("both/a", 1, branch=0))
    for _ in range(40):
        parts = json.loads(json.dumps([record, declared]))
        node, key = chance.choice(list(places(chance.choice(parts))))
        node[key] = chance.choice([None, "", "x", -1, 10**400, float("nan"), [], [1], {}, True])
        assert api.render(api.collect(save(tmp_path, *parts))).startswith("# ")
