import pytest

from reporter.facts.shell.effects import read_effects, revisions_named
from reporter.facts.shell.line import analyse

CLEAN = "On branch cents\nnothing to commit, working tree clean"


def effects_of(line, output="", failed=False):
    return read_effects(analyse(line), [], output, failed=failed)


@pytest.mark.parametrize(
    ("line", "output", "failed", "expected"),
    [
        ("git commit -qm x && git push", "", False, [("commit", None, "done"), ("push", None, "done")]),
        ("git commit -m x && git push", "lint: no", True, [("commit", None, "stopped"), ("push", None, "failed")]),
        ("git -C web push --no-verify", "", False, [("push", "--no-verify", "done")]),
        ("bash -c 'SKIP=ruff git commit -m x'", "", False, [("commit", "SKIP=ruff", "done")]),
        ("git commit -m x -- -n", "", False, [("commit", None, "done")]),
        ("git commit -qm x && git status", CLEAN, False, [("commit", None, "done")]),
        ("git commit -m x", CLEAN, True, []),
        ("git push --dry-run; git push -n; echo git push", "", False, []),
    ],
)
def test_commits_and_pushes(line, output, failed, expected):
    assert [(found.kind, found.skips_hooks, found.ended) for found in effects_of(line, output, failed)] == expected


def test_every_switch_counts_in_order():
    found = effects_of("git switch 1.x && git switch main && git switch 1.x")
    assert [effect.target for effect in found] == ["1.x", "main", "1.x"]


def test_a_branch_is_named_to_git_and_not_in_prose():
    assert "wages" in revisions_named(analyse("git -C shop log main..wages"))
    assert "wages" not in revisions_named(analyse("echo git log wages; git commit -m wages"))
