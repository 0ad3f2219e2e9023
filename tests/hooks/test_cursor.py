"""The whole route, with the payloads of Cursor's documentation."""

import json
import os
import threading

import pytest

from reporter.git.run_notes import recordings
from reporter.git.run_notes.health import last_fired, troubles
from reporter.git.run_notes.notes import read_notes
from reporter.git.run_notes.worktree import worktree_at
from reporter.sources.agents.cursor.hooks import folder_of
from reporter.workflows.hook.answer import answer
from tests.agents import limits, read
from tests.hooks.claude_at_work import FAILED, PASSED
from tests.sources.agents.cursor.payloads import Payloads


class CursorAtWork(Payloads):
    """It calls Claude Code's hooks too, as Cursor does."""

    def fires(self, event, **fields):
        payload = json.dumps(super().fires(event, **fields).rows[-1]).encode()
        assert answer("claude", payload) is None
        self.reply = answer("cursor", payload)
        assert event == "stop" or self.reply is None
        return self

    def writes(self, repo, text):
        repo.write({"src/cart.py": f"{text}\n"})
        return self.edits("src/cart.py", new=text)

    def stops(self, loops=0, status="completed"):
        return (self.fires("stop", status=status, loop_count=loops).reply or {}).get("followup_message")


@pytest.fixture
def chat(cli, repo, remote):
    done = cli("enable", "--agent", "cursor", "--agent", "claude")
    assert "were not run against Cursor" in done.out
    repo.commit().git("push", "-q")
    return CursorAtWork(repo.branch().root).hears("Mend the blasted total.").writes(repo, "total = 1")


def recording(repo):
    (file,) = (repo.root / ".git/reporter/sessions/cursor").iterdir()
    return file


def test_from_a_false_claim_to_a_green_check(cli, chat, repo, remote, tmp_path, monkeypatch):
    reason = chat.runs("pytest", FAILED, 1).says("All tests pass.").stops()
    assert "statement.contradicted" in reason
    chat.hears(reason).writes(repo, "total = 2").runs("pytest", f"private words\n{PASSED}")
    assert chat.says("I was wrong, and have mended it. All tests pass.").stops(1) is None

    status = cli("status").out
    assert ("Cursor session 7c1e5a90" in status, "outcome pass" in status, "Trouble" in status) == (True, True, False)
    latest = cli("report", "--latest", "-o", tmp_path / "latest")
    assert (latest.code, "Took Cursor session" in latest.out + latest.err) == (0, True)
    repo.commit().git("push", "-q", "origin", "feature")

    repo.git("clone", "-q", "--no-local", "-b", "feature", remote, tmp_path / "ci")
    monkeypatch.chdir(tmp_path / "ci")
    cli("fetch")
    checked = cli("check", "--against", "origin/main", "--require-pass", "--format", "json")
    assert (checked.code, [each["findings"] for each in json.loads(checked.out)["bundles"]]) == (0, [[]])
    assert [each["counts"]["commands"] for each in json.loads(checked.out)["bundles"]] == [2]
    (ref,) = repo.git("--git-dir", remote, "for-each-ref", "--format=%(refname)", "refs/reporter").split()
    shared = repo.git("--git-dir", remote, "show", f"{ref}:bundle.json")
    assert [word for word in ("blasted", "private words", "ada@") if word in shared] == []


@pytest.mark.parametrize("is_heard", [True, False])
def test_it_is_sent_back_once_a_turn(chat, is_heard):
    reason = chat.runs("pytest", FAILED, 1).says("All tests pass.").stops()
    if is_heard:
        chat.hears(reason)
    assert [chat.says("All tests pass.").stops(loops) for loops in (1, 2)] == [None, None]
    assert chat.hears("Look again.").says("All tests pass.").stops(2)


def test_a_turn_that_was_aborted_or_said_nothing_is_not_sent_back(chat):
    assert chat.runs("pytest", FAILED, 1).says("All tests pass.").stops(status="aborted") is None
    assert chat.hears("Look again.").stops() is None


def test_the_closing_message_may_come_after_the_stop(chat, repo):
    late = threading.Timer(0.05, CursorAtWork(repo.root).says, ["All tests pass."])
    chat.runs("pytest", FAILED, 1)
    late.start()
    assert chat.stops()
    late.join()


def test_claude_codes_hooks_take_no_part(chat, repo):
    chat.runs("pytest", PASSED)
    worktree = worktree_at(repo.root)
    assert (last_fired(worktree, "claude"), troubles(worktree)) == (None, [])
    assert [(note.agent, bool(note.before and note.after)) for note in read_notes(repo.root)] == [("cursor", True)]


def test_the_recording_is_private_and_bounded(chat, repo, monkeypatch):
    assert (recording(repo).stat().st_mode & 0o77, "ada@" in recording(repo).read_text()) == (0, False)
    monkeypatch.setattr(recordings, "MAX_TEXT", 400)
    monkeypatch.setattr(recordings, "MAX_SESSION_BYTES", 8000)
    for _ in range(10):
        chat.runs("pytest", "noise\n" * 1000 + PASSED)
    records = read(recording(repo))
    assert recording(repo).stat().st_size <= 8000
    assert "earlier part was dropped" in limits(records)
    assert (records.commands[-1].output_partial, records.commands[-1].output.endswith(PASSED)) == (True, True)
    monkeypatch.setattr(recordings, "MAX_SESSIONS", 1)
    os.utime(recording(repo), (0, 0))
    CursorAtWork(repo.root, "../other").hears("Go.")
    assert recording(repo).name == "___other.jsonl"


def test_a_workspace_on_windows_and_claude_codes_hook_with_no_payload(cli, repo):
    assert folder_of({"workspace_roots": ["/c:/work/shop"]}) == "c:/work/shop"
    assert folder_of({"workspace_roots": ["/c/work"]}) == "/c/work"
    cli("enable", "--agent", "claude")
    assert answer("claude", b"") is None
    assert not troubles(worktree_at(repo.root))


def test_nothing_is_recorded_where_reporter_is_not_enabled(repo):
    CursorAtWork(repo.root).hears("Go.").runs("pytest", PASSED)
    assert not (repo.root / ".git/reporter").exists()


def test_the_users_own_hooks_stay(cli, repo):
    own = '{\n  "version": 1,\n  // Ours.\n  "hooks": {\n    "stop": [{ "command": "./audit.sh" }]\n  }\n}\n'
    file = repo.write({".cursor/hooks.json": own}).root / ".cursor/hooks.json"
    assert "Changed .cursor/hooks.json" in cli("enable").out
    theirs, ours = json.loads(file.read_text().replace("// Ours.", ""))["hooks"]["stop"]
    assert theirs == {"command": "./audit.sh"}
    assert "reporter hook cursor" in ours["command"]
    cli("disable")
    assert file.read_text() == own
