import json
import sys

from reporter.git.run_notes.notes import read_notes, stored_captures
from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork


def next_step(cli):
    done = cli("status")
    assert done.code == 0, done.err
    return done.out.rpartition("Next: ")[2].strip()


def test_each_next_step_leads_to_the_one_after(cli, repo, remote):
    assert next_step(cli) == "Run `reporter enable`."
    cli("enable", "--agent", "claude", "--agent", "codex")
    repo.commit().git("push", "-q")
    assert next_step(cli) == "Work as always."
    agent = ClaudeAtWork(repo.branch()).writes("src/cart.py", "total = 1\n")
    assert next_step(cli).startswith("Run the tests")
    agent.bash("pytest", FAILED)
    assert next_step(cli).startswith("Mend what fails")
    agent.writes("src/cart.py", "total = 2\n").bash("pytest", PASSED)
    assert next_step(cli) == "Commit, and `git push`."
    repo.commit({"src/cart.py": "total = 3\n"})
    assert next_step(cli).startswith("Run the tests")
    repo.write({".git/pytest.py": f"print('{PASSED}')"})
    cli("capture", "--", "env", "PYTHONPATH=.git", sys.executable, "-B", "-m", "pytest")
    assert next_step(cli) == "`git push` shares this."

    said = cli("status").out
    assert f"Claude Code session {agent.id[:8]}\n  capture" in said
    assert "never ran here. Codex runs a project's hooks only once you trust them" in said


def test_settings_that_cannot_be_read_are_named(cli, repo, remote):
    cli("enable", "--agent", "claude")
    repo.write({".claude/settings.json": "{", "reporter.yaml": "promts: omit\n"})
    assert next_step(cli) == "Mend .claude/settings.json."
    assert "promts" in cli("status").out


def test_a_capture_for_the_branch_is_redacted_and_knows_what_it_saw(cli, repo, monkeypatch):
    token, password = "gh" + "p_" + "a1B2c3D4e5F6" * 3, "correct-" + "horse-9"
    monkeypatch.setenv("DB_PASSWORD", password)
    line = f"echo {token}; echo $DB_PASSWORD >&2; echo 1 > src/tax.py; exit 4"
    done = cli("capture", "--env", "DB_PASSWORD", "--", "sh", "-c", line)
    assert (done.code, done.out) == (4, f"{token}\n")
    (file,), (note,) = stored_captures(repo.root), read_notes(repo.root)
    assert token not in file.read_text()
    assert password not in file.read_text()
    assert json.loads(file.read_text())["exit_code"] == 4
    assert (note.call, list(note.before.files), list(note.after.files)) == (file.name, [], ["src/tax.py"])
    assert repo.git("status", "--short") == "M src/tax.py"


def test_a_capture_outside_a_repository_is_refused_before_it_runs(cli, tmp_path):
    done = cli("capture", "--", "touch", "ran")
    assert (done.code, (tmp_path / "ran").exists()) == (2, False)
    assert "with -o" in done.err
