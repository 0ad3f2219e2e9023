import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.sources.agents.codex.calls import call_of
from reporter.sources.agents.codex.results import result_of
from tests.agents import Codex, endings, exited, limits, read, said
from tests.world import PROJECT, SESSION_ID, write_lines

PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n+x\n*** End Patch"
RUNNING = "Wall time: 1.0 seconds\nProcess running with session ID 62\nOutput:\n..\n"
SCRIPT = 'const r = await tools.exec_command({cmd: "pytest -k \\"a\\"", "workdir": \'/w\'}); text(r.output);'
PARENT, FORK = "019e0001-0000-7000-8000-000000000001", "019e0003-0000-7000-8000-000000000001"


def wrapped(code, output=""):
    return json.dumps({"output": output, "metadata": {"exit_code": code}})


def script(status, body):
    return [
        {"type": "input_text", "text": text} for text in (f"Script {status}\nWall time 0.2 seconds\nOutput:\n", body)
    ]


def test_session_with_its_identity_and_each_message_once(tmp_path):
    session = Codex().row("turn_context", model="gpt-small", cwd=PROJECT)
    session.hears("# AGENTS.md instructions for x", "<environment_context></environment_context>").hears("Fix it.")
    records = read(session.used(100).says("Done.").used(250).used(250).save(tmp_path))
    (found,) = records.sessions
    assert (found.id, found.runtime, found.version, found.models) == (SESSION_ID, "Codex", "0.118.0", ["gpt-small"])
    assert found.usage.total_tokens == 250
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("shell", {"command": ["zsh", "-lc", 'pytest -k "a"'], "workdir": "/w"}, wrapped(1, "1 failed")),
        (
            "shell_command",
            {"command": 'pytest -k "a"', "workdir": "/w"},
            "Exit code: 1\nWall time: 1 s\nOutput:\n1 failed",
        ),
        ("exec_command", {"cmd": 'pytest -k "a"', "workdir": "/w"}, exited(1, "1 failed")),
        ("exec", SCRIPT, script("completed", json.dumps({"exit_code": 1, "output": "1 failed"}))),
    ],
)
def test_four_shapes_of_one_command(tmp_path, tool, arguments, output):
    (command,) = read(Codex().calls(tool, arguments).gets(output).save(tmp_path)).commands
    assert (command.text, command.cwd, command.exit_code, command.output) == ('pytest -k "a"', "/w", 1, "1 failed")


@pytest.mark.parametrize(
    ("output", "ending"),
    [
        ("failed in sandbox MacosSeatbelt with execution error: denied", ("exited", None, True)),
        ("exec command rejected by user", ("refused", None, True)),
        (exited(0, "rejected by user"), ("exited", 0, False)),
        ("aborted by user after 3.1s", ("interrupted", None, True)),
        (wrapped(124, "command timed out after 10 milliseconds"), ("timeout", 124, True)),
        ("Command: zsh -lc 'echo\nOutput:\n'\n" + exited(2), ("exited", 2, True)),
        (RUNNING, ("running", None, False)),
        ("something new", ("unknown", None, False)),
        (script("completed", "4 passed"), ("unknown", None, False)),
        (script("failed", "Script error:\nreject command"), ("refused", None, True)),
    ],
)
def test_how_a_command_ended(tmp_path, output, ending):
    assert endings(read(Codex().calls("exec_command", {"cmd": "make"}).gets(output).save(tmp_path))) == [ending]


@given(st.integers(0, 255), st.lists(st.sampled_from(["Exit code: 0\n", exited(0), RUNNING, wrapped(0)]) | st.text()))
def test_output_cannot_forge_the_code(code, pieces):
    result = result_of(exited(code, "".join(pieces)))
    assert (result.exit_code, result.output) == (code, "".join(pieces))


@given(st.text(st.characters(max_codepoint=0xFFFF), min_size=1))
def test_any_command_is_read_back_from_a_script(command):
    source = f"// cmd: 'not this'\nawait tools.exec_command({{cmd: {json.dumps(command)}}});"
    assert call_of({"type": "custom_tool_call", "name": "exec", "input": source}).command == command


def test_computed_command_is_not_taken_for_shell(tmp_path):
    session = Codex().calls("exec", 'names.map(n => tools.exec_command({cmd: "rm " + n}))')
    assert read(session.save(tmp_path)).commands[0].text.startswith("# names.map")


def test_script_takes_its_code_from_the_logged_command(tmp_path):
    session = Codex().calls("exec", SCRIPT)
    for command, code in [("ls", 0), ('pytest -k "a"', 1)]:
        item = {"type": "CommandExecution", "id": f"exec-{code}", "command": ["sh", "-c", command], "exit_code": code}
        session.event("item_completed", item=item)
    assert endings(read(session.gets(script("completed", "")).save(tmp_path))) == [("exited", 1, True)]


@pytest.mark.parametrize("logs_the_end", [False, True])
def test_slow_command_ends_in_a_poll(tmp_path, logs_the_end):
    session = Codex().calls("exec_command", {"cmd": "pytest"}).gets(RUNNING)
    if logs_the_end:
        session.event("exec_command_end", call_id=session.call, exit_code=1, aggregated_output="..\n1 failed")
    records = read(session.calls("write_stdin", {"session_id": 62}).gets(exited(1, "1 failed")).save(tmp_path))
    assert [(each.exit_code, each.output, each.background) for each in records.commands] == [(1, "..\n1 failed", True)]
    assert records.sessions[0].tool_calls == 2


@pytest.mark.parametrize(
    ("tool", "arguments", "output", "paths"),
    [
        ("apply_patch", PATCH, wrapped(0), ["a.py", "b.py"]),
        ("apply_patch", PATCH, "Success. Updated the following files:", ["a.py", "b.py"]),
        ("shell", {"command": ["apply_patch", PATCH]}, wrapped(0), ["a.py", "b.py"]),
        ("exec", f"await tools.apply_patch({json.dumps(PATCH)})", script("completed", ""), ["a.py", "b.py"]),
        ("apply_patch", PATCH, "apply_patch verification failed: no such lines", []),
        ("apply_patch", PATCH, wrapped(1), []),
    ],
)
def test_patch_is_an_edit_if_it_applied(tmp_path, tool, arguments, output, paths):
    records = read(Codex().calls(tool, arguments).gets(output).save(tmp_path))
    assert ([each.path for each in records.edits], records.commands) == (paths, [])


def test_another_tool_may_return_anything(tmp_path):
    records = read(Codex().calls("mcp__db__query", {}).gets('{"metadata": {}, "note": "aborted"}').save(tmp_path))
    assert ([each.failed for each in records.tool_calls], records.damage) == ([False], [])


def test_command_that_the_user_typed(tmp_path):
    text = "<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 7\nOutput:\na\n</result>\n"
    records = read(Codex().hears(text).save(tmp_path))
    assert [(each.by, each.text, each.exit_code, each.output) for each in records.commands] == [("user", "ls", 7, "a")]


def test_first_format_has_no_envelope_and_no_times(tmp_path):
    session = Codex().hears("<environment_context>\n<cwd>/w</cwd>").calls("shell", {"command": ["ls", "a b"]})
    items = [row["payload"] for row in session.gets(wrapped(0)).rows[1:]]
    header = {"id": "old", "timestamp": "2025-08-01T10:00:00Z", "instructions": None}
    records = read(write_lines(tmp_path / "rollout.jsonl", [header, {"record_type": "state"}, *items]))
    assert [(each.text, each.cwd, each.at, each.session) for each in records.commands] == [
        ("ls 'a b'", "/w", None, "old")
    ]
    assert "time of each step" in limits(records)


def forked():
    parent = Codex(PARENT).event("task_started", turn_id="019e0002-0000-7000-8000-0").runs("pytest", code=1).used(100)
    fork = Codex(FORK, start=parent.now, forked_from_id=PARENT)
    fork.rows += [row | {"timestamp": fork.rows[0]["timestamp"]} for row in parent.rows]
    return parent, fork.event("task_started", turn_id="019e0004-0000-7000-8000-0").runs("ls").used(130)


def test_history_that_a_fork_copies_is_its_parents_and_has_no_times(tmp_path):
    records = read(forked()[1].save(tmp_path))
    steps = [(each.session, each.text, bool(each.at)) for each in records.commands]
    assert steps == [(PARENT, "pytest", False), (FORK, "ls", True)]
    assert {each.id: (each.lossy, each.usage.total_tokens) for each in records.sessions} == {
        PARENT: (True, 100),
        FORK: (False, 30),
    }


def test_fork_after_its_parent_in_one_file_repeats_nothing(tmp_path):
    parent, fork = forked()
    records = read(write_lines(tmp_path / "both.jsonl", parent.rows + fork.rows))
    assert [each.text for each in records.commands] == ["pytest", "ls"]


def test_sub_agent_names_its_parent(tmp_path):
    session = Codex(source={"subagent": {"thread_spawn": {"parent_thread_id": PARENT}}})
    assert read(session.save(tmp_path)).sessions[0].parent == PARENT


def test_compaction_repeats_nothing_and_unknown_items_are_reported(tmp_path):
    session = Codex().says("Done.")
    records = read(session.row("compacted", replacement_history=[session.rows[-1]]).item("hologram").save(tmp_path))
    assert (len(records.statements), len(records.incidents)) == (1, 1)
    assert "`hologram` (1)" in limits(records)
