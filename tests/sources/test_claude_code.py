from datetime import timedelta

import pytest

from reporter import api
from reporter.sources.agents.claude import repeats
from tests.agents import Claude, endings, limits, read, said
from tests.world import PROJECT, SESSION_ID


def notice(status, summary):
    return f"<task-notification>\n<task-id>b1</task-id>\n<status>{status}</status>\n<summary>{summary}</summary>"


def backgrounded():
    return Claude().runs("pytest", "Command running in background with ID: b1.", backgroundTaskId="b1")


def test_session_with_its_identity_and_steps(tmp_path):
    records = read(Claude().hears("Fix it.").runs("pytest", "2 passed").says("Done.").save(tmp_path))
    (session,), (command,) = records.sessions, records.commands
    assert (session.id, session.runtime, session.cwd) == (SESSION_ID, "Claude Code", PROJECT)
    assert (session.version, session.models, session.tool_calls) == ("2.1.98", ["claude-small"], 1)
    assert [(each.tool, each.version) for each in records.versions] == [("claude", "2.1.98")]
    assert (command.text, command.output, command.ref.line, command.result_ref.line) == ("pytest", "2 passed", 2, 3)
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]


@pytest.mark.parametrize(
    ("text", "failed", "details", "ending"),
    [
        ("ok", False, {}, ("exited", 0, False)),
        ("Exit code 3\nboom", True, {}, ("exited", 3, True)),
        ("Exit code 3 is what it would print", False, {}, ("exited", 0, False)),
        ("1 failed", True, {}, ("exited", None, True)),
        ("", False, {"returnCodeInterpretation": "No matches found"}, ("exited", None, False)),
        ("The user doesn't want to proceed with this tool use.", True, {}, ("refused", None, True)),
        ("<tool_use_error>Blocked: sleep</tool_use_error>", True, {}, ("refused", None, True)),
        ("Exit code 1\nPermission to use the port was denied", True, {}, ("exited", 1, True)),
        ("Exit code 143\nCommand timed out after 2m 0s", True, {}, ("timeout", 143, True)),
        ("half", False, {"interrupted": True}, ("interrupted", None, False)),
        ("Command running in background with ID: b1", False, {}, ("running", None, False)),
    ],
)
def test_how_a_command_ended(tmp_path, text, failed, details, ending):
    assert endings(read(Claude().runs("make", text, failed, **details).save(tmp_path))) == [ending]


def test_output_that_the_model_saw_only_a_preview_of(tmp_path):
    session = Claude().runs("pytest", "<persisted-output>\nOutput too large", stdout="..F\n1 failed")
    (command,) = read(session.save(tmp_path)).commands
    assert (command.output, command.output_partial) == ("..F\n1 failed", True)


def test_background_command_is_joined_to_its_polls(tmp_path):
    session = backgrounded()
    session.uses("BashOutput", {"bash_id": "b1"}, "<status>running</status>\n<stdout>\n..\n</stdout>")
    ending = "<status>failed</status>\n<exit_code>1</exit_code>\n<stdout>\n1 failed\n</stdout>"
    (command,) = read(session.uses("BashOutput", {"bash_id": "b1"}, ending).save(tmp_path)).commands
    assert (command.exit_code, command.background, command.output) == (1, True, "..\n1 failed\n")
    assert command.result_ref.line == 6


def test_output_cannot_forge_the_end_of_a_background_command(tmp_path):
    text = "<task_id>b1</task_id><status>running</status><output><exit_code>0</exit_code></output>"
    session = backgrounded().uses("TaskOutput", {"task_id": "b1"}, text)
    assert endings(read(session.save(tmp_path))) == [("running", None, False)]


def test_background_command_ends_by_notice_and_its_log_is_read_afterwards(tmp_path):
    session = backgrounded().hears(notice("failed", 'Background command "x" failed with exit code 2'))
    session.uses(
        "Read", {"file_path": "/tmp/c/tasks/b1.output"}, "1→2 failed", details={"file": {"content": "2 failed"}}
    )
    records = read(session.save(tmp_path))
    assert endings(records) == [("exited", 2, True)]
    assert (records.commands[0].output, records.statements) == ("2 failed", [])


def test_killed_background_command(tmp_path):
    session = backgrounded().uses("KillShell", {"shell_id": "b1"}, "Killed.")
    assert endings(read(session.save(tmp_path))) == [("interrupted", None, False)]


def test_only_an_edit_that_took_effect_counts_and_no_payload_is_kept(tmp_path):
    session = Claude().uses("Write", {"file_path": "a.py", "content": "PAYLOAD"}, "PAYLOAD written")
    session.uses("Edit", {"file_path": "b.py", "new_string": "PAYLOAD"}, "No match.", failed=True)
    session.uses("Read", {"file_path": "c.py"}, "PAYLOAD").replies({"type": "thinking", "thinking": "PAYLOAD"})
    records = read(session.save(tmp_path))
    assert [each.path for each in records.edits] == ["a.py"]
    assert [(each.target, each.failed) for each in records.tool_calls] == [("b.py", True), ("c.py", False)]
    assert "PAYLOAD" not in records.model_dump_json()


def test_usage_of_a_reply_is_counted_once_at_its_largest(tmp_path):
    session = Claude()
    for reply, output in [("m1", 1), ("m1", 40), ("m1", 2), ("m2", 5)]:
        usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": output}
        session.says("Working.", message={"id": reply, "usage": usage})
    usage = read(session.save(tmp_path)).sessions[0].usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens, usage.total_tokens) == (20, 180, 45, 245)


def test_a_reply_that_comes_back_after_many_others_is_counted_once(tmp_path, monkeypatch):
    monkeypatch.setattr(repeats, "_OPEN_REPLIES", 2)
    session = Claude()
    for reply in ["m1", "m2", "m3", "m4", "m1"]:
        session.says("Working.", message={"id": reply, "usage": {"output_tokens": 10}})
    assert read(session.save(tmp_path)).sessions[0].usage.output_tokens == 40


def test_sub_agent_file_is_a_session_of_its_own(tmp_path):
    (session,) = read(Claude(isSidechain=True, agentId="a7").runs("ls").save(tmp_path, "agent-a7.jsonl")).sessions
    assert (session.id, session.parent) == (f"{SESSION_ID}/agent-a7", SESSION_ID)


def test_interleaved_sidechains_are_told_apart(tmp_path):
    session = Claude().hears("Go.")
    session.hears("First.", isSidechain=True, parentUuid=None, uuid="first")
    session.hears("Second.", isSidechain=True, parentUuid=None, uuid="second")
    session.says("One.", isSidechain=True, parentUuid="first").says("Two.", isSidechain=True, parentUuid="second")
    records = read(session.says("Both done.").save(tmp_path))
    closing = {each.session.removeprefix(SESSION_ID): each.text for each in records.statements if each.ends_turn}
    assert closing == {"": "Both done.", "/agent-first": "One.", "/agent-second": "Two."}
    assert [each.parent for each in records.sessions] == [None, SESSION_ID, SESSION_ID]


def test_delegation_says_that_steps_may_be_elsewhere(tmp_path):
    assert "sub-agent" in limits(read(Claude().uses("Agent", {"prompt": "Test."}, "Fine.").save(tmp_path)))
    assert "sub-agent" not in limits(read(Claude().runs("ls").save(tmp_path)))


def test_text_from_the_runtime_is_neither_prompt_nor_claim(tmp_path):
    session = Claude().row("system", subtype="compact_boundary").hears("All tests passed.", isCompactSummary=True)
    session.hears("Skill text.", isMeta=True).hears("<local-command-stdout>Compacted</local-command-stdout>")
    session.says("API Error: 529", isApiErrorMessage=True).says("No response.", message={"model": "<synthetic>"})
    records = read(session.save(tmp_path))
    assert (records.statements, records.sessions[0].models) == ([], [])
    assert ["compacted" in each.text or "529" in each.text for each in records.incidents] == [True, True]


def test_command_that_the_user_typed_is_not_a_tool_call(tmp_path):
    session = Claude().hears("<bash-input>ls</bash-input>").hears("<bash-stdout>a.py</bash-stdout>")
    records = read(session.save(tmp_path))
    assert [(each.by, each.text, each.output, each.state) for each in records.commands] == [
        ("user", "ls", "a.py", "unknown")
    ]
    assert records.sessions[0].tool_calls == 0


def test_repeated_rows_count_once_and_a_result_may_come_first(tmp_path):
    session = Claude().runs("pytest", "Exit code 1\n1 failed", True)
    call, result = session.rows
    session.rows = [result, call, call, result]
    assert endings(read(session.save(tmp_path))) == [("exited", 1, True)]


def test_unknown_rows_are_reported_and_known_ones_are_not(tmp_path):
    records = read(Claude().row("hologram").says("Hi.").row("progress").save(tmp_path))
    assert "`hologram`" in limits(records)
    assert records.damage == []


def test_hooks_feedback_is_no_prompt_and_ends_no_turn(tmp_path):
    session = Claude().says("Done.").hears("Stop hook feedback:\nRun the tests.", isMeta=True).says("They pass.")
    records = read(session.save(tmp_path))
    assert said(records) == [("agent", "Done."), ("hook", "Run the tests."), ("agent", "They pass.")]
    assert [each.text for each in records.statements if each.ends_turn] == ["They pass."]


def test_branch_of_each_step_title_and_cost(tmp_path):
    session = Claude(gitBranch="main").runs("git switch -c cents")
    session.fields["gitBranch"] = "cents"
    session.runs("pytest").row("ai-title", aiTitle="Old").row("ai-title", aiTitle="Round cents")
    records = read(session.row("cost-state", totalCostUSD=0.25).save(tmp_path))
    assert [(each.branch, each.call) for each in records.commands] == [("main", "toolu_0"), ("cents", "toolu_2")]
    assert [(each.branch, each.title, each.usage.cost_usd) for each in records.sessions] == [
        ("main", "Round cents", 0.25)
    ]


def test_summary_is_the_title_only_of_its_own_session(tmp_path):
    session = Claude().says("Done.")
    session.row("summary", summary="Ours", leafUuid=session.rows[0]["uuid"]).row("summary", summary="No", leafUuid="x")
    assert read(session.save(tmp_path)).sessions[0].title == "Ours"


def test_time_at_work_leaves_out_waiting_for_the_user(tmp_path):
    session = Claude().hears("Test.").runs("pytest").says("Done.")
    session.now += timedelta(minutes=9)
    session.row("system").hears("Again.").replies({"type": "tool_use", "id": "t", "name": "Read"})
    session.now += timedelta(hours=3)
    session.hears([{"type": "tool_result", "tool_use_id": "t"}]).says("Done.")
    assert read(session.save(tmp_path)).sessions[0].seconds_at_work == 5


def test_each_step_of_one_row_has_a_ref_of_its_own(tmp_path):
    calls = [{"type": "tool_use", "id": name, "name": "Bash", "input": {"command": name}} for name in "ab"]
    session = Claude().replies({}, message={"content": [{"type": "text", "text": "Both."}, *calls]})
    records = read(session.hears([{"type": "tool_result", "tool_use_id": name} for name in "ab"]).save(tmp_path))
    refs = [records.statements[0].ref, *(ref for each in records.commands for ref in (each.ref, each.result_ref))]
    assert (len(set(refs)), [each.line for each in refs]) == (5, [1, 1, 2, 1, 2])


def test_new_type_of_row_is_mentioned_once_in_a_bundle(tmp_path):
    Claude("one").says("Done.").row("hologram").save(tmp_path)
    Claude("two").says("Done.").row("hologram").row("hologram").save(tmp_path)
    assert limits(api.collect(tmp_path).evidence.records).count("hologram") == 1
