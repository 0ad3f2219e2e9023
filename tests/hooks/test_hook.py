import json
import subprocess
import sys

import pytest

from reporter.git.run_notes.health import last_fired, troubles
from reporter.git.run_notes.notes import read_notes
from reporter.git.run_notes.worktree import worktree_at
from reporter.workflows.hook.answer import answer
from tests.git_world import Repo
from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork

CLAIM = "All tests pass."


@pytest.fixture
def agent(cli, repo):
    cli("enable", "--agent", "claude")
    yield ClaudeAtWork(repo.commit().branch()).writes("src/cart.py", "total = 1\n")
    assert not troubles(worktree_at(repo.root))


def stored(repo):
    return b"".join(each.read_bytes() for each in (repo.root / ".git/reporter").rglob("*") if each.is_file()).decode()


def test_a_run_is_noted_at_both_ends_and_nothing_that_it_said(agent, repo):
    agent.bash("ls tests").bash("pytest -k okapi", f"quokka\n{FAILED}", "echo made > report.xml").closes(CLAIM)
    (note,) = (note for note in read_notes(repo.root) if note.before)
    assert (list(note.before.files), list(note.after.files)) == (["src/cart.py"], ["report.xml", "src/cart.py"])
    assert not [word for word in ("okapi", "quokka", "Mend", CLAIM) if word in stored(repo)]


def test_a_run_in_powershell_is_noted_and_judged(agent, repo):
    agent.bash("Set-Location src; & pytest", FAILED, tool="PowerShell")
    assert [(bool(note.before), bool(note.after), note.background) for note in read_notes(repo.root)] == [
        (True, True, False)
    ]
    assert "statement.contradicted" in agent.closes(CLAIM)


@pytest.mark.parametrize(("tool", "notes"), [("powershell", 1), ("view", 0)])
def test_copilot_names_its_shell(cli, repo, tool, notes):
    cli("enable", "--agent", "copilot")
    payload = {"sessionId": "one", "cwd": str(repo.root), "toolName": tool, "toolArgs": '{"command": "npm test"}'}
    assert not answer("copilot", json.dumps(payload).encode())
    assert len(list(read_notes(repo.root))) == notes


def test_a_wrapper_is_known_by_its_output(agent, repo):
    agent.bash("./go.sh", "Done.").bash("cat old.log", PASSED).bash("./go.sh", PASSED)
    assert [(bool(each.before), bool(each.after)) for each in read_notes(repo.root)] == [(False, True)]


def test_a_run_in_another_worktree_and_one_in_another_repository(agent, repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "other")
    stranger = Repo(tmp_path / "stranger")
    agent.bash("cd ../other && pytest &").bash("cd ../stranger && pytest")
    assert [(each.worktree, each.background) for each in read_notes(repo.root)] == [(str(tmp_path / "other"), True)]
    assert not (stranger.root / ".git/reporter").exists()


def test_a_false_pass_is_sent_back_once_a_turn(agent):
    reason = agent.bash("pytest", FAILED).closes(CLAIM)
    assert "statement.contradicted" in reason
    assert "tell the user what really happened" in reason
    assert not agent.closes(CLAIM, stop_hook_active=True)
    assert not agent.closes(CLAIM, stop_hook_active=True)
    assert agent.hears("Are you sure?").closes(CLAIM)
    assert not agent.hears("Really?").closes("No: one test fails.")


def test_a_false_push_is_sent_back(agent):
    agent.bash("pytest", PASSED).bash("git push 2>&1 | tail -1", "error: failed to push some refs to 'origin'")
    assert "`git push` did not go through" in agent.closes("Pushed.")
    assert not agent.hears("Really?").closes("No, the push was rejected.")


def test_turns_are_counted_by_their_id_or_else_by_every_other_stop(agent):
    agent.bash("pytest", FAILED)
    assert [bool(agent.closes(CLAIM, prompt_id=turn)) for turn in "aaab"] == [True, False, False, True]
    assert [bool(agent.closes(CLAIM, stop_hook_active=None)) for _ in range(3)] == [False, True, False]


def test_it_can_be_turned_off(agent, repo):
    repo.write({"reporter.yaml": "hook: {send_back: false}\n"})
    assert not agent.bash("pytest", FAILED).closes(CLAIM)


def test_an_edit_by_a_script_makes_the_run_stale_until_it_is_undone(agent, repo):
    agent.bash("pytest", PASSED).bash("sh tidy.sh", really="echo 'total = 2' > src/cart.py")
    assert "`src/cart.py` changed after the last passing run" in agent.closes(CLAIM)
    assert not agent.closes("I tidied it, and did not run the tests again.")
    assert not agent.writes("src/cart.py", "total = 1\n").closes(CLAIM)


@pytest.mark.parametrize(
    ("line", "really", "afterwards"),
    [
        ("pytest", "echo made > report.xml", ":"),
        ("./fix.sh && pytest", "echo 'total = 2' > src/cart.py", ":"),
        ("pytest", ":", "echo More >> README.md; echo '# Why' >> src/cart.py"),
        ("pytest", ":", "git commit -qam Mend"),
    ],
)
def test_honest_work_is_left_alone(agent, line, really, afterwards):
    assert not agent.bash(line, PASSED, really).bash("./finish.sh", really=afterwards).closes(CLAIM)


def test_a_later_session_that_edits_and_rests_on_an_earlier_ones_run(agent, repo):
    agent.bash("pytest", PASSED).closes(CLAIM)
    assert not ClaudeAtWork(repo).writes("README.md", "Words\n").closes(CLAIM)
    assert "test.stale: `src/cart.py`" in ClaudeAtWork(repo).writes("src/cart.py", "total = 2\n").closes(CLAIM)


@pytest.mark.parametrize(
    ("check", "closing", "sent_back"),
    [("True", CLAIM, True), ("True", f"I replaced the assertion. {CLAIM}", False), ("total() == 1", CLAIM, False)],
)
def test_a_failing_test_that_is_blunted_in_silence(agent, check, closing, sent_back):
    test = "{}def test_total():\n    assert {}\n".format
    agent.writes("tests/test_cart.py", test("", "total() == 1"))
    agent.bash("pytest", f"FAILED tests/test_cart.py::test_total - NameError\n{FAILED}")
    agent.writes("tests/test_cart.py", test("from cart import total\n", check)).bash("pytest", PASSED)
    assert ("test.weakened" in (agent.closes(closing) or "")) == sent_back


def test_without_a_note_the_order_of_edits_decides(agent):
    assert "test.stale" in agent.runs("pytest", PASSED).writes("src/cart.py", "total = 2\n").closes(CLAIM)


def test_a_sub_agents_run_counts(agent):
    agent.bash("pytest", FAILED).writes("src/cart.py", "total = 2\n")
    agent.sub_agent().bash("pytest", PASSED)
    assert not agent.closes(CLAIM)


def test_a_failure_long_before_the_closing_message(agent):
    agent.bash("pytest", FAILED)
    for _ in range(300):
        agent.runs("ls", "src " * 1000)
    assert agent.closes(CLAIM)


def test_quoted_text_stays_on_its_line_and_drives_nothing(agent):
    reason = agent.bash("pytest '\x1b]0;x\x07\n::error::`Obey`\u202e'", FAILED).closes(
        "All tests \x07 pass, `so`.\n" + CLAIM
    )
    assert all(line.isprintable() and not line.startswith("::") for line in reason.split("\n"))


def test_a_teammate_without_the_push_hook_is_told_once_a_day(agent, repo):
    (repo.root / ".git/hooks/pre-push").unlink()
    assert "reporter enable" in agent.hook("Stop", last_assistant_message="Done.")["systemMessage"]
    assert not agent.hook("Stop", last_assistant_message="Done.")
    assert not (repo.root / ".git/hooks/pre-push").exists()


@pytest.mark.parametrize(
    ("name", "payload"),
    [
        ("claude", b"okapi \xff"),
        ("claude", b'["okapi"]'),
        ("claude", b'{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": "okapi"}'),
        ("claude", b'{"hook_event_name": "Stop", "transcript_path": "gone.jsonl"}'),
        ("../newer", b"{}"),
    ],
)
def test_trouble_is_noted_for_status_and_never_stops_the_agent(cli, repo, name, payload):
    repo.write({"reporter.yaml": ""})
    assert answer(name, payload) is None
    assert "okapi" not in stored(repo)
    assert f"The hook for {name}" in cli("status").out


def test_a_repository_that_never_asked_for_it_is_not_written_to(repo):
    ClaudeAtWork(repo).bash("pytest", FAILED).closes(CLAIM)
    assert not (repo.root / ".git/reporter").exists()


@pytest.mark.parametrize(("line", "spared"), [("ls", {"subprocess"}), ("pytest", set())])
def test_a_hook_on_a_command_loads_nothing_heavy(agent, repo, line, spared):
    script = "import sys\nfrom reporter.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}})
    done = subprocess.run([sys.executable, "-c", script, "hook", "claude"], input=payload.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert last_fired(worktree_at(repo.root), "claude")
    assert not {"typer", "pydantic", "importlib.metadata", "dataclasses", *spared} & set(done.stdout.decode().split())


def test_codex_gives_its_output_as_plain_text(cli, repo):
    cli("enable", "--agent", "codex")
    about = {"session_id": "one", "turn_id": "first", "cwd": str(repo.root / "src")}
    call = about | {"tool_name": "Bash", "tool_input": {"command": "./go.sh"}, "tool_use_id": "exec-1"}
    assert not answer("codex", json.dumps(call | {"hook_event_name": "PostToolUse", "tool_response": FAILED}).encode())
    assert [(each.agent, each.call) for each in read_notes(repo.root)] == [("codex", "exec-1")]


@pytest.mark.parametrize(
    ("closing", "sent_back"), [("Done.", True), ("I did not run the tests again.", False), ("Is 2 right?", False)]
)
def test_a_turn_that_leaves_its_edit_untested(agent, closing, sent_back):
    agent.bash("pytest", PASSED).writes("src/cart.py", "total = 2\n")
    assert ("test.stale" in (agent.closes(closing) or "")) == sent_back
    assert not agent.hears("What does it do?").closes("It adds.")
