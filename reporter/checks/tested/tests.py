"""The tests that the change adds, changes or removes, each with its own result."""

from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.runs.runs import Run
from reporter.checks.tested.proof import WithoutChange, without_change
from reporter.checks.tested.results import OwnResult, own_results
from reporter.model.change import ChangedTest


class TestRow(NamedTuple):
    test: ChangedTest
    result: OwnResult = "unknown"
    run: Run | None = None
    """The run of this code that shows the result."""
    cases: int | None = None
    """How many tests that run counted it as."""
    without_change: WithoutChange = "unknown"


@view
def changed_tests(case: Case) -> list[TestRow]:
    return [
        TestRow(test, result, run, named.cases if named else None, without_change(case, test))
        for test, result, run, named in own_results(case)
    ]
