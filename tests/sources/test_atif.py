import json

import pytest

from tests.agents import endings, exited, limits, read, said
from tests.world import write_json


def step(*calls, results=(), **fields):
    listed = [
        {"tool_call_id": f"c{n}", "function_name": name, "arguments": given} for n, (name, given) in enumerate(calls)
    ]
    return {"source": "agent", "message": "", "tool_calls": listed, "observation": {"results": list(results)}} | fields


def trajectory(*steps, **fields):
    agent = {"name": "Terminus", "version": "2.0", "model_name": "small"}
    return {"schema_version": "ATIF-v1.7", "session_id": "s1", "agent": agent, "steps": list(steps)} | fields


@pytest.fixture
def reading(tmp_path):
    return lambda *steps, **fields: read(write_json(tmp_path / "trajectory.json", trajectory(*steps, **fields)))


def test_session_without_its_system_prompt_or_copied_steps(reading):
    records = reading(
        {"source": "system", "message": "You are an agent."},
        step(("bash", {"command": "ls"}), message="Old.", is_copied_context=True),
        {"source": "user", "message": [{"type": "text", "text": "Fix it."}, {"type": "image"}]},
        step(message="Done.", metrics={"prompt_tokens": 7, "cost_usd": 0.5}),
    )
    (session,) = records.sessions
    assert (session.id, session.version, session.models, session.tool_calls) == ("s1", "2.0", ["small"], 0)
    assert (session.usage.input_tokens, session.usage.output_tokens, session.usage.cost_usd) == (7, None, 0.5)
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]
    assert records.statements[-1].ref.pointer == "/steps/3"


@pytest.mark.parametrize(
    ("call", "result", "ending"),
    [
        (("bash_command", {"keystrokes": "make\n"}), {"content": "$ make\nError 2"}, ("unknown", None, False)),
        (("bash_command", {"command": "make"}), {"content": "<returncode>2</returncode>"}, ("exited", 2, True)),
        (
            ("execute_bash", {"command": "make"}),
            {"content": "[Command finished with exit code 0]"},
            ("exited", 0, False),
        ),
        (
            ("execute_bash", {"command": "make"}),
            {"content": "[Command finished with exit code -1]"},
            ("unknown", None, False),
        ),
        (("Bash", {"command": "make"}), {"content": "Exit code 2\n"}, ("exited", 2, True)),
        (
            ("Bash", {"command": "make"}),
            {"content": "x", "extra": {"tool_result_is_error": True}},
            ("exited", None, True),
        ),
        (("Bash", {"command": "make"}), {"content": "x"}, ("unknown", None, False)),
        (("exec_command", {"cmd": "make"}), {"content": exited(2)}, ("exited", 2, True)),
    ],
)
def test_ending_is_known_only_from_a_marker(reading, call, result, ending):
    records = reading(step(call, results=[result]))
    assert (records.commands[0].text, endings(records)) == ("make", [ending])


def test_one_screen_for_two_commands_is_kept_once(reading):
    calls = [("bash_command", {"keystrokes": text}) for text in ("cd a\n", "pytest\n")]
    records = reading(step(*calls, results=[{"content": "1 failed"}]))
    assert [(each.state, each.output) for each in records.commands] == [("unknown", ""), ("unknown", "1 failed")]


def test_results_are_joined_by_id(reading):
    calls = [("bash", {"command": text}) for text in ("a", "b")]
    records = reading(step(*calls, results=[{"source_call_id": "c1", "content": "of b"}]))
    assert {each.text: each.output or each.state for each in records.commands} == {"a": "unanswered", "b": "of b"}


def test_editor_changes_a_file_unless_it_views_or_fails(reading):
    steps = [
        step(("str_replace_editor", {"command": command, "path": path}), results=[{"content": text}])
        for command, path, text in [("create", "a", "ok"), ("view", "b", "ok"), ("insert", "c", "ERROR: no")]
    ]
    assert [each.path for each in reading(*steps).edits] == ["a"]


def test_commands_inside_a_reply_are_not_counted_and_that_is_said(reading):
    records = reading(step(message=json.dumps({"analysis": "Ready.", "commands": [{"keystrokes": "ls"}]})))
    assert (said(records), records.commands) == ([("agent", "Ready.")], [])
    assert "not counted" in limits(records)


def test_embedded_sub_agent_has_an_id_of_its_own(reading):
    parent, child = reading(step(), subagent_trajectories=[trajectory(step(message="Hi."))]).sessions
    assert (child.id != parent.id, child.parent, child.ref.pointer) == (True, "s1", "/subagent_trajectories/0")


def test_damaged_step_and_newer_version_are_reported(reading):
    records = reading(7, step(message="Done."), schema_version="ATIF-v2.0")
    assert ([each.ref.pointer for each in records.damage], len(records.statements)) == (["/steps/0"], 1)
    assert "ATIF-v2.0 is newer" in limits(records)
    assert "newer" not in limits(reading(step()))
