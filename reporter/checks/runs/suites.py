"""Suites that lost tests."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TEST_SHRUNK
from reporter.checks.chronology import lead_sessions
from reporter.checks.folding import folded
from reporter.checks.rule import Finding, Observation, plural
from reporter.checks.runs.code_changes import NOT_THE_PROJECT
from reporter.checks.runs.history import History, histories
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import Scope, scopes
from reporter.checks.runs.standing import runs_of_tests
from reporter.model.verification import TestSummary


def history_of(case: Case, run: Run) -> History:
    return histories(case)[lead_sessions(case).get(run.command.session)]


@check
def suites_keep_their_tests(case: Case) -> Iterator[Observation]:
    failing: dict[tuple[str | None, Scope], tuple[Run, TestSummary]] = {}
    shrunk: dict[tuple[str | None, Scope], Finding] = {}
    for run in runs_of_tests(case):
        summary, scope = run.verification.summary, (run.clone, scopes(case)[run])
        is_a_retry = any("--lf" in option or "failed" in option for option in run.verification.filters)
        if is_a_retry or not (summary and summary.counted):
            continue
        if summary.failed_in and all(map(NOT_THE_PROJECT.match, summary.failed_in)):
            continue  # The runner had strayed into a copy of something.
        if summary.failed:
            failing[scope] = run, summary
        elif run.result == "passed" and scope in failing:
            yield TEST_SHRUNK.passed()
            failed, before = failing[scope]
            # A task may print its summary again when it fails.
            repeats = len(before.parts) if len(set(before.parts)) == 1 and not summary.parts else 1
            if summary.passed * repeats >= before.passed + before.failed:
                del failing[scope]
                shrunk.pop(scope, None)
            elif scope not in shrunk:
                shrunk[scope] = _shrunk(failed, before, run, summary)
    yield from folded(list(shrunk.values()), lambda finding: finding)


def _shrunk(failed: Run, before: TestSummary, passed: Run, after: TestSummary) -> Finding:
    skipped = f" and {after.skipped - before.skipped:,} more skipped" if after.skipped > before.skipped else ""
    return TEST_SHRUNK.broken(
        f"{passed.name} failed {before.failed:,} of {plural(before.passed + before.failed, 'test')}, "
        f"then passed with only {after.passed:,}{skipped}.",
        passed.ref,
        failed.ref,
    )
