import json

import pytest
import zstandard

from tests.agents import as_lines, endings, limits, read, said
from tests.world import SESSION_ID, Agent, write_lines


def backgrounded():
    started = {"status": "running", "sessionId": "tide-pool", "tail": "..."}
    return Agent().calls("exec", {"command": "pytest"}).gets("exec", "Command still running.", started)


def asks(agent, action, text, failed=False, **details):
    return agent.calls("process", {"action": action, "sessionId": "tide-pool"}).gets("process", text, details, failed)


@pytest.mark.parametrize(
    ("details", "failed", "ending"),
    [
        ({"status": "completed", "exitCode": 2}, False, ("exited", 2, True)),
        ({"status": "completed", "exitCode": 0}, False, ("exited", 0, False)),
        ({"status": "failed", "exitCode": None, "timedOut": True}, True, ("timeout", None, True)),
        ({"status": "approval-pending"}, False, ("refused", None, False)),
        ({"openclawSyntheticMissingToolResult": True}, False, ("unanswered", None, False)),
    ],
)
def test_how_a_command_ended(tmp_path, details, failed, ending):
    agent = Agent().calls("exec", {"command": "make"}).gets("exec", "text", details, failed)
    assert endings(read(agent.save(tmp_path))) == [ending]


def test_pi_gives_the_code_at_the_end_of_a_failure(tmp_path):
    agent = Agent().calls("bash", {"command": "make"}).gets("bash", "no\n\nCommand exited with code 2", failed=True)
    records = read(
        agent.calls("bash", {"command": "cat log"}).gets("bash", "Command exited with code 2").save(tmp_path)
    )
    assert (records.sessions[0].runtime, endings(records)) == ("pi", [("exited", 2, True), ("exited", 0, False)])


def test_poll_that_is_marked_as_an_error_still_ends_the_command(tmp_path):
    ended = {"status": "failed", "sessionId": "tide-pool", "exitCode": 1, "aggregated": "..F\n1 failed"}
    agent = asks(asks(backgrounded(), "poll", "1 failed", True, **ended), "log", "..F", status="failed", exitCode=1)
    (command,) = read(agent.save(tmp_path)).commands
    assert (command.exit_code, command.output, command.result_ref.line) == (1, "..F\n1 failed", 6)


@pytest.mark.parametrize(
    ("action", "status", "state"),
    [("kill", "completed", "interrupted"), ("poll", "failed", "running"), ("write", "running", "running")],
)
def test_reply_of_the_process_tool_is_not_the_commands_output(tmp_path, action, status, state):
    (command,) = read(asks(backgrounded(), action, "About the session.", status=status).save(tmp_path)).commands
    assert (command.state, command.output) == (state, "...")


def test_reused_id_goes_to_the_later_call(tmp_path):
    agent = Agent().calls("exec", {"command": "a"}, "c").calls("exec", {"command": "b"}, "c")
    records = read(agent.gets("exec", "", {"exitCode": 1}, call="c").save(tmp_path))
    assert {each.text: each.state for each in records.commands} == {"a": "unanswered", "b": "exited"}


def test_failed_and_aborted_turns_are_incidents(tmp_path):
    agent = Agent().replies({"type": "text", "text": "placeholder"}, stopReason="error", errorMessage="401")
    records = read(agent.replies(stopReason="aborted", errorMessage="timed out").save(tmp_path))
    assert [each.text for each in records.incidents] == [
        "The model call failed: 401",
        "The turn was aborted: timed out",
    ]
    assert [speaker for speaker, _ in said(records)] == ["user"]


def test_odd_details_and_an_endless_path_are_no_damage(tmp_path):
    records = read(Agent().calls("read", {"path": "x" * 10_000}).gets("read", "", ["a list"]).save(tmp_path))
    assert ([each.target for each in records.tool_calls], records.damage) == ([None], [])


@pytest.mark.parametrize("cold", [False, True])
def test_compressed_archive(tmp_path, cold):
    rows = Agent().runs("pytest", "4 passed").rows
    if cold:
        events = [{"kind": "event", "row": {"event_json": json.dumps(row)}} for row in rows]
        rows = [{"kind": "header", "sessionId": SESSION_ID, "generation": "g"}, *events, {"kind": "identity"}]
    (path := tmp_path / "old.jsonl.zst").write_bytes(zstandard.compress(as_lines(rows)))
    assert [(each.session, each.output) for each in read(path).commands] == [(SESSION_ID, "4 passed")]


def test_newer_format_and_unknown_entries_are_reported(tmp_path):
    agent = Agent().entry("hologram").entry("label")
    agent.rows[0]["version"] = 9
    text = limits(read(agent.save(tmp_path)))
    assert "format 9 is newer" in text
    assert "`hologram`" in text


@pytest.mark.parametrize(("notes", "program"), [([], "pi"), (["model-snapshot"], "OpenClaw")])
def test_a_session_that_used_no_shell_is_named_for_its_program(tmp_path, notes, program):
    rows = [{"type": "session", "version": 3, "id": "s", "cwd": "/shop"}, {"type": "model_change", "modelId": "m"}]
    rows += [{"type": "custom", "customType": note} for note in notes]
    records = read(write_lines(tmp_path / "s.jsonl", rows))
    assert (records.sessions[0].runtime, records.sources[0].kind) == (program, f"{program} session")
