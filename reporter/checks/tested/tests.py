"""The tests that the change adds, changes or removes, each with its own result."""

from typing import Literal, NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.runs.runs import Run
from reporter.checks.tested.proof import WithoutChange
from reporter.model.change import ChangedTest

OwnResult = Literal["passed", "failed", "skipped", "not run", "unknown"]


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
    return [TestRow(test) for test in (case.records.change.tests if case.records.change else ())]
