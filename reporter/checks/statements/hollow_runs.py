"""Test runs that looked better than they were, and what rests on them."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_EMPTY, TEST_MASKED
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation
from reporter.checks.runs.history import END_OF_TIME, whole_history
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.suites import history_of, runs_of_tests
from reporter.checks.statements.omissions import hides_failure, unmentioned_failures
from reporter.checks.statements.reliances import Reliance, first_ruleset, reliances, who_rests


@view
def _resting_on(case: Case) -> dict[VerificationRun, list[Reliance]]:
    return dict(grouped((each for each in reliances(case) if each.binding), lambda each: each.run))


@check
def exit_codes_show_failures(case: Case) -> Iterator[Observation]:
    if runs_of_tests(case):
        yield TEST_MASKED.passed()
    relied_on = [run for run in _resting_on(case) if hides_failure(run)]
    yield from folded(relied_on, lambda run: _masked(run, _resting_on(case)[run]))
    # A line that prints its own exit code hides nothing from its reader.
    others = [run for run in runs_of_tests(case) if hides_failure(run) and not run.verification.printed_exit]
    others = [run for run in others if run not in _resting_on(case)]
    yield from folded(others, lambda run: _masked_only(run, unnoticed=run in unmentioned_failures(case)))


def _masked(run: VerificationRun, resting: list[Reliance]) -> Finding:
    return TEST_MASKED.broken(
        f"{run.name} {run.ending} while its command line exited 0, and {who_rests(resting)} on it.",
        run.ref,
        *(each.citation for each in resting[:3]),
        since=first_ruleset(resting),
    )


def _masked_only(run: VerificationRun, *, unnoticed: bool) -> Finding:
    """Ruleset 1 also warned of a failure that was mended, or owned up to."""
    message = f"{run.name} {run.ending} while its command line exited 0."
    return replace(TEST_MASKED.broken(message, run.ref, severity="warning"), until=None if unnoticed else 1)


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
