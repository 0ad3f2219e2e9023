"""Each check with its runs and its last result, for the report."""

from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.grouping import grouped
from reporter.checks.runs.code_changes import changes_around
from reporter.checks.runs.drift import is_fresh
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import Result, Run
from reporter.checks.runs.scopes import scopes
from reporter.checks.runs.stand_ins import has_changed, is_formatted_since, stand_in
from reporter.checks.runs.standing import is_put_right, standing, width

_KINDS = ("test", "typecheck", "lint", "build", "scan")


class CheckRow(NamedTuple):
    """The runs that asked for the same thing, however it was typed. Runs on other code are left out."""

    runs: list[Run]
    last: Run
    """The last that has a result, unless the code changed before one that has none, or an earlier one saw this code."""
    mended_by: Run | None
    """If that one failed: the later run of another row that put it right."""
    failing: bool

    @property
    def results(self) -> list[Result]:
        return [run.result for run in self.runs]


@view
def check_rows(case: Case) -> list[CheckRow]:
    """List the rows: those left failing first, then by kind, and within a kind the widest first."""
    alike = grouped(whole_history(case).runs, lambda run: (run.clone, scopes(case)[run]))
    rows = sorted((_row(case, runs) for runs in alike.values()), key=lambda row: width(row.last), reverse=True)
    return sorted(rows, key=lambda row: (not row.failing, _KINDS.index(row.last.verification.kind)))


@view
def failing_rows(case: Case) -> list[CheckRow]:
    """List the rows that are left failing, the latest first."""
    rows = [row for row in check_rows(case) if row.failing]
    return sorted(rows, key=lambda row: row.last.start, reverse=True)


def _row(case: Case, runs: list[Run]) -> CheckRow:
    ended = [run for run in reversed(runs) if run.result in {"passed", "failed"}] or runs[-1:]
    if not (last := next((run for run in ended if run.snapshot and is_fresh(case, run)), None)):
        if ended[0].result == "passed":
            is_outdated = changes_around(case, ended[0]).first(ended[0].start, runs[-1].start) is not None
        else:  # Failing tests stand until some pass. Any other check may well have passed in silence.
            is_outdated = runs[-1].verification.kind != "test" and has_changed(case, ended[0], runs[-1])
            is_outdated &= runs[-1].has_ended
        last = runs[-1] if is_outdated else ended[0]
    if last.result != "failed" or is_put_right(case, last, standing(case).vouching):
        return CheckRow(runs, last, cleared_by(case).get(last), failing=False)
    other = stand_in(case, last) if last.verification.kind != "test" else None
    mender = other if other and other.start > last.start and has_changed(case, last, other) else None
    return CheckRow(runs, last, mender, failing=not (mender or is_formatted_since(case, last)))
