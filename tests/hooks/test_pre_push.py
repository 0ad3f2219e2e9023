import subprocess

import pytest

from reporter import api
from reporter.git.run_notes.health import troubles
from reporter.git.run_notes.worktree import worktree_at
from reporter.workflows.hook import pre_push
from reporter.workflows.hook.pre_push import before_push, push_options
from tests.hooks.claude_at_work import PASSED, ClaudeAtWork

NONE = "0" * 40


@pytest.fixture
def work(cli, repo, remote):
    """A tested branch, which is older than the commit that brought reporter.yaml."""
    agent = ClaudeAtWork(repo.branch(), "Mend the blasted total.").writes("src/cart.py", "total = 1\n")
    repo.commit()
    cli("enable", "--agent", "claude")
    (repo.root / "reporter.yaml").unlink()
    agent.bash("pytest", PASSED).closes("All tests pass.")
    return agent


def shared(repo, remote):
    refs = repo.git("--git-dir", remote, "for-each-ref", "--format=%(refname)", "refs/reporter").split()
    return [repo.git("--git-dir", remote, "show", f"{ref}:bundle.json") for ref in refs]


def called(repo, refs):
    said = []
    before_push(worktree_at(repo.root), "origin", refs, said.append)
    return "\n".join(said)


def line(repo, name, old=NONE):
    return f"{name} {repo.git('rev-parse', name)} {name} {old}\n"


def test_git_shares_a_branch_that_is_not_checked_out_but_not_in_a_dry_run(work, repo, remote):
    repo.git("switch", "-q", "main")
    repo.git("-c", "alias.try=push -fn", "try", "origin", "feature")
    assert shared(repo, remote) == []
    done = subprocess.run(["git", "push", "origin", "feature"], capture_output=True, text=True, check=True)
    assert "feature: Consistent · outcome pass" in done.stderr
    (bundle,) = shared(repo, remote)
    assert "All tests pass" in bundle
    assert "blasted" not in bundle


def test_a_deletion_a_tag_and_other_refs_get_no_report(work, repo, remote):
    repo.git("tag", "v1")
    head = repo.git("rev-parse", "HEAD")
    refs = f"(delete) {NONE} refs/heads/old {head}\n{line(repo, 'refs/tags/v1')}HEAD {head} refs/notes/x {NONE}\n"
    assert (called(repo, refs), shared(repo, remote)) == ("", [])


def test_with_no_commit_to_send_a_later_run_is_shared(work, repo, remote):
    assert called(repo, "\n") == ""
    repo.git("push", "-q", "--no-verify", "origin", "feature")
    assert "Shared 1 bundle" in called(repo, "\n")


def test_the_default_branch_gets_a_report_only_of_recorded_work(cli, repo, remote):
    start = repo.git("rev-parse", "HEAD")
    cli("enable", "--agent", "claude")
    assert called(repo, line(repo.commit(), "refs/heads/main", start)) == ""
    ClaudeAtWork(repo).writes("src/cart.py", "total = 1\n").bash("pytest", PASSED)
    assert "main: Consistent" in called(repo, line(repo.commit(), "refs/heads/main", start))


def test_the_first_push_of_a_repository(cli, repo, tmp_path):
    repo.git("init", "-q", "--bare", tmp_path / "empty.git")
    repo.git("remote", "add", "origin", tmp_path / "empty.git")
    cli("enable", "--agent", "claude")
    assert called(repo, line(repo, "refs/heads/main")) == ""


def test_a_remote_that_refuses_our_refs_still_gets_the_branch(work, repo, remote):
    (remote / "hooks/update").write_text('#!/bin/sh\ncase "$1" in refs/heads/*) ;; *) exit 1;; esac\n')
    (remote / "hooks/update").chmod(0o755)
    done = subprocess.run(["git", "push", "-q", "origin", "feature"], capture_output=True, text=True, check=True)
    assert "No evidence was shared, and the push goes on" in done.stderr
    assert repo.git("--git-dir", remote, "rev-parse", "feature") == repo.git("rev-parse", "HEAD")


def test_a_failed_report_is_told_and_noted(work, repo, monkeypatch):
    monkeypatch.setattr(pre_push, "report_branch", lambda *_, **__: 1 / 0)
    assert "No report was made of feature" in called(repo, line(repo, "refs/heads/feature"))
    assert "ZeroDivisionError" in troubles(worktree_at(repo.root))[0][1]


@pytest.mark.parametrize(
    ("words", "dry"),
    [("push --dry", True), ("-C x push -un", True), ("push -onotify", False), ("push --no-thin -- origin", False)],
)
def test_how_a_dry_run_is_spelt(words, dry):
    assert bool(push_options(["git", *words.split()]) & {"-n", "--dry-run"}) == dry


def test_the_shared_bundle_is_held_to_the_team_rules(work, repo, remote):
    repo.commit({"reporter.yaml": "assertions: {says: No bare pytest, never: {command: pytest}}\n"})
    called(repo, line(repo, "refs/heads/feature"))
    (bundle,) = shared(repo, remote)
    assert "assertion.failed" in {each.rule for each in api.check(api.Bundle.parse(bundle.encode())).errors}
