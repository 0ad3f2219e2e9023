"""Records in a few words, for the timeline and the list of commands. Backticks mark captured values."""

from reporter.model.session import Command
from reporter.render.wording import totals

_STATES = {
    "running": "still running when the record ends",
    "timeout": "timed out",
    "interrupted": "interrupted",
    "refused": "refused, never ran",
    "unanswered": "no result recorded",
}


def ending(command: Command) -> str:
    return _ending(command) + ", without the change" * (command.proving == "without")


def _ending(command: Command) -> str:
    if command.state in _STATES:
        return _STATES[command.state]
    if command.exit_code is not None:
        return f"exit {command.exit_code}" + " in the background" * command.background
    if command.failed:
        return "failed"
    return "succeeded" if command.state == "exited" else "exit code not recorded"


def test_result(run: Command) -> str | None:
    """Say what the runners on a command line counted."""
    summaries = (check.summary for check in run.verifications if check.summary)
    return "; ".join(totals(tally, None if tally.counted else "package", "no test ran") for tally in summaries) or None


def shows_failure(command: Command) -> bool:
    """The first run of `prove` is meant to fail."""
    is_broken = any(check.summary and check.summary.broken for check in command.verifications)
    return (command.failed or is_broken) and command.proving != "without"


def shows_a_pass(command: Command) -> bool:
    return command.proving != "without" and any(run.summary and run.summary.passed for run in command.verifications)
