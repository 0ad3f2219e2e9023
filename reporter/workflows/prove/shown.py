"""Reads the two captures as a report will, and says what they show."""

from collections.abc import Sequence
from typing import NamedTuple

from reporter.checks.case import Case
from reporter.checks.runs.runs import Run, verification_runs
from reporter.collect.branch.candidates import stored_capture
from reporter.facts.runners.loading import failure_shown
from reporter.model.errors import ReporterError
from reporter.workflows.capture.for_branch import KeptRun
from reporter.workflows.capture.process import Finished

_ORDER = ("failed", "unknown", "passed", "empty", "idle")
_STOPPED = {
    "timeout": ("the command ran out of time", "Give it longer with --timeout."),
    "interrupted": ("the command was interrupted", ""),
    "refused": ("the command could not be started", "Check its name and PATH. For a shell line, use `sh -c 'LINE'`."),
}


class Shown(NamedTuple):
    is_proved: bool
    words: str


def read_trial(kept: KeptRun, test_commands: Sequence[str], when: str) -> Run:
    """Give the run that failed, or else one that passed. Anything else leaves nothing to compare."""
    if stopped := _STOPPED.get(kept.finished.ending):
        raise ReporterError(f"{when}, {stopped[0]}. Your files are as they were.", stopped[1])
    runs = verification_runs(Case(stored_capture(kept.file).survey(test_commands)))
    tests = sorted((run for run in runs if run.verification.kind == "test"), key=lambda run: _ORDER.index(run.result))
    if tests and tests[0].result in ("failed", "passed"):
        return tests[0]
    what = f"{tests[0].name} {tests[0].ending}" if tests else "the command ran no test"
    raise ReporterError(f"{when}, {what}.", "Give a command that runs the tests, and whose exit code is theirs.")


def shown_by(without: Run, with_it: Run, first: Finished) -> Shown:
    if with_it.result == "failed":
        before = "fail without it too" if without.result == "failed" else "pass without it"
        return Shown(False, f"Not proved: with the change, {with_it.name} {with_it.ending}. The tests {before}.")
    if without.result == "passed":
        return Shown(
            False,
            "Not proved: the tests pass with the change and without it. Either none of them notices it, as with a "
            "refactoring, or they load an installed or built copy, such as `dist/`, that the command does not rebuild.",
        )
    if without.verification.unloaded:
        return Shown(
            True,
            "Proved, but weakly: the tests pass with the change, and without it code failed to import or compile, or "
            "lacked a name. No assertion failed, so they need the new code but may not check what it does.",
        )
    asserted = failure_shown(f"{first.stdout}\n{first.stderr}") == "assertion"
    how = "an assertion failed" if asserted else "they failed, and the output names no assertion"
    return Shown(True, f"Proved: the tests pass with the change. Without it {how}: {without.name} {without.ending}.")
