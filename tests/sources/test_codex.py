import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter import api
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
        (exited(1, "..^C\r\n1 passed"), ("interrupted", 1, True)),
        (exited(1, "go test -run ^Cart failed"), ("exited", 1, True)),
        (exited(-1), ("interrupted", -1, True)),
        (exited(137), ("interrupted", 137, True)),
        (exited(139), ("exited", 139, True)),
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
    assert "`hologram`" in limits(records)


def test_ctrl_c_that_no_terminal_echoes_still_interrupts(tmp_path):
    session = Codex().calls("exec_command", {"cmd": "pytest"}).gets(RUNNING)
    session.calls("write_stdin", {"session_id": 62, "chars": "\x03"}).gets(exited(2, "1 passed"))
    assert endings(read(session.save(tmp_path))) == [("interrupted", 2, True)]


def test_hooks_feedback_is_no_prompt_and_ends_no_turn(tmp_path):
    session = Codex().hears("Fix it.").says("Done.").hears('<hook_prompt hook_run_id="stop:1">1 &lt; 2</hook_prompt>')
    records = read(session.says("Now it is.").save(tmp_path))
    assert said(records) == [("user", "Fix it."), ("agent", "Done."), ("hook", "1 < 2"), ("agent", "Now it is.")]
    assert [each.text for each in records.statements if each.ends_turn] == ["Now it is."]


def test_branch_commit_title_and_tokens_without_the_cache(tmp_path):
    session = Codex(git={"branch": "cents", "commit_hash": "1a2b"}).event("thread_name_updated", thread_name="Cents")
    total = {"input_tokens": 100, "cached_input_tokens": 70, "cache_write_input_tokens": 20, "output_tokens": 5}
    (found,) = read(session.event("token_count", info={"total_token_usage": total}).save(tmp_path)).sessions
    assert (found.branch, found.commit, found.title) == ("cents", "1a2b", "Cents")
    assert list(found.usage.model_dump().values()) == [10, 70, 20, 5, 105, None]


def pointing_fork(sessions, parent_day="01", base=PARENT):
    parent = Codex(PARENT).runs("pytest", code=1).says("It fails.")
    size, end = parent.save(sessions / "2026/07" / parent_day).stat().st_size, len(parent.rows)
    parent_file = parent.runs("rm -r later").save(sessions / "2026/07" / parent_day)
    pointer = {"thread_id": base, "end_ordinal_exclusive": end, "end_byte_offset": size}
    fork = Codex(FORK, start=parent.now, forked_from_id=PARENT, history_base=pointer).runs("ls")
    usage = {"total_token_usage": {"input_tokens": 130}, "last_token_usage": {"input_tokens": 30}}
    return parent_file, fork.event("token_count", info=usage).says("Done.").save(sessions / "2026/07/02")


@pytest.mark.parametrize("parent_day", ["01", "02"])
def test_fork_that_points_to_its_parent_has_its_history_up_to_the_fork(tmp_path, parent_day):
    parent, fork = pointing_fork(tmp_path / "sessions", parent_day)
    records = read(fork)
    assert [(each.session, each.text) for each in records.commands] == [(PARENT, "pytest"), (FORK, "ls")]
    assert [(each.text, each.inherited) for each in records.statements] == [("It fails.", True), ("Done.", False)]
    assert [each.name for each in records.sources] == [f"history/{parent.name}", fork.name]
    assert records.sessions[1].usage.total_tokens == 30


def test_parent_that_is_among_the_inputs_is_read_once_and_whole(tmp_path):
    pointing_fork(tmp_path)
    records = api.collect(tmp_path).evidence.records
    assert [each.text for each in records.commands] == ["pytest", "rm -r later", "ls"]
    assert len(records.sources) == 2


@pytest.mark.parametrize("base", ["*", "../01/x", FORK, PARENT.replace("1", "9")])
def test_history_that_is_not_found_is_mentioned(tmp_path, base):
    records = read(pointing_fork(tmp_path, base=base)[1])
    assert [each.text for each in records.commands] == ["ls"]
    assert "goes on from another" in limits(records)


def test_history_in_a_sub_agents_own_file_is_not_its_work(tmp_path):
    session = Codex(subagent_history_start_ordinal=3).runs("pytest").runs("ls")
    session.rows = [row | {"ordinal": index} for index, row in enumerate(session.rows)]
    assert [each.text for each in read(session.save(tmp_path)).commands] == ["ls"]


@pytest.mark.parametrize("header", [{}, {"parent_thread_id": PARENT}], ids=["fork", "sub-agent"])
@pytest.mark.parametrize(
    ("printed", "code", "rules"), [("2 passed", 0, []), ("2 failed", 1, ["statement.contradicted"])]
)
def test_forks_closing_message_is_held_against_its_history(tmp_path, header, printed, code, rules):
    parent = Codex(PARENT).runs("pytest", f"{printed} in 0.1s", code).says("All 9 tests pass.")
    parent.save(tmp_path)
    fork = Codex(FORK, start=parent.now, forked_from_id=PARENT, history_base={"thread_id": PARENT}, **header)
    verdict = api.check(api.collect(fork.hears("And now?").says("All tests pass.").save(tmp_path)))
    assert ([each.rule for each in verdict.findings], verdict.consistent) == (rules, not rules)
