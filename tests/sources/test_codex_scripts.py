import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.sources.agents.codex.javascript import read_script
from tests.agents import Codex, endings, limits, read

LOOP = 'for (const f of files) text(await tools.exec_command({cmd: "pytest " + f}));'
PYTEST = 'text(await tools.exec_command({cmd: "pytest"}));'
PATCH = json.dumps("*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch")
CHANGE = {"/w/a.py": {"type": "update", "unified_diff": "@@ -1 +1,2 @@\n-x = 1\n+x = 2\n+y = 3\n", "move_path": None}}


class Scripting(Codex):
    def __init__(self, history_mode="paginated"):
        super().__init__(history_mode=history_mode)

    def begins(self, source):
        return self.calls("exec", source)

    def logs(self, command, code=0, seconds=0, **fields):
        item = {"type": "CommandExecution", "id": f"exec-{len(self.rows)}", "command": ["/bin/sh", "-c", command]}
        started = int((self.now - timedelta(seconds=seconds)).timestamp() * 1000)
        return self.event("item_completed", item=item | {"exit_code": code} | fields, started_at_ms=started)

    def changes(self, status="completed"):
        item = {"type": "FileChange", "id": f"exec-{len(self.rows)}", "changes": CHANGE, "status": status}
        return self.event("item_completed", item=item)

    def ends(self, *printed, status="completed"):
        texts = [each if isinstance(each, str) else json.dumps(each) for each in printed]
        return self.gets(f"Script {status}\nWall time 0.2 seconds\nOutput:\n" + "\n".join(texts))


def test_each_logged_command_is_one_whatever_the_script_says(tmp_path):
    session = Scripting().begins(LOOP).logs("pytest a", 1, cwd="file:///w/my%20shop").logs("pytest b").ends("1 passed")
    records = read(session.save(tmp_path))
    found = [(each.text, each.exit_code, each.call) for each in records.commands]
    assert found == [("pytest a", 1, "exec-2"), ("pytest b", 0, "exec-3")]
    assert (records.commands[0].cwd, records.sessions[0].tool_calls, limits(records)) == ("/w/my shop", 1, "")


def test_what_was_not_logged_did_not_happen(tmp_path):
    session = Scripting().begins(f"{PYTEST} await tools.apply_patch({PATCH})").ends({"exit_code": 0, "output": ""})
    records = read(session.save(tmp_path))
    assert (records.commands, records.edits) == ([], [])


@pytest.mark.parametrize(("status", "edits"), [("completed", [("/w/a.py", 2, 1)]), ("failed", []), ("declined", [])])
def test_logged_patch_is_the_edit(tmp_path, status, edits):
    session = Scripting().begins(f"await tools.apply_patch({PATCH})").changes(status).ends()
    assert [(each.path, each.added, each.removed) for each in read(session.save(tmp_path)).edits] == edits


@pytest.mark.parametrize(("seconds", "began_first"), [(0, False), (2, True)])
def test_command_takes_its_place_from_its_start_not_its_end(tmp_path, seconds, began_first):
    records = read(Scripting().begins(LOOP).changes().logs("pytest", seconds=seconds).ends().save(tmp_path))
    (command,), (edit,) = records.commands, records.edits
    assert (command.step < edit.step, command.end_step > edit.step) == (began_first, True)


def test_script_that_yields_is_not_guessed_at_while_it_runs(tmp_path):
    session = Scripting().begins(PYTEST).ends(status="running with cell ID 7")
    assert endings(read(session.save(tmp_path))) == [("running", None, False)]
    session.calls("wait", {"cell_id": "7"}).logs("pytest", 1).ends()
    assert endings(read(session.save(tmp_path))) == [("exited", 1, True)]


def test_command_that_outlives_its_script_ends_with_its_event(tmp_path):
    session = Scripting().begins(PYTEST).ends({"session_id": 62, "output": ".."})
    assert endings(read(session.save(tmp_path))) == [("running", None, False)]
    assert endings(read(session.logs("pytest", 1, process_id="62").save(tmp_path))) == [("exited", 1, True)]


def test_interrupted_script_leaves_its_command_to_the_event_that_follows(tmp_path):
    session = Scripting().begins(PYTEST).gets("aborted by user after 1.2s").logs("pytest", -1)
    assert endings(read(session.save(tmp_path))) == [("interrupted", -1, True)]


def test_users_own_command_and_a_repeated_event_add_nothing(tmp_path):
    session = Scripting().begins(LOOP).logs("pytest", id="e").logs("pytest", id="e").logs("ls", source="user_shell")
    assert len(read(session.ends().save(tmp_path)).commands) == 1


@pytest.mark.parametrize(
    "source",
    [
        LOOP,
        f"if (ready) {PYTEST}",
        'ready && await tools.exec_command({cmd: "pytest"})',
        'await Promise.all(folders.map(workdir => tools.exec_command({cmd: "pytest", workdir})))',
        "await tools.exec_command({cmd: `pytest ${file}`})",
        f"{PYTEST} await tools.exec_command({{cmd: other}})",
    ],
)
def test_without_events_an_unsure_script_is_no_shell_and_has_no_code(tmp_path, source):
    records = read(Scripting("legacy").begins(source).ends({"exit_code": 0, "output": "ok"}).save(tmp_path))
    assert [(each.text, each.state, each.exit_code) for each in records.commands] == [(f"# {source}", "unknown", None)]
    assert "logged no events" in limits(records)


@pytest.mark.parametrize(
    ("codes", "found"), [((1, 0), [("pytest", 1), ("ls", 0)]), ((0,), [("pytest\nls", None)])], ids=["all", "one"]
)
def test_without_events_a_code_goes_to_its_own_command_or_to_none(tmp_path, codes, found):
    session = Scripting("legacy").begins(f'{PYTEST} text(await tools.exec_command({{cmd: "ls"}}));')
    records = read(session.ends(*({"exit_code": code, "output": ""} for code in codes)).save(tmp_path))
    assert [(each.text, each.exit_code) for each in records.commands] == found
    assert records.sessions[0].tool_calls == 1


def test_without_events_a_wait_or_a_poll_brings_the_end(tmp_path):
    session = Scripting("legacy").begins(PYTEST).ends(status="running with cell ID 7")
    session.calls("wait", {"cell_id": "7"}).ends({"session_id": 62, "output": ".."})
    session.begins("text(await tools.write_stdin({session_id: 62}))").ends({"exit_code": 1, "output": "F"})
    assert [(each.output, each.exit_code) for each in read(session.save(tmp_path)).commands] == [("..F", 1)]


POLL = "const r = await tools.write_stdin({session_id: 62}); "


@pytest.mark.parametrize(
    ("script", "printed", "ending"),
    [
        ("text(r.output); if (r.session_id) text(`SESSION=${r.session_id}`)", ["F"], ("unknown", None)),
        ("text(r.output); if (r.session_id) text(`SESSION=${r.session_id}`)", ["F", "SESSION=62"], ("running", None)),
        ("text(r.output)", ["F"], ("running", None)),
        (
            "const {output, ...rest} = r; text(rest); text(output)",
            [{"chunk_id": "a", "exit_code": 1}, "F"],
            ("exited", 1),
        ),
        ("text(r)", ["Total output lines: 1\n", {"exit_code": 1, "output": "F"}], ("exited", 1)),
    ],
)
def test_a_process_is_followed_however_the_script_prints_it(tmp_path, script, printed, ending):
    session = Scripting("legacy").begins(PYTEST).ends("..", "SESSION_ID=62").begins(POLL + script).ends(*printed)
    (command,) = read(session.save(tmp_path)).commands
    assert (command.output, command.state, command.exit_code) == ("..F", *ending)


def test_without_events_a_patch_under_a_condition_is_no_edit(tmp_path):
    session = Scripting("legacy").begins(f"if (x) await tools.apply_patch({PATCH})").ends()
    assert read(session.save(tmp_path)).edits == []


@given(st.text(st.characters(max_codepoint=0xFFFF), min_size=1))
def test_any_command_is_read_back_from_a_script(command):
    source = f"// cmd: 'not this'\nawait tools.exec_command({{cmd: {json.dumps(command)}}});"
    assert read_script(source).commands == [command]
