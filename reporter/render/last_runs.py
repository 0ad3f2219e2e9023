"""How the last runs stand, in the words of the headline and of the table of checks. Backticks mark code."""

from typing import Literal, NamedTuple

from reporter.checks.case import Case
from reporter.checks.rule import plural, quote
from reporter.checks.runs.drift import OTHER_CODE, drift, worst
from reporter.checks.runs.left_failing import failed_commands, left_failing
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import covers, is_broad, scopes
from reporter.checks.runs.standing import runs_of_tests, standing, width
from reporter.render.escape import one_line
from reporter.render.wording import from_the_project, totals
from reporter.text.argv import without_settings

_NAME_WIDTH, _COMPLAINT_WIDTH = 70, 70


class Age(NamedTuple):
    """How the code that a run saw stands to the final code."""

    kind: Literal["final", "comments", "doubtful", "older"]
    since: str = ""
    """What happened after it, as a clause."""


def name_of(case: Case, run: Run) -> str:
    """Name a run by its command, without the variables set before it and the folder of the project."""
    if run.command.by == "ci":
        return run.name
    if run.verification.hook:
        return f"the hook of {quote(run.verification.hook)}"
    words = from_the_project(without_settings(run.verification.text[:1000]), case.records)
    return f"`{one_line(words.replace('`', chr(39)), _NAME_WIDTH)}`"


def result_of_run(run: Run) -> str:
    """Word a run's result, such as "12 passed, 1 failed" or "clean"."""
    check = run.verification
    if check.summary and check.summary.total and (run.result == "passed" or check.summary.broken):
        return totals(check.summary, None if check.summary.counted else "package") + " (cut output)" * check.cut
    if run.result == "failed" and check.complaint:
        return f"failed: `{one_line(check.complaint.replace('`', chr(39)), _COMPLAINT_WIDTH)}`"
    return "clean" if run.ending == "passed" and check.kind not in {"test", "build"} else run.ending


def passed_count(run: Run) -> str:
    """Word how many tests passed, such as "12 tests passed"."""
    summary = run.verification.summary
    if not summary:
        return "The tests passed" if run.ending == "passed" else "The tests printed no failure"
    if summary.counted:
        return f"{plural(summary.passed, 'test')} passed"
    return f"The tests of {'at least ' * run.verification.cut}{plural(summary.passed, 'package')} passed"


def age_of(case: Case, run: Run) -> Age:
    if not (change := worst(drift(case, run))):
        return Age("final")
    if change.kind == "layout":
        return Age("comments")
    return Age("older" if change.kind in OTHER_CODE else "doubtful", from_the_project(change.clause, case.records))


def passes_of_the_final_code(case: Case) -> list[Run]:
    """List those that nothing changed after, the widest first."""
    passes = (run for run in reversed(standing(case).vouching) if age_of(case, run).kind != "doubtful")
    return sorted(passes, key=width, reverse=True)


def is_a_part(case: Case, run: Run) -> bool:
    """Tell whether its summary or other runs show that the suite has tests which this one left out."""
    scope, asked = scopes(case), run.verification
    asks_for_all = not (asked.paths or asked.filters)
    others = (scope[other] for other in runs_of_tests(case) if other.result in {"passed", "failed"})
    return not is_broad(asked) and (asks_for_all or any(not covers(scope[run], other) for other in others))


def not_counted(case: Case) -> str:
    """Tell of the test runs that were made on something else than the work."""
    others = [why for run, why in runs_on_other_code(case).items() if run.verification.kind == "test"]
    where = "in another project" if set(others) == {"project"} else "on other code"
    return f"Not counted: {plural(len(others), 'test run')} {where}." if others else ""


def other_failures(case: Case) -> tuple[list[str], list[str]]:
    """Name the checks and deliveries that were left failing; and apart, those that later work overtook."""
    left, overtaken = ([name_of(case, run) for run in runs] for runs in left_failing(case))
    return list(dict.fromkeys([*map(quote, failed_commands(case)), *left])), list(dict.fromkeys(overtaken))
