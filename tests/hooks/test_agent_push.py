"""Gemini CLI turns git's hooks off for its agent, so its own hooks share the report."""

import json
import os
import subprocess

import pytest

from reporter.git.run_notes.health import troubles
from reporter.git.run_notes.worktree import worktree_at
from reporter.workflows.hook.answer import answer
from tests.hooks.claude_at_work import PASSED, ClaudeAtWork
from tests.hooks.test_pre_push import shared

HOOKS_OFF = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": os.devnull}


@pytest.fixture(autouse=True)
def _work(cli, repo, remote):
    cli("enable", "--agent", "gemini")
    ClaudeAtWork(repo.branch()).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED)
    repo.commit()


def runs(repo, line, env=HOOKS_OFF):
    call = {"session_id": "s", "cwd": str(repo.root), "tool_name": "run_shell_command", "tool_input": {"command": line}}
    assert answer("gemini", json.dumps(call | {"hook_event_name": "BeforeTool"}).encode()) is None
    done = subprocess.run(line, shell=True, env=os.environ | env, capture_output=True, text=True)
    call |= {"hook_event_name": "AfterTool", "tool_response": {"llmContent": f"Output: {done.stdout}{done.stderr}"}}
    reply = answer("gemini", json.dumps(call).encode())
    assert troubles(worktree_at(repo.root)) == []
    return (reply or {}).get("systemMessage", "")


@pytest.mark.parametrize(
    "line", ["git push -q origin feature", "cd src && git push -u origin HEAD; false", "git push origin HEAD:other"]
)
def test_a_push_that_succeeded_is_shared(repo, remote, line):
    assert "feature: Consistent · outcome pass" in runs(repo, line)
    assert len(shared(repo, remote)) == 1


@pytest.mark.parametrize(
    "line",
    [
        "git push --no-verify origin feature",
        "git push --dry-run origin feature",
        "git push mirror feature",
        "false && git push origin feature",
        "echo git push origin feature",
        "git push origin feature:refused | cat",
        "git push ../shop.git feature && git fetch",
    ],
)
def test_any_other_line_shares_nothing(repo, remote, tmp_path, line):
    repo.git("init", "-q", "--bare", tmp_path / "mirror.git")
    repo.git("remote", "add", "mirror", tmp_path / "mirror.git")
    repo.git("--git-dir", remote, "config", "receive.hideRefs", "refs/heads/refused")
    assert (runs(repo, line), shared(repo, remote), shared(repo, tmp_path / "mirror.git")) == ("", [], [])


@pytest.mark.parametrize("undo", ["git config --unset remote.origin.reporter", "rm .git/hooks/pre-push"])
def test_a_clone_that_has_not_agreed_shares_nothing(repo, remote, undo):
    subprocess.run(undo, shell=True, check=True)
    assert (runs(repo, "git push origin feature"), shared(repo, remote)) == ("", [])


def test_with_no_commit_to_send_a_later_run_is_shared(repo):
    repo.git("push", "-qu", "--no-verify", "origin", "feature")
    assert "Shared 1 bundle" in runs(repo, "git push")


def test_a_push_that_gits_hook_saw_is_not_shared_again(repo, remote):
    assert (runs(repo, "git push origin feature", env={}), len(shared(repo, remote))) == ("", 1)
