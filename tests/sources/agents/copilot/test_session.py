from datetime import timedelta

import pytest

from reporter import api
from reporter.collect.inputs.latest import find_latest
from reporter.sources.agents.copilot.hooks import HOOKS
from reporter.sources.agents.hooks import ShellEvent, TurnEnd
from tests.agents import endings, limits, read, said
from tests.sources.agents.copilot.events import Copilot, exited
from tests.world import PROJECT, SESSION_ID, START

SLOW = "half\n<command with shellId: 7 is still running after 30 seconds. Use read_bash.>"
USAGE = {"inputTokens": 100, "outputTokens": 10, "cacheReadTokens": 60, "cacheWriteTokens": 15}


def tokens(records):
    usages = [each.usage for each in records.sessions]
    return [each and (each.input_tokens, each.cache_read_tokens, each.output_tokens) for each in usages]


@pytest.mark.parametrize(("owner", "title"), [(SESSION_ID, "Sums"), ("another", None)])
def test_session_with_its_identity_and_steps(tmp_path, owner, title):
    (tmp_path / "workspace.yaml").write_text(f"id: {owner}\nname: Sums\n")
    events = Copilot(branch="sums").hears("Fix it.").runs("pytest", "2 passed").says("Done.")
    events.rows *= 2
    records = read(events.save(tmp_path))
    (session,), (command,) = records.sessions, records.commands
    assert (session.id, session.cwd, session.branch, session.title) == (SESSION_ID, PROJECT, "sums", title)
    assert (session.version, session.models, session.commit[:6]) == ("1.0.102", ["gpt-small"], "c0ffee")
    assert (command.text, command.output, command.ref.line, command.result_ref.line) == ("pytest", "2 passed", 3, 4)
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]
    assert ("workspace.yaml" in [each.name for each in records.sources]) == bool(title)


@pytest.mark.parametrize(
    ("text", "data", "ending"),
    [
        (exited("boom", 2), {}, ("exited", 2, True)),
        ("boom\n<exited with exit code 3>", {}, ("exited", 3, True)),
        (exited(exited("printed", 1)), {}, ("exited", 0, False)),
        ("reworded", {"shellExecution": {"exitCode": 4}}, ("exited", 4, True)),
        ("reworded", {"toolTelemetry": {"metrics": {"exit_code": 5}}}, ("exited", 5, True)),
        ("reworded", {}, ("unknown", None, False)),
        (exited("", 143), {}, ("interrupted", 143, True)),
        (SLOW, {}, ("running", None, False)),
        ("<command started in detached background with shellId: 4>", {}, ("running", None, False)),
        ("", {"error": {"message": "No.", "code": "denied"}}, ("refused", None, True)),
        ("", {"error": {"message": "The shell is gone.", "code": "failure"}}, ("unknown", None, False)),
    ],
)
def test_ending(tmp_path, text, data, ending):
    assert endings(read(Copilot().uses("bash", {"command": "pytest"}, text, **data).save(tmp_path))) == [ending]


@pytest.mark.parametrize(("code", "rules"), [(1, ["statement.contradicted"]), (0, [])])
def test_failure_marked_as_a_success_refutes_autopilots_summary(tmp_path, code, rules):
    events = Copilot().hears("Go.").runs("pytest", "", code).event("session.task_complete", summary="All tests pass.")
    assert [each.rule for each in api.check(api.collect(events.save(tmp_path))).errors] == rules


def notified(events):
    return events.event("system.notification", kind={"type": "shell_completed", "shellId": "7", "exitCode": 1})


def polled(events, shell="7"):
    return events.uses("read_bash", {"shellId": shell}, exited("half\nwhole", 1, shell))


def stopped(events):
    return events.uses("stop_bash", {"shellId": "7"}, "<command with id: 7 stopped>")


@pytest.mark.parametrize(
    ("news", "ending", "output"),
    [
        (polled, ("exited", 1, True), "half\nwhole"),
        (notified, ("exited", 1, True), "half"),
        (lambda events: stopped(polled(notified(events))), ("exited", 1, True), "half\nwhole"),
        (stopped, ("interrupted", None, False), "half"),
        (lambda events: polled(events, "8"), ("running", None, False), "half"),
    ],
)
def test_slow_command_is_followed_by_its_shell(tmp_path, news, ending, output):
    records = read(news(Copilot().uses("bash", {"command": "pytest"}, SLOW)).save(tmp_path))
    assert (endings(records), records.commands[0].output) == ([ending], output)


@pytest.mark.parametrize(
    ("look", "seen"),
    [
        (lambda events, log: events.runs(f"tail -1 {log}", "3 failed"), True),
        (lambda events, log: events.uses("view", {"path": log}, "90. 3 failed"), True),
        (lambda events, log: events.runs(f"python tally.py {log}", "3 failed"), False),
    ],
)
def test_long_output_counts_as_far_as_the_agent_looked_at_it(tmp_path, look, seen):
    log = "/tmp/1-copilot-tool-output-ab.txt"
    events = Copilot().runs("pytest", f"Output too large to read at once (90 KB). Saved to: {log}\n...", 1)
    run = next(each for each in read(look(events, log).save(tmp_path)).commands if each.text == "pytest")
    assert (run.output.endswith("\n3 failed"), run.output_partial, run.exit_code) == (seen, True, 1)


def test_edits_have_their_lines_and_failed_ones_are_none(tmp_path):
    events = Copilot().uses("edit", {"path": "a.py", "old_str": "a", "new_str": "b\nc"})
    events.uses("apply_patch", "*** Begin Patch\n*** Add File: b.py\n+b\n*** End Patch")
    events.uses("create", {"path": "c.py", "file_text": "c"}, error={"message": "It exists."}).uses(
        "view", {"path": "d"}
    )
    edits = read(events.save(tmp_path)).edits
    assert [(each.path, each.added, each.removed) for each in edits] == [("a.py", 2, 1), ("b.py", 1, 0)]


def test_sub_agent_is_a_session_of_its_own(tmp_path):
    events = Copilot().hears("Go.").as_agent("a1").event("subagent.started", agentName="explore").runs("ls")
    events.event("session.usage_record", usage=USAGE).says("Seen.", outputTokens=10).as_agent(None)
    records = read(events.event("session.shutdown", modelMetrics={"m": {"usage": USAGE}}).save(tmp_path))
    child = records.sessions[1]
    assert (child.parent, child.agent, records.commands[0].session) == (SESSION_ID, "explore", child.id)
    assert tokens(records) == [None, (25, 60, 10)]


def test_totals_at_shutdown_replace_what_came_before(tmp_path):
    events = Copilot().says("One.", outputTokens=4)
    records = read(events.save(tmp_path))
    assert (tokens(records), "input tokens" in limits(records)) == ([(None, None, 4)], True)
    for _ in range(2):
        events.event("session.shutdown", modelMetrics={"m": {"usage": USAGE}})
    records = read(events.says("Two.", outputTokens=5).save(tmp_path))
    assert (tokens(records), records.limits) == ([(25, 60, 15)], [])


def test_what_the_user_did_not_type_is_no_prompt(tmp_path):
    events = Copilot().event("hook.end", output={"decision": "block", "reason": "Mend it."}).hears("Mend it.")
    events.hears("A skill's text.", source="skill-pdf").hears("Go on.", isAutopilotContinuation=True).hears("Mend it.")
    events.event("tool.user_requested", toolCallId="u", toolName="local_shell", arguments={"command": "ls"})
    events.event("tool.execution_complete", toolCallId="u", success=True, result={"content": exited("a")})
    records = read(events.save(tmp_path))
    assert said(records) == [("hook", "Mend it."), ("user", "Mend it.")]
    assert [(each.by, each.exit_code) for each in records.commands] == [("user", 0)]


def test_only_a_new_kind_of_event_is_mentioned(tmp_path):
    events = Copilot().event("permission.requested").event("session.info").event("abort", reason="user_initiated")
    records = read(events.event("session.hologram").save(tmp_path))
    assert limits(records).split("`")[1::2] == ["session.hologram"]
    assert [each.text for each in records.incidents] == ["The user interrupted the agent."]


def test_latest_is_this_projects(tmp_path):
    home, project, later = tmp_path / "home", tmp_path / "shop", START + timedelta(hours=1)
    project.mkdir()
    main = Copilot(cwd=project).runs("pytest").says("Done.").store(home)
    Copilot("other", tmp_path / "other", later).runs("pytest").says("Done.").store(home)
    Copilot("opened", project, later).store(home)
    assert find_latest(project, home, {}).inputs == [main]
    assert find_latest(project, tmp_path / "none", {"COPILOT_HOME": str(home / ".copilot")}).inputs == [main]


def test_hook_payloads():
    base = {"sessionId": "s", "cwd": "/w"}
    asked = base | {"toolName": "bash", "toolArgs": '{"command": "pytest"}'}
    assert HOOKS.event(asked) == ShellEvent("before", "s", "/w", "pytest")
    slow = HOOKS.event(asked | {"toolResult": {"textResultForLlm": SLOW}})
    assert (slow.moment, slow.background) == ("after", True)
    ended = base | {"stopReason": "end_turn", "transcriptPath": "t", "stop_hook_active": False}
    assert HOOKS.event(ended) == TurnEnd("s", "/w", "t", continued=False)
    assert HOOKS.event(ended | {"agentId": "a1"}) is None
