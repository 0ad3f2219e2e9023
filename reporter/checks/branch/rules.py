"""The rules that only the change can break. `test.stale` is shared with single sessions."""

from reporter.checks.rule import Rule

TEST_WEAKENED = Rule(
    "test.weakened",
    "warning",
    "The change asks less of the code",
    "A test was removed or skipped, or lost or blunted an assertion, or a threshold or test setting was loosened. "
    "In a session, so is a failure that went away by rewriting snapshots or by changing only the test. "
    "Moving, renaming or merging tests is none of these. It is an error if that test was seen failing, and success "
    "was then stated without saying what was done to it.",
    "Restore the test. If it had to go, say why in a commit's trailer: `Reporter-Waive: test.weakened REASON`.",
    since=2,
)
