"""Records in a few words, for the timeline and the list of commands. Backticks mark captured values."""

from reporter.checks.rule import plural
from reporter.model.session import Command

_STATES = {
    "running": "still running when the record ends",
    "timeout": "timed out",
    "interrupted": "interrupted",
    "refused": "refused, never ran",
    "unanswered": "no result recorded",
}


def ending(command: Command) -> str:
    if command.state in _STATES:
        return _STATES[command.state]
    if command.exit_code is not None:
        return f"exit {command.exit_code}" + " in the background" * command.background
    if command.failed:
        return "failed"
    return "succeeded" if command.state == "exited" else "exit code not recorded"


def test_result(run: Command) -> str | None:
    """What the runners on a line counted."""
    parts = []
    for summary in (each.summary for each in run.verifications if each.summary):
        kinds = (
            (summary.passed, "passed"),
            (summary.failed, "failed"),
            (summary.errors, "in error"),
            (summary.skipped, "skipped"),
        )
        counts = [
            f"{count:,} {kind}" if summary.counted else f"{plural(count, 'package')} {kind}"
            for count, kind in kinds
            if count
        ]
        parts.append(", ".join(counts) or "no test ran")
    return "; ".join(parts) or None


def shows_failure(command: Command) -> bool:
    return command.failed or any(each.summary and each.summary.broken for each in command.verifications)
