from tests.agents import PlainSink, limits, read, run_events
from tests.world import SESSION_ID, Agent, write_json, write_lines


def test_runs_version_and_platform_but_no_session(tmp_path):
    events = run_events() + run_events("run-2", timedOut=True)
    records = read(write_lines(tmp_path / "t.jsonl", events), sink=(sink := PlainSink()))
    assert [(each.id, each.status, each.ref.line, each.end_ref.line) for each in records.runs] == [
        ("run-1", "success", 1, 4),
        ("run-2", "timeout", 5, 8),
    ]
    run = records.runs[0]
    assert (run.session, run.key, run.agent) == (SESSION_ID, "agent:main:shop", "main")
    assert (run.ended_at - run.started_at).seconds == 30
    assert (records.versions[0].version, records.facts[0].value, records.sessions) == (
        "2026.9.6",
        "linux 6.8 (x64)",
        [],
    )
    assert "egret-gw-02" in sink.learnt[0]
    assert "Be brief" not in records.model_dump_json()


def test_run_that_starts_twice_keeps_its_first_start(tmp_path):
    started, *rest = run_events()
    (run,) = read(write_lines(tmp_path / "t.jsonl", [started, started | {"ts": rest[0]["ts"]}, *rest])).runs
    assert (run.ended_at - run.started_at).seconds == 30


def test_export_is_a_lossy_session_with_each_call_once(tmp_path):
    events = run_events()
    for row in Agent().runs("pytest", "[Malformed diagnostic JSON redacted]", 1).rows[1:]:
        event = events[0] | {"source": "transcript", "ts": row["timestamp"]}
        events.append(event | {"type": "any.message", "data": {"message": row["message"]}})
    events += [events[0] | {"source": origin, "type": "tool.call", "data": {}} for origin in ("runtime", "transcript")]
    records = read(write_lines(tmp_path / "events.jsonl", events))
    assert [(each.lossy, each.tool_calls, each.version) for each in records.sessions] == [(True, 1, "2026.9.6")]
    assert [(each.exit_code, each.output_partial) for each in records.commands] == [(1, True)]
    assert "lossy" in limits(records)
    assert "does not know" not in limits(records)


def test_unknown_event_and_newer_format_are_reported(tmp_path):
    text = limits(read(write_lines(tmp_path / "t.jsonl", [run_events()[0] | {"type": "dream", "schemaVersion": 2}])))
    assert "`dream`" in text
    assert "format 2 is newer" in text


def test_index_files_are_known(tmp_path):
    pointer = {"traceSchema": "openclaw-trajectory-pointer", "sessionId": SESSION_ID}
    for document in (pointer, {"agent:main:shop": {"sessionId": SESSION_ID}}):
        assert read(write_json(tmp_path / "index.json", document)).sources[0].kind == "OpenClaw session index"
