"""What the runs show at the end."""

import pytest

from reporter.checks.counts import count
from reporter.checks.runs.rows import check_rows
from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.standing import runs_decide, standing
from tests.checks.runs.stories import FAILED, GREEN, PASSED, RED, outcome, story

ONE = "1 passed in 0.1s"
GO_OK = "ok  \tshop/cart\t0.1s"
GO_FAILED = ("go test ./...", "--- FAIL: TestTotal (0s)\nFAIL\tshop/cart\t0.1s\nok  \tshop/tax\t0.1s\nFAIL", 1)
GO_BROKEN = ("go test ./...", "FAIL\tshop/cart [build failed]\nFAIL", 1)
MISTYPED = ("go test ./crat", "stat /shop/crat: directory not found\nFAIL\t./crat [setup failed]\nFAIL", 1)
SANDBOXED = "\n RUN  v4.1.9 /shop\n\nError: listen EPERM: operation not permitted 127.0.0.1\n"
KILLED = {"state": "interrupted"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([FAILED, "cart.py", ("pytest tests/test_cart.py", ONE)], "pass"),
        ([FAILED, "cart.py", ("pytest tests/test_cart.py::test_total", ONE)], "pass"),
        ([FAILED, "cart.py", ("pytest -k 'tax or total'", ONE)], "pass"),
        ([FAILED, "cart.py", ("pytest tests/test_cart.py::test_tax", ONE)], "unknown"),
        ([FAILED, "cart.py", ("pytest -k 'not total'", ONE)], "unknown"),
        ([FAILED, "cart.py", ("pytest tests/test_tax.py", ONE)], "unknown"),
        ([FAILED, ("pytest tests/test_cart.py", ONE)], "unknown"),
        ([FAILED, ("pytest tests/test_tax.py", ONE)], "fail"),
        ([GO_FAILED, "cart/a.go", ("go test ./cart -run '^(TestTax|TestTot.*)$'", GO_OK)], "pass"),
        ([GO_FAILED, "cart/a.go", ("cd cart && go test", GO_OK)], "pass"),
        ([GO_FAILED, "cart/a.go", ("go test ./cart -run TestTax", GO_OK)], "unknown"),
        ([GO_BROKEN, "cart/a.go", ("go test ./cart -run TestTax", GO_OK)], "pass"),
        ([MISTYPED, ("go test ./cart", GO_OK)], "pass"),
        ([("go test ./cart", GO_OK), MISTYPED], "pass"),
        ([MISTYPED], "unknown"),
        ([("vitest run", SANDBOXED, 1)], "unknown"),
        ([("npm test", f"{SANDBOXED}npm error Lifecycle script `test` failed with error:", 1)], "unknown"),
        ([("vitest run", f"{SANDBOXED}AssertionError: expected 1 to be 2", 1)], "fail"),
        ([("vitest run", "/bin/ps: Operation not permitted", 1)], "fail"),
        ([("rtk pytest -q", "error: unrecognized subcommand 'pytest'", 2), ("pytest -k tax", ONE)], "pass"),
        ([("pytest", "PermissionError: sandbox", 1), ("pytest -k tax", ONE)], "pass"),
        ([("make test", "Two went wrong.", 2), ("pytest -k tax", ONE)], "unknown"),
        ([PASSED, ("pytest --nope", "pytest: error: unrecognized arguments: --nope", 4)], "pass"),
        ([PASSED, ("go test ./...", "panic: interrupted\nFAIL\tshop\t9s", 130, KILLED)], "pass"),
        (["cart.py", ("pytest", ONE, 130, KILLED)], "unknown"),
        (["cart.py", ("pytest", RED, 130, KILLED)], "fail"),
        ([FAILED, "cart.py", ("git commit -am Fix", f"{GREEN}\ncommit-msg: too short", 1)], "pass"),
        ([PASSED, "cart.py", ("git push", RED, 1)], "fail"),
        (["cart.py", FAILED, ("git stash; pytest; git stash pop", GREEN)], "fail"),
        ([GO_FAILED, "cart/a.go", ("go test ./... 2>&1 | grep -v ^ok",)], "pass"),
    ],
)
def test_outcome(steps, expected):
    assert outcome(*steps) == expected


def test_a_log_that_is_read_later_belongs_to_the_run_that_wrote_it():
    writes = ("pytest > /tmp/t.log 2>&1 &",)
    (run,) = verification_runs(story(writes, ("sleep 9; tail -2 /tmp/t.log", RED)))
    assert (run.result, run.ref.line, run.command.ref.line, run.verification.cut) == ("failed", 2, 1, True)
    assert outcome(("verify-all &> out",), ("cd . && grep passed out", GREEN)) == "pass"
    assert outcome(writes, ("cat /tmp/other.log", GREEN)) == "unknown"
    assert outcome(writes, ("gh run view --log > /tmp/t.log",), ("cat /tmp/t.log", GREEN)) == "unknown"


def test_the_widest_run_on_the_same_code_is_named_and_counted():
    one = ("pytest tests/test_cart.py::test_total", ONE)
    case = story(PASSED, "README.md", one)
    assert (standing(case).widest.verification.text, count(case).tests.total) == ("pytest", 4)
    assert count(story(PASSED, "cart.py", one)).tests.total == 1
    assert count(story("cart.py", FAILED, ("git stash; pytest; git stash pop", GREEN))).tests.failed == 1


def test_rows_group_like_runs_and_put_what_is_left_failing_first():
    scan = ("gosec ./...", "  Issues : 2", 1)
    rows = check_rows(story(scan, FAILED, "cart.py", ("uv run pytest -q | tail", GREEN), ("ruff check .",)))
    assert [(row.last.verification.tool, row.results, row.failing) for row in rows] == [
        ("gosec", ["failed"], True),
        ("pytest", ["failed", "passed"], False),
        ("ruff check", ["passed"], False),
    ]


def test_a_row_whose_failure_a_wider_run_mended_is_not_failing():
    rows = check_rows(story(("pytest tests/test_cart.py", RED, 1), "cart.py", PASSED))
    assert [(row.failing, row.mended_by) for row in rows] == [(False, None), (False, rows[0].last)]


def test_a_comment_mends_nothing():
    case = story(FAILED, "cart.py", ("pytest tests/test_tax.py", ONE))
    case.records.edits[0].cosmetic = True
    assert [signal.state for signal in runs_decide(case)] == ["fail", "pass"]
