from datetime import timedelta

import pytest

from reporter import api
from reporter.collect.inputs.latest import find_latest
from reporter.sources.agents.gemini.hooks import HOOKS
from reporter.sources.agents.hooks import ShellEvent, TurnEnd
from tests.agents import endings, limits, read, said
from tests.sources.agents.gemini.chats import Gemini, shell_text
from tests.world import PROJECT, SESSION_ID, START

SHELL = "run_shell_command"
TOKENS = {"input": 100, "cached": 60, "output": 7, "thoughts": 3, "tool": 0}


def early(output, code, signal="(none)"):
    footer = f"Error: (none)\nExit Code: {code}\nSignal: {signal}\nBackground PIDs: (none)\nProcess Group PGID: 7"
    return f"Command: pytest\nDirectory: (root)\nOutput: {output}\n{footer}"


@pytest.mark.parametrize("save", [Gemini.save, Gemini.save_document])
def test_message_that_is_written_again_counts_once(tmp_path, save):
    chat = Gemini(summary="Sums").hears("Fix it.").uses(SHELL, {"command": "pytest"}, shell_text("ok"), tokens=TOKENS)
    records = read(save(chat.says("Done."), tmp_path))
    (session,), (command,) = records.sessions, records.commands
    assert (session.id, session.title, session.models, session.tool_calls) == (SESSION_ID, "Sums", ["gemini-small"], 1)
    usage = session.usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens, usage.total_tokens) == (40, 60, 10, 110)
    assert (command.text, command.output, command.exit_code) == ("pytest", "ok", 0)
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]
    assert (records.limits, records.clock_steps, records.damage) == ([], [], [])


@pytest.mark.parametrize(
    ("text", "status", "shown", "ending", "output"),
    [
        (shell_text("boom", 2), "success", "boom", ("exited", 2, True), "boom"),
        (shell_text("", 1), "success", None, ("exited", 1, True), ""),
        (shell_text("Exit Code: 1\nok"), "success", None, ("exited", 0, False), "Exit Code: 1\nok"),
        (shell_text("a\nExit Code: 1"), "success", "a\nExit Code: 1", ("exited", 0, False), "a\nExit Code: 1"),
        (shell_text("a\nExit Code: 1", 1), "success", "a\nExit Code: 1", ("exited", 1, True), "a\nExit Code: 1"),
        (shell_text("a", 1) + "\n\n<hook_context>b</hook_context>", "success", None, ("exited", 1, True), "a"),
        ("Output too large. Showing some.\n" + shell_text("a", 3), "success", None, ("exited", 3, True), "a"),
        (early("ok", 0, 0), "success", "ok", ("exited", 0, False), "ok"),
        (early("no", 4), "success", "no", ("exited", 4, True), "no"),
        (early("half", "(none)", "SIGTERM"), "success", None, ("interrupted", None, False), "half"),
        (shell_text("half\nSignal: 9"), "success", "half", ("interrupted", None, False), "half"),
        ("Command was automatically cancelled because it hung.", "success", None, ("timeout", None, False), ""),
        ("[Operation Cancelled] Reason: Operation cancelled", "cancelled", None, ("interrupted", None, False), ""),
        ("[Operation Cancelled] Reason: User denied it.", "cancelled", None, ("refused", None, True), None),
        ("Command injection detected: no.", "success", None, ("refused", None, True), None),
        ("Path not in workspace", "error", None, ("refused", None, True), None),
        ("A summary: it went well.", "success", "1 failed", ("unknown", None, False), "1 failed"),
    ],
)
def test_ending_is_read_from_the_end_of_the_text(tmp_path, text, status, shown, ending, output):
    records = read(Gemini().uses(SHELL, {"command": "pytest"}, text, status, shown).save(tmp_path))
    assert endings(records) == [ending]
    assert records.commands[0].output == (text if output is None else output)


@pytest.mark.parametrize(("code", "rules"), [(1, ["statement.contradicted"]), (0, [])])
def test_failure_marked_as_a_success_refutes_a_claim(tmp_path, code, rules):
    path = Gemini().hears("Go.").runs("pytest", "", code).says("All tests pass.").save(tmp_path)
    assert [each.rule for each in api.check(api.collect(path)).errors] == rules


@pytest.mark.parametrize(
    ("listed", "ending"),
    [
        ("EXITED: `pytest` (Exit Code: 1)", ("exited", 1, True)),
        ("EXITED: `pytest` (Signal: 15)", ("interrupted", None, False)),
        ("RUNNING: `pytest`", ("running", None, False)),
    ],
)
def test_background_command_is_followed(tmp_path, listed, ending):
    chat = Gemini().uses(SHELL, {"command": "pytest"}, "Command moved to background (PID: 41). Output hidden.")
    chat.uses("read_background_output", {"pid": 41}, "Full Log Output:\n1 failed")
    chat.uses("list_background_processes", {}, f"- [PID 40] EXITED: `ls` (Exit Code: 0)\n- [PID 41] {listed}")
    records = read(chat.save(tmp_path))
    assert (endings(records), records.commands[0].output) == ([ending], "1 failed")


def test_call_that_never_ends_is_unanswered(tmp_path):
    chat = Gemini().runs("pytest")
    del chat.rows[1:]
    assert endings(read(chat.save(tmp_path))) == [("unanswered", None, False)]


def test_edits_have_their_lines_and_failed_ones_are_none(tmp_path):
    chat = Gemini().uses(
        "write_file", {"file_path": "a.py", "content": "b\n"}, shown={"fileDiff": "@@ -1 +1 @@\n-a\n+b"}
    )
    chat.uses("replace", {"file_path": "b.py", "old_string": "a", "new_string": "b\nc"})
    records = read(chat.uses("replace", {"file_path": "c.py"}, "No match.", "error").save(tmp_path))
    assert [(each.path, each.added, each.removed) for each in records.edits] == [("a.py", 1, 1), ("b.py", 2, 1)]


def test_restated_history_loses_and_repeats_nothing(tmp_path):
    chat = Gemini().hears("Go.").runs("pytest", "1 failed", 1).says("It fails.")
    masked = Gemini().hears("Go.").runs("pytest", "masked").rows[2]
    summary = {"id": "s", "type": "user", "content": [{"text": "<state_snapshot>Tests pass.</state_snapshot>"}]}
    again = [{"id": kind, "type": kind, "content": [{"text": "Go."}]} for kind in ("user", "gemini")]
    chat.row({"$set": {"messages": [summary, masked, *again]}}).row({"$patch": {"removeIds": ["m1"]}})
    records = read(chat.save(tmp_path))
    assert (endings(records), said(records)) == ([("exited", 1, True)], [("user", "Go."), ("agent", "It fails.")])
    assert ([each.text for each in records.incidents], records.limits) == (
        ["The runtime compacted the conversation."],
        [],
    )


def test_rewind_takes_back_words_and_edits(tmp_path):
    chat = Gemini().hears("One.").hears("Two.").uses("replace", {"file_path": "a.py"}).says("All tests pass.")
    records = api.collect(chat.row({"$rewindTo": "m1"}).hears("Three.").save(tmp_path)).evidence.records
    assert (said(records), records.edits) == ([("user", "One."), ("user", "Three.")], [])


def test_what_the_user_did_not_type_is_no_prompt(tmp_path):
    chat = Gemini().hears("<session_context>\n- **Workspace Directories:**\n  - /w/shop\n</session_context>")
    chat.hears(HOOKS.send_back("Mend it.")["reason"]).message("warning", "Agent execution blocked: Lint.").hears(
        "Lint."
    )
    typed = "I ran the following shell command:\n```sh\npytest\n```\n\nThis produced the following result:\n```\n"
    chat.hears(f"{typed}Command exited with code 1.\n1 failed\n```").uses(SHELL, {"command": "ls", "dir_path": "./a"})
    records = read(chat.save(tmp_path))
    assert said(records) == [("hook", "Mend it."), ("hook", "Lint.")]
    ran = [(each.by, each.exit_code, each.cwd) for each in records.commands]
    assert ran == [("user", 1, "/w/shop"), ("agent", None, "/w/shop/a")]


@pytest.mark.parametrize(("file", "cwd"), [(f"{PROJECT}/src/a.py", PROJECT), ("/elsewhere/a.py", None)])
def test_documents_folder_is_the_one_with_its_hash(tmp_path, file, cwd):
    assert read(Gemini().uses("replace", {"file_path": file}).save_document(tmp_path)).sessions[0].cwd == cwd


def test_new_kind_of_row_is_mentioned(tmp_path):
    records = read(Gemini().row({"$hologram": 1}).message("mirage", "").save(tmp_path))
    assert all(kind in limits(records) for kind in ("`$hologram`", "`mirage`"))


def test_latest_is_this_projects_with_its_sub_agents(tmp_path):
    home, project, later = tmp_path / "home", tmp_path / "shop", START + timedelta(hours=1)
    project.mkdir()
    chat = Gemini(cwd=project).hears("Go.").runs("pytest")
    main = chat.store(home)
    chat.save_document(main.parent).rename(main.with_suffix(".json"))
    child = Gemini("child", project, kind="subagent").runs("ls").save(main.parent / SESSION_ID, "child.jsonl")
    Gemini("other", tmp_path / "other", later).runs("pytest").store(home, "other")
    Gemini("opened", project, later).store(home)
    assert find_latest(project, home, {}).inputs == [main, child]
    assert find_latest(project, tmp_path / "none", {"GEMINI_CLI_HOME": str(home)}).inputs == [main, child]
    session = read(child).sessions[0]
    assert (session.parent, session.cwd) == (SESSION_ID, str(project))


def test_hook_payloads():
    base = {"session_id": "s", "cwd": "/w", "transcript_path": "t"}
    ran = {"tool_name": SHELL, "tool_input": {"command": "pytest", "dir_path": "a"}, "hook_event_name": "BeforeTool"}
    assert HOOKS.event(base | ran) == ShellEvent("before", "s", "/w/a", "pytest", transcript="t")
    assert HOOKS.event(base | ran | {"tool_name": "replace"}) is None
    ended = {"hook_event_name": "AfterAgent", "prompt_response": "All pass.\nNo.", "stop_hook_active": True}
    assert HOOKS.event(base | ended) == TurnEnd("s", "/w", "t", closing=None, continued=True)
