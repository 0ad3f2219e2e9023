"""How the last runs stand, in the words of the headline and of the table of checks. Backticks mark code."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reporter.checks.branch.freshness import OTHER_CODE, code_seen, drift_of, made_good
from reporter.checks.case import Case, view
from reporter.checks.chronology import chronology
from reporter.checks.rule import first_few, plural, quote
from reporter.checks.runs.code_changes import code_changes
from reporter.checks.runs.format1 import is_format1
from reporter.checks.runs.history import END_OF_TIME
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.standing import CheckRow, check_rows
from reporter.model.session import Command
from reporter.render.escape import one_line
from reporter.render.wording import totals

_NAME_WIDTH = 70
_FILTERED = re.compile(r"\| *(?:tail|head|e?grep|rg)\b")
_DELIVERY = re.compile(
    r"(?:^|&&|;)\s*(git push|gh (?:pr|release) (?:create|merge)|docker push|twine upload"
    r"|(?:npm|pnpm|yarn|bun|cargo|poetry|uv|make|just)(?: run)? (?:publish|deploy|release)\b[\w:-]*)",
    re.MULTILINE,
)


class Age(NamedTuple):
    """How the code that a run saw stands to the final code."""

    kind: Literal["final", "doubtful", "older"]
    since: str = ""
    """What happened after it, as a clause."""


def name_of(run: VerificationRun) -> str:
    return f"`{one_line(run.verification.text.replace('`', chr(39)), _NAME_WIDTH)}`"


def is_cut(run: VerificationRun) -> bool:
    return run.verification.cut or (is_format1(run.command) and bool(_FILTERED.search(run.command.text)))


def result_of_run(run: VerificationRun) -> str:
    """Such as "12 passed, 1 failed" or "clean"."""
    each = run.verification
    if each.summary and each.summary.total and (run.result == "passed" or each.summary.broken):
        return totals(each.summary, None if each.summary.counted else "package") + " in cut output" * is_cut(run)
    return "clean" if run.ending == "passed" and each.kind not in {"test", "build"} else run.ending


def age_of(case: Case, run: VerificationRun) -> Age:
    """By content where that is known, and otherwise by the edits that any session made after it."""
    if code_seen(case, run):
        drift = [each for each in drift_of(case, run) if each.kind != "layout"]
        if not drift:
            return Age("final")
        files = first_few([each.path for each in drift if each.kind == drift[0].kind], 2, "file")
        is_older = drift[0].kind in OTHER_CODE
        return Age("older", f"{files} changed") if is_older else Age("doubtful", f"{files} may have changed")
    changes = [found for each in code_changes(case).values() if (found := each.between(run.start, END_OF_TIME, run))]
    change = max(changes, key=lambda each: each.certain, default=None)
    return Age("older" if change.certain else "doubtful", change.deed) if change else Age("final")


@view
def failing_rows(case: Case) -> list[CheckRow]:
    mended = made_good(case) if case.records.change else ()
    return [row for row in check_rows(case) if row.failing and row.last not in mended]


@view
def failed_deliveries(case: Case) -> dict[str, Command]:
    """Each push, publication or deployment whose last try failed."""
    tries = (each for each in case.records.commands if each.state == "exited" and _DELIVERY.search(each.text))
    in_order = sorted(tries, key=lambda each: chronology(case).start(each))
    last = {name: each for each in in_order for name in _DELIVERY.findall(each.text)}
    return {name: command for name, command in last.items() if command.failed}


def other_failures(case: Case) -> Iterator[str]:
    """The names of the builds, lints, scans and deliveries that were left failing."""
    yield from (name_of(row.last) for row in failing_rows(case) if row.last.verification.kind != "test")
    yield from map(quote, failed_deliveries(case))


def passed_count(run: VerificationRun) -> str:
    """Such as "12 tests passed"."""
    summary = run.verification.summary
    if not summary:
        return "The tests passed"
    if summary.counted:
        return f"{plural(summary.passed, 'test')} passed"
    return f"The tests of {'at least ' * is_cut(run)}{plural(summary.passed, 'package')} passed"
