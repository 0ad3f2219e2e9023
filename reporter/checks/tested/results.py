"""How each test of the change ended on the code that is judged."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_UNRUN
from reporter.checks.grouping import grouped
from reporter.checks.rule import Observation, first_few, quote
from reporter.checks.runs.drift import is_fresh
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import runs_of_tests, standing
from reporter.model.base import Ref
from reporter.model.change import ChangedTest
from reporter.model.verification import TestEnding, TestResult

OwnResult = Literal["passed", "failed", "skipped", "not run", "unknown"]
WithoutChange = Literal["failed", "passed", "unknown"]

_RESULTS: dict[TestEnding, OwnResult] = {
    "failed": "failed",
    "passed": "passed",
    "expected failure": "skipped",
    "skipped": "skipped",
    "absent": "not run",
}
_NAMED = 3


class TestRow(NamedTuple):
    test: ChangedTest
    result: OwnResult = "unknown"
    run: Run | None = None
    """The run of this code that shows the result."""
    cases: int | None = None
    """How many tests that run counted it as."""
    without_change: WithoutChange = "unknown"
    """`changed_tests` fills this in."""


@view
def own_results(case: Case) -> list[TestRow]:
    tests = case.records.change.tests if case.records.change else []
    latest_first = (run for run in reversed(runs_of_tests(case)) if run.verification.tests and is_fresh(case, run))
    runs = sorted(latest_first, key=lambda run: run.command.by != "ci")
    return [TestRow(test, "not run") if test.change == "removed" else _ended(case, test, runs) for test in tests]


def result_in(case: Case, run: Run, test: ChangedTest) -> TestResult | None:
    return _by_test(case, run).get(test.digest)


@view
def _by_test(case: Case, run: Run) -> dict[str, TestResult]:
    return {result.digest: result for result in run.verification.tests}


def _ended(case: Case, test: ChangedTest, runs: list[Run]) -> TestRow:
    """CI decides, then the latest run. A skip counts only if no run did more, and a failure only while it stands."""
    found = [
        TestRow(test, _RESULTS[named.ending], run, named.cases)
        for run in runs
        if (named := result_in(case, run, test))
        if named.ending != "failed" or run in standing(case).open_failures
    ]
    return min(
        found,
        key=lambda row: (row.result == "skipped", not (row.run and row.run.in_ci), row.result != "failed"),
        default=TestRow(test),
    )


@check
def new_tests_ran(case: Case) -> Iterator[Observation]:
    added = [
        (row, result_in(case, row.run, row.test)) for row in own_results(case) if row.run and row.test.change == "added"
    ]
    if added:
        yield TEST_UNRUN.passed()
    unrun = (row for row, named in added if named and named.ending in ("absent", "skipped"))
    for (path, result, run), alike in grouped(unrun, lambda row: (row.test.path, row.result, row.run)).items():
        assert run
        names, are = first_few([row.test.name for row in alike], _NAMED, "test"), "are" if alike[1:] else "is"
        what = f"not among the tests that {run.name} ran" if result == "not run" else "skipped in every run"
        place = Ref(source=path, line=alike[0].test.line)
        yield TEST_UNRUN.broken(f"{names}, new in {quote(path)}, {are} {what}.", place, run.ref)
