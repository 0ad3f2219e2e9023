"""Test runs that looked better than they were, and what rests on them."""

from collections.abc import Iterator

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_EMPTY, TEST_MASKED
from reporter.checks.chronology import END_OF_TIME
from reporter.checks.claims.omissions import hides_failure, is_put_right_since, unmentioned_failures
from reporter.checks.claims.reliances import Reliance, finding_on, reliances
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import runs_of_tests
from reporter.checks.runs.suites import history_of


@view
def _resting_on(case: Case) -> dict[Run, list[Reliance]]:
    return dict(grouped((reliance for reliance in reliances(case) if reliance.binding), lambda reliance: reliance.run))


@check
def exit_codes_show_failures(case: Case) -> Iterator[Observation]:
    if runs_of_tests(case):
        yield TEST_MASKED.passed()
    relied_on = [run for run in _resting_on(case) if hides_failure(run)]
    relied_on.sort(key=lambda run: not all(reliance.mended for reliance in _resting_on(case)[run]))
    yield from folded(relied_on, lambda run: _masked(run, _resting_on(case)[run]))
    # A line that prints its own exit code hides nothing from its reader.
    for run in unmentioned_failures(case):
        if hides_failure(run) and not run.verification.printed_exit and run not in _resting_on(case):
            message = f"{run.name} {run.ending} while its command line exited 0."
            yield TEST_MASKED.broken(message, run.ref, severity="warning", mended=is_put_right_since(case, run))


def _masked(run: Run, resting: list[Reliance]) -> Finding:
    message = f"{run.name} {run.ending} while its command line exited 0, and {{}} on it."
    return finding_on(TEST_MASKED, message, resting, run.ref, is_error=True)


@check
def runs_find_tests(case: Case) -> Iterator[Observation]:
    runs = runs_of_tests(case)
    if runs:
        yield TEST_EMPTY.passed()
    empty = [run for run in runs if run.result == "empty" and (run in _resting_on(case) or _is_last_word(case, run))]
    yield from folded(empty, lambda run: _empty(run, _resting_on(case).get(run, [])))


def _is_last_word(case: Case, empty: Run) -> bool:
    """Whether no real run follows it, and none came before it on the same code."""
    real = whole_history(case).latest("test", END_OF_TIME)
    if real is None or empty.command.by == "ci":
        return True
    return real.end < empty.end and history_of(case, empty).changes.first(real.start, empty.start) is not None


def _empty(run: Run, resting: list[Reliance]) -> Finding:
    if resting:
        return finding_on(TEST_EMPTY, f"{run.name} ran no test, and {{}} on it.", resting, run.ref, is_error=False)
    return TEST_EMPTY.broken(f"{run.name} ran no test, and no later run makes up for it.", run.ref)
