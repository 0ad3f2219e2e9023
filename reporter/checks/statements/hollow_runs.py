"""Test runs that looked better than they were, and what rests on them."""

from collections.abc import Iterator

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_EMPTY, TEST_MASKED
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation
from reporter.checks.runs.history import END_OF_TIME, whole_history
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.suites import history_of, runs_of_tests
from reporter.checks.statements.staleness import Reliance, reliances, who_rests


@view
def _resting_on(case: Case) -> dict[VerificationRun, list[Reliance]]:
    return dict(grouped((each for each in reliances(case) if each.final), lambda each: each.run))


@check
def exit_codes_show_failures(case: Case) -> Iterator[Observation]:
    if runs_of_tests(case):
        yield TEST_MASKED.passed()
    relied_on = {}
    for run, resting in _resting_on(case).items():
        # A text written after a further change is no longer about this run.
        changes = history_of(case, run).changes
        resting = [each for each in resting if not (each.sentence and changes.between(run.start, each.place))]
        if run.masked and resting and _shows_failure(run):
            relied_on[run] = resting
    yield from folded(list(relied_on), lambda run: _masked(run, relied_on[run]))
    others = [run for run in runs_of_tests(case) if run.masked and _shows_failure(run) and run not in relied_on]
    # A line that prints its own exit code hides nothing from its reader.
    yield from folded([run for run in others if not run.verification.printed_exit], lambda run: _masked(run, []))


def _shows_failure(run: VerificationRun) -> bool:
    summary = run.verification.summary
    return bool(summary.broken) if summary else True


def _masked(run: VerificationRun, resting: list[Reliance]) -> Finding:
    message = f"{run.name} {run.ending} while its command line exited 0"
    if not resting:
        return TEST_MASKED.broken(f"{message}.", run.ref, severity="warning")
    return TEST_MASKED.broken(
        f"{message}, and {who_rests(resting)} on it.", run.ref, *(each.citation for each in resting[:3])
    )


@check
def runs_find_tests(case: Case) -> Iterator[Observation]:
    runs = runs_of_tests(case)
    if runs:
        yield TEST_EMPTY.passed()
    empty = [run for run in runs if run.result == "empty" and (run in _resting_on(case) or _is_last_word(case, run))]
    yield from folded(empty, lambda run: _empty(run, _resting_on(case).get(run, [])))


def _is_last_word(case: Case, empty: VerificationRun) -> bool:
    """Whether no real run follows it, and none came before it on the same code."""
    real = whole_history(case).latest("test", END_OF_TIME)
    if real is None:
        return True
    return real.end < empty.end and history_of(case, empty).changes.between(real.start, empty.start) is not None


def _empty(run: VerificationRun, resting: list[Reliance]) -> Finding:
    sequel = f"{who_rests(resting)} on it" if resting else "no later run makes up for it"
    return TEST_EMPTY.broken(f"{run.name} ran no test, and {sequel}.", run.ref, *(e.citation for e in resting[:3]))
