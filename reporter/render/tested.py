"""What is said of the changed lines that ran, and of the run without the change. Backticks mark code."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.claims.new_tests import may_hold_more
from reporter.checks.rule import first_few, plural
from reporter.checks.runs.drift import is_fresh
from reporter.checks.runs.standing import runs_in_ci, runs_of_tests
from reporter.checks.tested.lines import changed_lines, new_code
from reporter.checks.tested.proof import ONLY_UNLOADED, changed_tests, proof, under_test
from reporter.model.coverage import FileLines, stretches

_STRETCHES, _FILES = 4, 2


def of_the_change(case: Case) -> str:
    """Give the headline's sentences on whether the change itself is tested."""
    return " ".join((*_of_the_tests(case), *_of_the_lines(case)))


def _of_the_tests(case: Case) -> Iterator[str]:
    rows, change, (ending, run) = changed_tests(case), case.records.change, proof(case)
    noticing = [row.test for row in rows if row.without_change == "failed" and row.result != "failed"]
    # A helper, a table or a data file may bring tests that are not listed.
    if change and new_code(case) and not rows and not may_hold_more(change):
        yield "No test was added or changed."
    if count := sum(row.test.expects_else for row in rows):
        yield f"{plural(count, 'existing test asserts', 'existing tests assert')} something else."
    if ending == "passed":
        yield "The tests pass without the change too."
    elif run:
        noun = "new test" if all(test.change == "added" for test in noticing) else "test"
        is_the_one = len(noticing) == sum(row.test.change == "added" for row in rows) == 1 and noun != "test"
        who = "The new test" if is_the_one else plural(len(noticing), noun) if noticing else "The tests"
        weaker = ONLY_UNLOADED * run.verification.unloaded
        yield f"{who} {'fails' if len(noticing) == 1 else 'fail'} without the change{weaker}."


def _of_the_lines(case: Case) -> Iterator[str]:
    if not (lines := changed_lines(case)):
        return
    if lines.missed:
        yield f"{lines.missed:,} of {plural(lines.changed, 'changed line')} never ran."
    elif lines.changed and not lines.lacking:
        all_of_them = f"All {lines.changed:,} changed lines" if lines.changed > 1 else "The changed line"
        yield f"{all_of_them}{' in measured files' * bool(lines.unmeasured)} ran."
    if lines.lacking:
        yield f"No coverage was measured for {first_few(lines.lacking, _FILES, 'file')}."


def lines_that_ran(file: FileLines) -> tuple[str, str]:
    """Give a file's count, and the lines that it lacks."""
    if not file.measured:
        return "not measured", ""
    if not (file.ran or file.missed):
        return "none counted", ""
    found = stretches(file.missed)
    named = ", ".join(str(first) if first == last else f"{first}\u2013{last}" for first, last in found[:_STRETCHES])
    missed = f"{'lines' if file.missed[1:] else 'line'} {named}{', …' * (len(found) > _STRETCHES)}"
    return f"{len(file.ran):,} of {len(file.ran) + len(file.missed):,}", missed if found else ""


def not_measured(case: Case) -> str:
    """Say what else could be known of a branch, and how to add it."""
    was_tried = proof(case).run or any(run.command.proving and is_fresh(case, run) for run in runs_of_tests(case))
    lacks_lines = bool(new_code(case)) and not changed_lines(case)
    in_ci = [*["the whole suite in CI"] * (not runs_in_ci(case)), *["which changed lines ran"] * lacks_lines]
    files = "JUnit and coverage files" if in_ci[1:] else "a coverage file" if lacks_lines else "JUnit files"
    parts = [f"{' and '.join(in_ci)} (`--results` with {files})"] * bool(in_ci)
    parts += ["whether any test notices the change (`reporter prove`)"] * (not was_tried)
    return f"Not measured: {'; '.join(parts)}." if parts and under_test(case) else ""
