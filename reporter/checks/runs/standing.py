"""What the runs show at the end: the outcome, the run to name for it, and each check's last result."""

from collections.abc import Iterator
from typing import NamedTuple

from reporter.checks.case import Case, Outcome, Signal, outcome, view
from reporter.checks.grouping import grouped
from reporter.checks.runs.code_changes import Change, changes_around
from reporter.checks.runs.format1 import is_format1
from reporter.checks.runs.history import END_OF_TIME, whole_history
from reporter.checks.runs.mending import cleared_by, passed_alone
from reporter.checks.runs.runs import Result, VerificationRun
from reporter.checks.runs.scopes import covers, is_broad, scopes
from reporter.checks.runs.suites import runs_of_tests

_KINDS = ("test", "typecheck", "lint", "build", "scan")


class CheckRow(NamedTuple):
    """The runs that asked for the same thing, however it was typed. Runs on other code are left out."""

    runs: list[VerificationRun]
    last: VerificationRun
    """The last that has a result, unless the code changed before one that has none."""
    mended_by: VerificationRun | None
    """If that one failed: the run of another row that put it right."""
    change_since: Change | None
    """What changed after it. None if it saw the final code, as far as the sessions show."""

    @property
    def results(self) -> list[Result]:
        return [run.result for run in self.runs]

    @property
    def failing(self) -> bool:
        return self.last.result == "failed" and self.mended_by is None


@view
def check_rows(case: Case) -> list[CheckRow]:
    """Those that are left failing come first, then by kind, and within a kind the widest."""
    rows = [_row(case, runs) for runs in grouped(whole_history(case).runs, scopes(case).get).values()]
    rows.sort(key=lambda row: _width(row.last), reverse=True)
    return sorted(rows, key=lambda row: (not row.failing, _KINDS.index(row.last.verification.kind)))


def _row(case: Case, runs: list[VerificationRun]) -> CheckRow:
    told = next((run for run in reversed(runs) if run.result in {"passed", "failed"}), runs[-1])
    last = runs[-1] if told.result == "passed" and _change(case, told, runs[-1]) else told
    change = changes_around(case, last).between(last.start, END_OF_TIME, last)
    return CheckRow(runs, last, cleared_by(case).get(last), change)


def _change(case: Case, earlier: VerificationRun, later: VerificationRun) -> Change | None:
    return changes_around(case, earlier).between(earlier.start, later.start, earlier)


def _width(run: VerificationRun) -> tuple[bool, bool, int, int]:
    each = run.verification
    count = each.summary.total if each.summary and each.summary.counted else 0
    return is_broad(each), not each.filters, count, len(each.paths)


@view
def open_failures(case: Case) -> list[VerificationRun]:
    return [run for run in runs_of_tests(case) if run.result == "failed" and run not in cleared_by(case)]


@view
def widest_standing(case: Case) -> VerificationRun | None:
    """Of the passing test runs that saw the same code as the last one, and that no later failure undid, the widest."""
    passes = [run for run in runs_of_tests(case) if run.result == "passed"]
    if not passes or is_format1(passes[-1].command):
        return passes[-1] if passes else None
    scope, failures = scopes(case), open_failures(case)[-1:]
    standing = [
        run
        for run in reversed(passes)
        if not ((change := _change(case, run, passes[-1])) and change.certain)
        and not any(failed.start > run.start and covers(scope[run], scope[failed]) for failed in failures)
    ]
    widest = max(standing, key=_width, default=passes[-1])
    return next((run for run in standing if covers(scope[run], scope[widest])), widest)


def telling_run(case: Case) -> VerificationRun | None:
    """The test run to put in a headline: a failure that stands, or else the widest pass."""
    failures = [run for run in open_failures(case) if not _doubt(case, run)]
    return failures[-1] if failures else widest_standing(case)


def _doubt(case: Case, failed: VerificationRun) -> str | None:
    """Why a failure that nothing cleared may no longer hold."""
    passing = whole_history(case).latest(("passed", "test"), END_OF_TIME)
    if passing is None:
        return None
    if changes_around(case, failed).could_mend(failed.start, passing.end):
        return "no run since the next change covers it"
    if is_format1(failed.command):
        return None
    if passed_alone(case, failed):
        return "what failed then passed on its own"
    return "a later run passed" if not failed.verification.summary and passing.start > failed.start else None


@outcome
def runs_decide(case: Case) -> Iterator[Signal[Outcome]]:
    runs = [run for run in runs_of_tests(case) if run.result != "empty"]
    if not runs:
        return
    doubts = {run: _doubt(case, run) for run in open_failures(case)}
    for run in [run for run, doubt in doubts.items() if not doubt][-1:]:
        yield Signal("fail", f"{run.name} {run.ending}", run.ref)
    for run in [run for run, doubt in doubts.items() if doubt][-1:]:
        yield Signal("unknown", f"{run.name} {run.ending}, and {doubts[run]}", run.ref)
    last, passing = runs[-1], whole_history(case).latest(("passed", "test"), END_OF_TIME)
    if last.result == "unknown" and (
        not passing or changes_around(case, last).between(passing.start, last.start, last)
    ):
        yield Signal("unknown", f"{last.name} {last.ending}", last.ref)
    if widest := widest_standing(case):
        yield Signal("pass", f"{widest.name} {widest.ending}", widest.ref)
