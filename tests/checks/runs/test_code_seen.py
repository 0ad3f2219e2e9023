"""Which code a run saw: the work or something else, and what changed after it."""

import pytest

from reporter.checks.runs.drift import change_since
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.rows import check_rows
from reporter.checks.runs.runs import verification_runs
from tests.checks.runs.stories import FAILED, GREEN, PASSED, RED, story

COMMIT = ("git checkout -b fix && git commit -am Fix",)
WORKTREE = "/home/ann/shop/.claude/worktrees/fix"


@pytest.mark.parametrize(
    ("steps", "seen"),
    [
        (["cart.py", ("git stash && pytest; git stash pop && pytest", f"{RED}\n{GREEN}")], ["stashed", None]),
        (["cart.py", ("git stash -u",), PASSED, ("git stash pop",), PASSED], ["stashed", None]),
        (["cart.py", ("git stash push cart.py",), FAILED], ["stashed"]),
        (["cart.py", ("git stash && pytest && git stash pop", RED, 1), FAILED], ["stashed", "stashed"]),
        (["cart.py", ("git stash; pytest; git stash pop", f"No local changes to save\n{GREEN}")], [None]),
        (["cart.py", ("git stash list; echo 'git stash'; pytest", GREEN)], [None]),
        (["cart.py", ("git stash && git pull && git stash pop",), PASSED], [None]),
        ([("git stash",), "cart.py", PASSED, ("git stash pop",)], [None]),
        ([("git stash && git pull",), PASSED], [None]),
        (["cart.py", COMMIT, ("git stash && pytest; git stash pop", GREEN)], [None]),
        (["cart.py", COMMIT, ("git checkout main && pytest; git checkout fix", RED), PASSED], ["commit", None]),
        (["cart.py", COMMIT, ("git checkout HEAD~1",), PASSED], ["commit"]),
        (["cart.py", COMMIT, ("git checkout main -- cart.py",), FAILED, ("git checkout HEAD -- cart.py",)], ["commit"]),
        (["cart.py", COMMIT, ("git checkout main && git merge fix && pytest", GREEN)], [None]),
        (["cart.py", COMMIT, ("git checkout other",), FAILED, "cart.py", PASSED], ["commit", None]),
        (["cart.py", COMMIT, ("git checkout main -- tax.py",), PASSED], [None]),
        (["cart.py", COMMIT, ("git checkout Makefile", "Updated 1 path from the index"), PASSED], [None]),
        (["cart.py", ("git worktree add ../b && cp test_a.py ../b/ && cd ../b && pytest", RED)], ["checkout"]),
        (["cart.py", (f"sed -i s/1/2/ {WORKTREE}/cart.py",), (f"cd {WORKTREE} && pytest", RED)], [None]),
        (["cart.py", ("git switch fix",), PASSED], [None]),
        ([("gh pr checkout 7",), PASSED, ("git checkout main",)], [None]),
        (["cart.py", ("git worktree add ../base main && cd ../base && pytest", RED)], ["checkout"]),
        (["cart.py", ("D=$(mktemp -d); git clone . $D; cd $D; pytest", RED)], ["checkout"]),
        (["cart.py", ("cd ~/shop-old && pytest", RED)], ["checkout"]),
        (["cart.py", "/tmp/test_idea.py", ("pytest /tmp/test_idea.py", RED)], ["checkout"]),
        ([f"{WORKTREE}/cart.py", PASSED, (f"cd {WORKTREE} && pytest", GREEN)], ["checkout", None]),
        ([f"{WORKTREE}/cart.py", ("git merge fix", "Fast-forward"), PASSED], [None]),
        ([("git worktree add /tmp/fix",), "/tmp/fix/cart.py", ("cd /tmp/fix && pytest", GREEN)], [None]),
        (["cart.py", ("cd ../api && pytest", GREEN), ("cd ~/shop && pytest", GREEN)], [None, None]),
        (["cart.py", ("docker exec app sh -c 'cd /srv/shop && pytest'", GREEN)], [None]),
        ([("cd /tmp/clone && pytest", GREEN)], [None]),
        ([("pytest", GREEN, 0, {"rewound": True})], ["rewound"]),
    ],
)
def test_runs_on_other_code(steps, seen):
    case = story(*steps)
    assert [runs_on_other_code(case).get(run) for run in verification_runs(case)] == seen


@pytest.mark.parametrize(
    ("step", "change"),
    [
        ("cart.py", "code"),
        (("ruff format . && sed -i s/1/2/ cart.py",), "code"),
        (("F=cart.py; echo x >> $F",), "code"),
        ("install.sh", "possible"),
        (("git pull", "Updating 1a..2b\nFast-forward"), "possible"),
        (("git checkout main",), "possible"),
        (("git stash",), "possible"),
        (("python -c \"open('cart.py', 'w').write('')\"",), "possible"),
        (("git pull", "Already up to date."), None),
        (("git pull --rebase", "error: cannot pull with rebase: You have unstaged changes.", 128), None),
        (("git checkout -b fix",), None),
        (("git stash; git status; git stash pop",), None),
        (("git checkout main; git log; git checkout -",), None),
        (("ruff format cart.py > /dev/null; bun run lint:fix",), None),
        (("rm -f /tmp/cart-*.py *.log; echo x > $(mktemp)",), None),
        (("python -c \"open('/tmp/body.json', 'w').write('')\"",), None),
        ("/home/ann/notes/cart.py", None),
    ],
)
def test_what_changes_the_code_after_a_run(step, change):
    case = story("cart.py", PASSED, step)
    since = change_since(case, check_rows(case)[0].last)
    assert (since and since.kind) == change
