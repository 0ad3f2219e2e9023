import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from reporter import api
from reporter.collect.inputs.latest import find_latest
from reporter.sources.agents.hooks import ShellEvent, TurnEnd
from reporter.sources.agents.opencode.hooks import HOOKS
from tests.agents import endings, limits, read, said
from tests.sources.agents.opencode.sessions import OpenCode
from tests.world import PROJECT, START

in_both_forms = pytest.mark.parametrize("save", [OpenCode.export, OpenCode.save])


def remarked(remark):
    return f"half\n\n<shell_metadata>\n{remark}\n</shell_metadata>"


@in_both_forms
def test_session_with_its_identity_and_steps(tmp_path, save):
    work = OpenCode().hears("Fix it.").uses("bash", {"command": "pytest", "workdir": "a"}, "2 passed", exit=0)
    records = read(save(work.says("Done."), tmp_path))
    (session,), (command,) = records.sessions, records.commands
    assert (session.id, session.cwd, session.title, session.version) == ("ses_main", PROJECT, "Sums", "1.19.5")
    assert (command.text, command.output, command.cwd, command.call) == ("pytest", "2 passed", f"{PROJECT}/a", "call_1")
    assert said(records) == [("user", "Fix it."), ("agent", "Done.")]
    assert (records.limits, records.damage) == ([], [])


@pytest.mark.parametrize(
    ("result", "ending", "output"),
    [
        ({"output": "boom", "exit": 2}, ("exited", 2, True), "boom"),
        ({"output": "(no output)", "exit": 0}, ("exited", 0, False), ""),
        ({"output": remarked("ended after exceeding timeout 5 ms."), "exit": None}, ("timeout", None, False), "half"),
        ({"output": remarked("User aborted the command"), "exit": None}, ("interrupted", None, False), "half"),
        ({"output": "exceeding timeout", "exit": 0}, ("exited", 0, False), "exceeding timeout"),
        ({"output": "typed"}, ("unknown", None, False), "typed"),
        ({"output": "...output truncated...\n\nFull output saved to: /a\n\nz", "exit": 1}, ("exited", 1, True), "z"),
        ({"error": "Tool execution aborted", "interrupted": True}, ("interrupted", None, False), ""),
        ({"error": "No permission."}, ("refused", None, True), "No permission."),
    ],
)
def test_ending(tmp_path, result, ending, output):
    records = read(OpenCode().uses("bash", {"command": "pytest"}, **result).export(tmp_path))
    assert (endings(records), records.commands[0].output) == ([ending], output)


def test_edits_have_their_lines_and_failed_ones_are_none(tmp_path):
    work = OpenCode().uses("write", {"filePath": "a.py", "content": "a\nb\n"}, exists=False)
    work.uses("edit", {"filePath": "b.py", "oldString": "a", "newString": "b"}, diff="@@ -1 +1 @@\n-a\n-a\n+b\n+b\n")
    work.uses("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: c.py\n+c\n*** End Patch"})
    edits = read(work.uses("edit", {"filePath": "d.py"}, error="No match.").export(tmp_path)).edits
    assert [(each.path, each.added, each.removed) for each in edits] == [("a.py", 2, 0), ("b.py", 2, 2), ("c.py", 1, 0)]


@pytest.mark.parametrize(("output", "total"), [(10, 110), (7, 110), (10, None)])
def test_reasoning_counts_once_inside_or_beside_the_output(tmp_path, output, total):
    tokens = {"input": 40, "output": output, "reasoning": 3, "cache": {"read": 60, "write": 0}, "total": total}
    usage = read(OpenCode().says("Done.", tokens=tokens, cost=0.5).export(tmp_path)).sessions[0].usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens, usage.cost_usd) == (40, 60, 10, 0.5)


def test_what_nobody_said_is_no_statement(tmp_path):
    work = OpenCode().hears("A file's text.", synthetic=True).hears("Mend it.", metadata={"hook": "reporter"})
    work.says("So far all tests pass.", summary=True).message("assistant", error={"name": "MessageAbortedError"})
    work.hears("The following tool was executed by the user", synthetic=True).uses("bash", {"command": "ls"})
    records = read(work.hears("Go.").runs("ls").export(tmp_path))
    assert said(records) == [("hook", "Mend it."), ("user", "Go.")]
    assert [each.by for each in records.commands] == ["user", "agent"]
    assert [each.text for each in records.incidents] == ["The user interrupted the agent."]


@in_both_forms
def test_undo_takes_back_words_and_edits(tmp_path, save):
    work = OpenCode(revert={"messageID": "msg_ses_main_001"}).hears("One.").hears("Two.")
    records = api.collect(save(work.uses("edit", {"filePath": "a.py"}).says("Done."), tmp_path)).evidence.records
    assert (said(records), records.edits) == ([("user", "One.")], [])


@pytest.mark.parametrize(("title", "inherited"), [("Sums (fork #1)", True), ("Sums", False)])
def test_forks_copied_messages_are_history(tmp_path, title, inherited):
    work = OpenCode(title=title).says("Old.")
    work.info["time"]["created"] = work.tick()
    assert [each.inherited for each in read(work.says("New.").export(tmp_path)).statements] == [inherited, False]


def test_sub_agents_run_lies_between_its_parents_steps(tmp_path):
    main = OpenCode().hears("Go.").runs("pytest", "1 failed", 1).uses("edit", {"filePath": "a.py"}).uses("task", {})
    OpenCode("ses_child", start=START + timedelta(seconds=5), parentID="ses_main").runs("pytest", "1 passed").save(
        tmp_path
    )
    main.now += 9000
    verdict = api.check(api.collect(main.says("All tests pass.").save(tmp_path)))
    assert (verdict.outcome, verdict.findings) == ("pass", [])
    assert "leaves out its sub-agents" in limits(read(main.export(tmp_path)))


def test_one_session_of_a_database_is_read(tmp_path):
    OpenCode("ses_other", title="Private").says("Private.").save(tmp_path)
    path = OpenCode().says("Ours.").save(tmp_path)
    with pytest.raises(api.ReporterError, match="holds 2 sessions") as refusal:
        read(path)
    assert "Private" not in str(refusal.value)
    before = read(path, "ses_main")
    OpenCode("ses_third").says("Later.").save(tmp_path)
    assert (said(before), before.sources) == ([("agent", "Ours.")], read(path, "ses_main").sources)


def test_only_the_tables_of_sessions_are_queried(tmp_path, monkeypatch):
    path, touched, connect = OpenCode(cwd=tmp_path).runs("pytest").store(tmp_path / "home"), set(), sqlite3.connect

    def watched(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_authorizer(lambda act, table, *_: (act == sqlite3.SQLITE_READ and touched.add(table)) or 0)
        return database

    monkeypatch.setattr(sqlite3, "connect", watched)
    read(path, find_latest(tmp_path, tmp_path / "home", {}).session)
    assert touched - {"sqlite_master", "pragma_table_info", "json_each"} == {"session", "message", "part"}


def test_damaged_row_is_reported_and_the_rest_is_read(tmp_path):
    path = OpenCode().runs("pytest").says("Done.").save(tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE part SET data = '{' WHERE data LIKE '%pytest%'")
    records = read(path)
    assert ([each.ref.row for each in records.damage], said(records)) == (
        ["part/prt_ses_main_000_1"],
        [("agent", "Done.")],
    )


@pytest.mark.parametrize(
    ("place", "environ"),
    [
        (".local/share/opencode/opencode.db", {}),
        (".local/share/opencode/opencode-dev.db", {}),
        (".local/share/opencode/mine.sqlite", {"OPENCODE_DB": "mine.sqlite"}),
        ("data/opencode/opencode.db", {"XDG_DATA_HOME": "~/data"}),
    ],
)
def test_latest_is_this_projects(tmp_path, place, environ):
    path, project, later = tmp_path / "home" / place, tmp_path / "shop", START + timedelta(hours=1)
    project.mkdir()
    for session in (
        OpenCode(cwd=project).runs("pytest"),
        OpenCode("ses_child", project, later, parentID="ses_main").runs("pytest"),
        OpenCode("ses_other", tmp_path / "other", later).runs("pytest"),
        OpenCode("ses_opened", project, later),
    ):
        session.save(path.parent, path.name)
    latest = find_latest(project, tmp_path / "home", environ)
    assert (latest.inputs, latest.session) == ([path], "ses_main")


def test_plugins_payloads():
    base = {"sessionID": "s", "directory": "/w"}
    ran = {"event": "after", "callID": "c", "args": {"command": "pytest", "workdir": "a"}, "output": "ok"}
    assert HOOKS.event(base | ran) == ShellEvent("after", "s", "/w/a", "pytest", "c", output="ok")
    idle = {"event": "idle", "closing": "Done."}
    assert HOOKS.event(base | idle) == TurnEnd("s", "/w", None, "Done.", continued=False)
