"""A failed test's message is taken from the runner's own place for it, and never from what was logged."""

import pytest

from reporter.facts.runners.output import plain
from reporter.facts.runners.reasons import failure_lines
from reporter.facts.runners.summaries import find_summaries

GO_END = "FAIL\nFAIL\texample.test/cart\t0.002s\n"
PRINTED = {
    "pytest": (
        "E   LOGGED\n= short test summary info =\nFAILED t.py::test_a - assert 1 == 2\n1 failed in 0.1s",
        "t.py::test_a - assert 1 == 2",
    ),
    "unittest": (
        "FAIL: test_a (t.T.test_a)\n-----\nTraceback (most recent call last):\n  File 't.py'\n    check()\n"
        "AssertionError: 1 != 2\n\nStdout:\nValueError: LOGGED\n\n-----\nRan 1 test in 0.1s\n\nFAILED (failures=1)",
        "test_a (t.T.test_a) - AssertionError: 1 != 2",
    ),
    "jest": (
        "  ● Console\n\n    LOGGED\n\n  ● adds\n\n    expect(received).toBe(expected)\n\nTests: 1 failed, 1 total",
        "adds - expect(received).toBe(expected)",
    ),
    "vitest": (
        "LOGGED\n FAIL  a.test.ts > adds\nAssertionError: expected 1 to be 2\n\n      Tests  1 failed (1)",
        "a.test.ts > adds - AssertionError: expected 1 to be 2",
    ),
    "cargo": (
        "---- adds stdout ----\nLOGGED\nthread 'adds' panicked at src/lib.rs:3:5:\nassertion failed: false\n\n"
        "test result: FAILED. 0 passed; 1 failed; 0 ignored",
        "adds - assertion failed: false",
    ),
    "go": (f"LOGGED\n--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1\n{GO_END}", "TestA - a_test.go:9: got 1"),
    "go, after a log": (
        f"--- FAIL: TestA (0.00s)\n    a_test.go:8: LOGGED\n        more\n    a_test.go:9: got 1\n{GO_END}",
        "TestA",
    ),
    "go, before a panic": (f"--- FAIL: TestA (0.00s)\n    a_test.go:8: LOGGED\npanic: nil\n{GO_END}", "TestA"),
    "maven": (
        "[ERROR] CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\njava.lang.AssertionError: 1\n\tat LOGGED\n"
        "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0",
        "CartTest.adds - java.lang.AssertionError: 1",
    ),
    "a runner with no known place": ("1..1\nnot ok 1 adds\n# LOGGED", "adds"),
}


@pytest.mark.parametrize("runner", PRINTED)
def test_the_message(runner):
    output, expected = PRINTED[runner]
    (summary,) = find_summaries(plain(output))
    assert list(failure_lines(summary, output)) == [f"FAILED {expected}"]
