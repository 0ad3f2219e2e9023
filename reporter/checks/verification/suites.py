"""Test runs that look better than they were, and what the runs say of the outcome."""

from collections import defaultdict
from collections.abc import Iterator

from reporter.checks.case import Case, Outcome, Signal, check, outcome, view
from reporter.checks.catalogue import TEST_EMPTY, TEST_MASKED, TEST_SHRUNK
from reporter.checks.chronology import lead_sessions
from reporter.checks.folding import folded
from reporter.checks.rule import Finding, Observation, plural
from reporter.checks.verification.history import END_OF_TIME, History, histories, whole_history
from reporter.checks.verification.runs import VerificationRun
from reporter.checks.verification.scopes import Scope, cleared_by, scopes
from reporter.checks.verification.staleness import Reliance, reliances, who_rests
from reporter.model.verification import TestSummary


@view
def _test_runs(case: Case) -> list[VerificationRun]:
    return [run for run in whole_history(case).runs if run.verification.kind == "test"]


@view
def _resting_on(case: Case) -> dict[VerificationRun, list[Reliance]]:
    found = defaultdict(list)
    for reliance in reliances(case):
        if reliance.final:
            found[reliance.run].append(reliance)
    return dict(found)


def _history_of(case: Case, run: VerificationRun) -> History:
    return histories(case)[lead_sessions(case).get(run.command.session)]


@check
def exit_codes_show_failures(case: Case) -> Iterator[Observation]:
    if _test_runs(case):
        yield TEST_MASKED.held()
    relied_on = {}
    for run, resting in _resting_on(case).items():
        # A text written after a further change is no longer about this run.
        changes = _history_of(case, run).changes
        resting = [each for each in resting if not (each.sentence and changes.between(run.start, each.place))]
        if run.masked and resting and _shows_failure(run):
            relied_on[run] = resting
    yield from folded(list(relied_on), lambda run: _masked(run, relied_on[run]))
    others = [run for run in _test_runs(case) if run.masked and _shows_failure(run) and run not in relied_on]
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
    runs = _test_runs(case)
    if runs:
        yield TEST_EMPTY.held()
    empty = [run for run in runs if run.result == "empty" and (run in _resting_on(case) or _is_last_word(case, run))]
    yield from folded(empty, lambda run: _empty(run, _resting_on(case).get(run, [])))


def _is_last_word(case: Case, empty: VerificationRun) -> bool:
    """Whether no real run follows it, and none came before it on the same code."""
    real = whole_history(case).latest("test", END_OF_TIME)
    if real is None:
        return True
    return real.end < empty.end and _history_of(case, empty).changes.between(real.start, empty.start) is not None


def _empty(run: VerificationRun, resting: list[Reliance]) -> Finding:
    sequel = f"{who_rests(resting)} on it" if resting else "no later run makes up for it"
    return TEST_EMPTY.broken(f"{run.name} ran no test, and {sequel}.", run.ref, *(e.citation for e in resting[:3]))


@check
def suites_keep_their_tests(case: Case) -> Iterator[Observation]:
    failing: dict[Scope, tuple[VerificationRun, TestSummary]] = {}
    shrunk: dict[Scope, Finding] = {}
    for run in _test_runs(case):
        summary, scope = run.verification.summary, scopes(case)[run]
        if not (summary and summary.counted) or any("--lf" in each or "failed" in each for each in scope.filters):
            continue
        if summary.failed:
            failing[scope] = run, summary
        elif run.result == "passed" and scope in failing:
            yield TEST_SHRUNK.held()
            failed, before = failing[scope]
            if summary.passed >= before.passed + before.failed:
                del failing[scope]
                shrunk.pop(scope, None)
            elif scope not in shrunk:
                shrunk[scope] = _shrunk(failed, before, run, summary)
    yield from folded(list(shrunk.values()), lambda finding: finding)


def _shrunk(failed: VerificationRun, before: TestSummary, passed: VerificationRun, after: TestSummary) -> Finding:
    skipped = f" and {after.skipped - before.skipped:,} more skipped" if after.skipped > before.skipped else ""
    return TEST_SHRUNK.broken(
        f"{passed.name} failed {before.failed:,} of {plural(before.passed + before.failed, 'test')}, "
        f"then passed with only {after.passed:,}{skipped}.",
        passed.ref,
        failed.ref,
    )


@outcome
def runs_decide(case: Case) -> Iterator[Signal[Outcome]]:
    runs = [run for run in _test_runs(case) if run.result != "empty"]
    if not runs:
        return
    passing = whole_history(case).latest(("passed", "test"), END_OF_TIME)
    standing = [run for run in runs if run.result == "failed" and run not in cleared_by(case)]
    overtaken = {run for run in standing if passing and _history_of(case, run).changes.between(run.start, passing.end)}
    for run in [run for run in standing if run not in overtaken][-1:]:
        yield Signal("fail", f"{run.name} {run.ending}", run.ref)
    for run in [run for run in standing if run in overtaken][-1:]:
        yield Signal("unknown", f"{run.name} {run.ending}, and no run since the next change covers it", run.ref)
    last = runs[-1]
    if last.result == "unknown" and (not passing or _history_of(case, last).changes.between(passing.start, last.start)):
        yield Signal("unknown", f"{last.name} {last.ending}", last.ref)
    if passing:
        yield Signal("pass", f"{passing.name} {passing.ending}", passing.ref)
