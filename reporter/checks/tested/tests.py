"""The tests that the change adds, changes or removes, each with its own result."""

from reporter.checks.case import Case, view
from reporter.checks.tested.proof import without_change
from reporter.checks.tested.results import TestRow, own_results


@view
def changed_tests(case: Case) -> list[TestRow]:
    return [row._replace(without_change=without_change(case, row.test)) for row in own_results(case)]
