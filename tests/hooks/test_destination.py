"""Evidence goes along with a push only to the remote that `enable` chose, and only from a clone that ran it."""

import subprocess

import psutil
import pytest

from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.workflows.hook import pre_push
from tests.hooks.claude_at_work import PASSED, ClaudeAtWork
from tests.hooks.test_pre_push import called, line, shared


@pytest.fixture(autouse=True)
def work(repo, remote):
    agent = ClaudeAtWork(repo.branch()).writes("src/cart.py", "total = 1\n")
    repo.commit()
    agent.bash("pytest", PASSED)


@pytest.fixture
def public(repo, tmp_path):
    repo.git("init", "-q", "--bare", tmp_path / "public.git")
    repo.git("remote", "add", "public", tmp_path / "public.git")
    return tmp_path / "public.git"


def push(*arguments):
    return subprocess.run(["git", "push", *arguments], capture_output=True, text=True)


def stored(repo):
    return Store(Repository(repo.root)).entries


def test_another_remote_gets_it_only_when_asked(cli, repo, remote, public):
    assert "a push to origin shares" in cli("enable", "--agent", "claude").out
    assert "it goes only to origin" in push("-u", "public", "feature").stderr
    assert (push("-q", public, "HEAD:other").stderr, stored(repo)) == ("", [])
    cli("report", "--branch")
    cli("push")
    assert (len(shared(repo, remote)), shared(repo, public)) == (1, [])
    cli("push", "public")
    assert shared(repo, public)


def test_the_choice_outlives_a_rename_and_another_enable_and_counts_by_url(cli, repo, remote, public):
    cli("enable", "--agent", "claude", "--remote", "public")
    repo.git("remote", "rename", "public", "team")
    assert "a push to team shares" in cli("enable", "--agent", "claude").out
    assert "with team" in cli("status").out
    push("origin", "feature")
    push(public, "feature")
    assert (shared(repo, remote), len(shared(repo, public))) == ([], 1)


def test_the_default_is_where_branches_go_and_a_doubt_changes_nothing(cli, repo, public):
    assert "Did you mean `public`?" in cli("enable", "--remote", "publik").err
    repo.git("remote", "rename", "origin", "mine")
    assert ("--remote" in cli("enable").err, repo.git("status", "--short")) == (True, "")
    repo.git("config", "remote.pushDefault", "mine")
    assert "a push to mine shares" in cli("enable", "--agent", "claude").out


def test_of_several_push_urls_only_one_gets_it(cli, repo, remote, public):
    for url in (public, remote):
        repo.git("remote", "set-url", "--add", "--push", "origin", url)
    cli("enable", "--agent", "claude")
    push("origin", "feature")
    cli("push")
    assert (len(shared(repo, remote)), shared(repo, public)) == (1, [])


def test_a_mirror_push_is_stopped_only_if_it_would_take_evidence_along(cli, repo, public):
    cli("enable", "--agent", "claude")
    assert push("--mirror", "public").returncode == 0
    push("origin", "feature")
    done = push("--mirror", "public")
    assert (done.returncode, "--no-verify" in done.stderr, shared(repo, public)) == (1, True, [])
    assert push("--all", "public").returncode == 0


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_hook_alone_stores_and_shares_nothing(cli, repo, remote, is_committed):
    """So it is for a teammate who has the project's hooks, and in a clone that an earlier version enabled."""
    if is_committed:
        repo.git("config", "core.hooksPath", ".githooks")
    cli("enable", "--agent", "claude")
    repo.git("config", "--unset", "remote.origin.reporter")
    assert ("`reporter enable`" in push("-q", "origin", "feature").stderr) == (not is_committed)
    assert "`reporter enable`" in push("origin", "feature:again").stderr
    assert ("shares nothing" in cli("status").out, stored(repo), shared(repo, remote)) == (True, [], [])
    cli("enable", "--agent", "claude")
    push("origin", "feature")
    assert shared(repo, remote)


def test_disable_ends_it_even_where_the_hook_comes_back(cli, repo, remote):
    cli("enable", "--agent", "claude")
    cli("disable")
    called(repo, line(repo, "refs/heads/feature"))
    assert (stored(repo), shared(repo, remote)) == ([], [])


def test_a_stalled_remote_is_left_with_no_process_behind(cli, repo, remote, tmp_path, monkeypatch):
    cli("enable", "--agent", "claude")
    (ssh := tmp_path / "ssh").write_text(f"#!/bin/sh\ntrap '' TERM\nsleep 600 &\necho $! > {tmp_path}/pid\nwait\n")
    ssh.chmod(0o755)
    monkeypatch.setenv("GIT_SSH", str(ssh))
    monkeypatch.setattr(pre_push, "MAX_WAIT_SECONDS", 2)
    repo.git("remote", "set-url", "origin", "forge.invalid:shop.git")
    assert "origin took over 2 seconds" in called(repo, line(repo, "refs/heads/feature"))
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    repo.git("remote", "set-url", "origin", remote)
    assert "Sent feature-" in cli("push").out
