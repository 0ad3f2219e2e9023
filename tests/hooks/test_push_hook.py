"""The script that git runs, with a stand-in for `reporter` that writes down how it was called."""

import os
import subprocess
import sys

import pytest

from reporter.git.program import Repository
from reporter.workflows.enable.push_hook import PushHook

LOGS = 'echo "$(basename "$0") $1 $(cut -d" " -f1)" >> "$HOME/log"'
PYTHON_LOGS = f"""#!{sys.executable}
import os, pathlib, sys
assert pathlib.Path(__file__).with_name("helper").exists()
print(os.path.basename(sys.argv[0]), sys.argv[1], input().split()[0], file=open(os.environ["HOME"] + "/log", "a"))
"""
THEIRS, OURS = "pre-push origin refs/heads/main", "reporter hook refs/heads/main"


def script(file, text, mode=0o755):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(mode)
    return file


@pytest.fixture
def push(repo, remote, home, monkeypatch):
    script(home / "bin/reporter", f"#!/bin/sh\n{LOGS}\nexit 3\n")
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def push(folder=repo.root):
        repo.commit()
        (home / "log").write_text("")
        done = subprocess.run(["git", "push", "-q", "origin", "main"], cwd=folder, capture_output=True)
        return done.returncode, (home / "log").read_text().splitlines()

    return push


def hook_of(repo):
    return PushHook.of(Repository(repo.root))


@pytest.mark.parametrize(
    "text", [f"#!/bin/sh -eu\n{LOGS}\nexit 0\n", f"#!/usr/bin/env bash\n{LOGS}\nexec true", LOGS, PYTHON_LOGS]
)
def test_a_hook_that_was_there_runs_first_with_its_name_and_input(repo, push, text):
    file = script(repo.root / ".git/hooks/pre-push", text)
    file.with_name("helper").touch()
    assert hook_of(repo).install()
    assert not hook_of(repo).install()
    assert push() == (0, [THEIRS, OURS])
    hook_of(repo).remove()
    assert file.read_text() == text
    assert push() == (0, [THEIRS])
    assert not (repo.root / ".git/hooks.before-reporter").exists()


def test_a_push_that_it_rejects_shares_nothing(repo, push):
    script(repo.root / ".git/hooks/pre-push", f"#!/bin/sh\n{LOGS}\nexit 1\n")
    hook_of(repo).install()
    assert push() == (1, [THEIRS])


def test_a_linked_hook_is_not_edited(repo, push):
    script(repo.root / "scripts/any-hook", text := f"#!/bin/sh\n{LOGS}\n")
    (repo.root / ".git/hooks/pre-push").symlink_to("../../scripts/any-hook")
    hook_of(repo).install()
    assert push() == (0, [THEIRS, OURS])
    assert (repo.root / "scripts/any-hook").read_text() == text
    hook_of(repo).remove()
    assert (repo.root / ".git/hooks/pre-push").is_symlink()


def test_a_hook_that_was_switched_off_stays_off(repo, push):
    script(repo.root / ".git/hooks/pre-push", "#!/bin/sh\nexit 1\n", 0o644)
    hook_of(repo).install()
    assert push() == (0, [OURS])


def test_from_another_worktree(repo, push, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "other")
    PushHook.of(Repository(tmp_path / "other")).install()
    assert push() == push(tmp_path / "other") == (0, [OURS])


def test_husky_gets_it_in_the_projects_own_script(repo, push):
    script(repo.root / ".husky/_/pre-push", '#!/bin/sh\nexec sh -e "$(dirname "$0")/../pre-push" "$@"\n')
    own = script(repo.root / ".husky/pre-push", f"{LOGS}\n", 0o644)
    repo.git("config", "core.hooksPath", ".husky/_")
    hook_of(repo).install()
    assert push() == (0, [THEIRS, OURS])
    assert sys.prefix not in own.read_text()
    own.write_text(own.read_text() + "false\ntrue\n")
    assert push() == (1, [THEIRS])


def test_a_folder_of_hooks_in_the_project(repo, push):
    repo.git("config", "core.hooksPath", ".githooks")
    hook_of(repo).install()
    assert push() == (0, [OURS])
    hook_of(repo).remove()
    assert not list((repo.root / ".githooks").iterdir())


def test_where_it_must_be_added_by_hand(cli, repo, home, monkeypatch):
    (home / "config").write_text(f"[core]\nhooksPath = {home / 'hooks'}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "config"))
    assert "all your repositories share" in cli("enable", "--agent", "claude").out
    assert not (home / "hooks").exists()
    repo.git("config", "core.hooksPath", os.devnull)
    assert "turns git's hooks off" in cli("enable", "--agent", "claude").out
    repo.git("config", "core.hooksPath", script(repo.root / "hooks/pre-push", PYTHON_LOGS).parent)
    assert "no plain shell script" in cli("enable", "--agent", "claude").out
    assert (repo.root / "hooks/pre-push").read_text() == PYTHON_LOGS


def test_an_agents_override_of_the_folder_is_passed_over(repo, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "core.hooksPath", "VALUE_0": ""}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert hook_of(repo).file == repo.root / ".git/hooks/pre-push"
    repo.git("config", "core.hooksPath", "")
    assert hook_of(repo).obstacle
