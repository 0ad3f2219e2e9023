"""Did a passing run see the code that is shipped?"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from reporter.checks.branch.freshness import (
    OTHER_CODE,
    code_seen,
    drift_of,
    folder_in_repository,
    fresh_passes,
    is_fresh,
    made_good,
    open_failures,
    runs_of,
    takes_in,
)
from reporter.checks.case import Case, Outcome, Signal, check, outcome, view
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.rule import Citation, Finding, Observation, first_few
from reporter.checks.runs.languages import needs_another_suite
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import scopes
from reporter.model.change import GIT, Drift

_HAPPENED = {
    "code": "{files} changed after the last passing run of {run}",
    "unshipped": "The last passing run of {run} saw work in {files} that is not committed",
    "doubt": "{files} may have changed after the last passing run of {run}",
    "layout": "The comments or layout of {files} changed after the last passing run of {run}",
}
_CITED = 3


class StaleRun(NamedTuple):
    run: VerificationRun
    drift: list[Drift]
    """Files of one kind of drift."""
    narrower: VerificationRun | None = None
    """A run of a part, which has passed since."""

    @property
    def is_error(self) -> bool:
        return self.drift[0].kind in OTHER_CODE and not self.narrower


@view
def staleness(case: Case) -> list[StaleRun]:
    passes = [run for run in runs_of(case, "test", "passed") if code_seen(case, run)]
    fresh = fresh_passes(case)
    if not passes or any(is_fresh(case, run) for run in open_failures(case)):
        return []  # A failure of this very code is an honest record.
    if not fresh:
        return [_of_the_worst(passes[-1], drift_of(case, passes[-1]))]
    if not case.records.change:
        return []
    if behind := list(_suites_left_behind(case, passes, fresh)):
        return behind
    drifts = [drift_of(case, run) for run in fresh]
    return [_of_the_worst(fresh[-1], drifts[-1])] if all(drifts) else []


def _of_the_worst(run: VerificationRun, drift: list[Drift], narrower: VerificationRun | None = None) -> StaleRun:
    return StaleRun(run, [each for each in drift if each.kind == drift[0].kind], narrower)


def _suites_left_behind(case: Case, passes: list[VerificationRun], fresh: list[VerificationRun]) -> Iterator[StaleRun]:
    """The back end's tests say nothing of a change to the front end, and one file's tests little of the whole suite."""
    latest = list({scopes(case)[run]: run for run in fresh}.values())
    reported: list[VerificationRun] = []
    for run in reversed({scopes(case)[run]: run for run in passes}.values()):
        if is_fresh(case, run) or any(takes_in(case, other, run) for other in (*latest, *reported)):
            continue
        own = [each for each in drift_of(case, run) if each.kind == "code" and _could_test(case, run, each.path)]
        unseen = [each for each in own if not any(_could_test(case, other, each.path) for other in latest)]
        narrower = next((other for other in reversed(latest) if takes_in(case, run, other)), None)
        if unseen or (own and narrower and _ran_more(run, narrower)):
            reported.append(run)
            yield _of_the_worst(run, unseen or own, None if unseen else narrower)


def _could_test(case: Case, run: VerificationRun, path: str) -> bool:
    is_within = PurePosixPath(path).is_relative_to(folder_in_repository(case, run))
    return is_within and not needs_another_suite(scopes(case)[run].tool, path)


def _ran_more(wide: VerificationRun, narrow: VerificationRun) -> bool:
    first, second = wide.verification.summary, narrow.verification.summary
    return not (first and second and first.counted) or first.passed > second.passed


@check
def passing_runs_saw_the_shipped_code(case: Case) -> Iterator[Observation]:
    if case.records.code_seen and runs_of(case, "test", "passed"):
        yield TEST_STALE.passed()
        yield from (_finding(case, each) for each in staleness(case))


def _finding(case: Case, stale: StaleRun) -> Finding:
    seen, drift = code_seen(case, stale.run), stale.drift
    message = _clause(stale)
    if stale.narrower:
        message += f", and only {stale.narrower.name} has passed since"
    elif drift[0].kind == "code" and not any(each.edit for each in drift):
        message += ", and no session shows the edit"
    is_observed = seen is not None and seen.observed
    basis = "" if is_observed else " This is inferred: no hook noted the code that it saw."
    listing = "\n".join(each.path for each in drift[:20])
    return TEST_STALE.broken(
        f"{message}.{basis}",
        *[each.edit for each in drift if each.edit][:_CITED],
        stale.run.ref,
        Citation(GIT, listing),
        severity="error" if stale.is_error else "warning",
        since=2,
    )


def _clause(stale: StaleRun) -> str:
    files = first_few([each.path for each in stale.drift], _CITED, "file")
    return _HAPPENED[stale.drift[0].kind].format(files=files, run=stale.run.name)


@outcome
def only_the_shipped_code_counts(case: Case) -> Iterator[Signal[Outcome]]:
    for stale in (each for each in staleness(case) if each.is_error) if case.records.code_seen else ():
        clause = _clause(stale)
        yield Signal("unknown", clause[0].lower() + clause[1:], stale.run.ref, since=2)
    if not case.records.change:
        return
    if not any(runs_of(case, "test", result) for result in ("passed", "failed", "unknown")):
        yield from () if case.records.test_reports else [Signal("unknown", "no test ran", GIT, since=2)]
    elif not fresh_passes(case) and not staleness(case) and not open_failures(case):
        yield Signal("unknown", "no passing run is known to have seen this code", GIT, since=2)
    # The runs' own signal names only the last failure, which may be one that is made good.
    for run in open_failures(case)[-1:] if made_good(case) else ():
        yield Signal("fail" if is_fresh(case, run) else "unknown", f"{run.name} {run.ending}", run.ref, since=2)
