"""For each file of the change, whether a passing run saw it as it is shipped."""

from typing import Literal

from reporter.checks.branch.freshness import code_seen, drift_of, fresh_passes, runs_of
from reporter.checks.branch.stale import staleness
from reporter.checks.case import Case, view
from reporter.model.change import DriftKind

Tested = Literal["yes", "no", "perhaps", "but for comments", "not needed"]

_BY_DRIFT: dict[DriftKind, Tested] = {"code": "no", "unshipped": "no", "doubt": "perhaps", "layout": "but for comments"}


@view
def tested_files(case: Case) -> dict[str, Tested]:
    """By path."""
    change = case.records.change
    last = next((run for run in reversed(runs_of(case, "test", "passed")) if code_seen(case, run)), None)
    drift = [each for stale in staleness(case) if not stale.narrower for each in stale.drift]
    if last and not fresh_passes(case):
        drift = drift_of(case, last)
    found = {each.path: _BY_DRIFT[each.kind] for each in drift}
    return {
        each.path: "not needed" if each.documentation else found.get(each.path, "yes" if last else "no")
        for each in (change.files if change else ())
    }
