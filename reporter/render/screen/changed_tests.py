"""The tests that the change adds, changes or removes, as rows of a table. Backticks mark code."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, plural, quote
from reporter.checks.tested.proof import changed_tests
from reporter.checks.tested.results import TestRow
from reporter.model.base import Ref

_RESULTS = {
    "failed": "❌ failed",
    "not run": "⚠️ not run",
    "skipped": "➖ skipped",
    "unknown": "",
    "passed": "✅ passed",
}
_WITHOUT = {"failed": "fails", "passed": "passes", "unknown": ""}


@dataclass(frozen=True)
class TestLine:
    name: str
    change: str
    result: str
    without: str
    """How it ends without the change. It and `result` are empty where that is not known."""
    hunk: Ref | None = None


def test_lines(case: Case, room: int) -> list[TestLine]:
    """List them, with those that need a look first. If there is no room for all, like ones in a file are one row."""
    rows = sorted(changed_tests(case), key=_rank)
    alike = grouped(rows, lambda row: id(row) if len(rows) <= room else (row.test.path, _line(row, "", None)))
    namesakes = grouped(rows, lambda row: row.test.name)
    lines = []
    for first, *others in alike.values():
        test = first.test
        name = quote(test.name)
        if others:
            name = f"{plural(len(others) + 1, 'test')} in {quote(test.path)}"
        elif len(namesakes[test.name]) > 1:
            name += f" in {quote(test.scope[-1] if test.scope else test.path)}"
        lines.append(_line(first, name, Ref(source=test.path, line=test.hunk.line) if test.hunk else None))
    return lines


def result_heading(case: Case) -> str:
    runs = [row.run for row in changed_tests(case) if row.run]
    return "In CI" if all(run.command.by == "ci" for run in runs) else "Result"


def changed_expectations(case: Case) -> Iterator[Citation]:
    """A weakened test's lines are those of its finding."""
    change = case.records.change
    weakened = {(found.path, *found.scope, found.test) for found in change.weakenings} if change else set()
    for test in (row.test for row in sorted(changed_tests(case), key=_rank)):
        if test.hunk and (test.path, *test.scope, test.name) not in weakened:
            yield Citation(Ref(source=test.path, line=test.hunk.line), test.hunk.text, is_diff=True)


def _line(row: TestRow, name: str, hunk: Ref | None) -> TestLine:
    result = "" if row.test.change == "removed" else _RESULTS[row.result]
    change = "asserts something else" if row.test.expects_else else "renamed" if row.test.was else row.test.change
    return TestLine(name, change, result, _WITHOUT[row.without_change], hunk)


def _rank(row: TestRow) -> tuple[int, bool, bool]:
    test = row.test
    gravity = list(_RESULTS).index(row.result) if test.change != "removed" else len(_RESULTS)
    return min(gravity, 3), not (test.expects_else or test.change == "removed"), test.change != "added"
