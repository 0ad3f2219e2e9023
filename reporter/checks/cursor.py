"""Says that a Cursor transcript cannot back a claim, where nothing else does."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.rule import Observation, Rule, quote

NO_RESULTS = Rule(
    "cursor.no-results",
    "warning",
    "A Cursor transcript holds no results",
    "Cursor's transcript has the commands that its agent asked for, and not their output or exit codes. No recording "
    "of its hooks, capture or JUnit file among the sources makes up for that.",
    "Record sessions with `reporter enable --agent cursor`, or run the tests as `reporter capture -- COMMAND`.",
    since=2,
)


@check
def results_are_recorded_elsewhere(case: Case) -> Iterator[Observation]:
    records = case.records
    sessions = [found for found in records.sessions if found.runtime == "Cursor"]
    if session := next((found for found in sessions if not found.version), None):  # Only its hooks are told that.
        captured = any(command.by in ("capture", "ci") for command in records.commands)
        elsewhere = records.test_reports or captured or any(found.version for found in sessions)
        message = (
            f"{quote(session.ref.source)} is Cursor's transcript, which holds no results, so it cannot show that a "
            "test passed. `reporter capture` records them."
        )
        yield NO_RESULTS.expect(elsewhere, message, session.ref)
