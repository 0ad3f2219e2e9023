"""How the last runs stand, in the words of the headline and of the table of checks. Backticks mark code."""

import re
from typing import Literal, NamedTuple

from reporter.checks.branch.freshness import OTHER_CODE, code_seen, drift_of, made_good
from reporter.checks.case import Case, view
from reporter.checks.chronology import chronology
from reporter.checks.rule import first_few, plural, quote
from reporter.checks.runs.code_changes import code_changes
from reporter.checks.runs.format1 import is_format1
from reporter.checks.runs.history import END_OF_TIME, whole_history
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import is_broad
from reporter.checks.runs.standing import CheckRow, check_rows
from reporter.model.session import Command, Edit
from reporter.render.escape import one_line
from reporter.render.wording import from_the_project, totals

_NAME_WIDTH, _COMPLAINT_WIDTH = 70, 70
_SETTINGS = re.compile(r"""^(?:env +)?(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])* +)+""")
_FILTERED = re.compile(r"\| *(?:tail|head|e?grep|rg)\b")
_DELIVERY = re.compile(
    r"(?:^|&& *|; *)(docker push|twine upload"
    r"|(?:npm|pnpm|yarn|bun|cargo|poetry|uv|make|just)(?: run)? (?:publish|deploy|release)\b[\w:-]*)"
)
_SCANNERS = {"bandit", "gitleaks", "gosec", "govulncheck", "pip-audit", "semgrep", "trivy"}


class Age(NamedTuple):
    """How the code that a run saw stands to the final code."""

    kind: Literal["final", "comments", "doubtful", "older"]
    since: str = ""
    """What happened after it, as a clause."""


def name_of(case: Case, run: VerificationRun) -> str:
    """Its command, without the variables set before it and the folder of the project."""
    if run.verification.hook:
        return f"the hook of {quote(run.verification.hook)}"
    words = from_the_project(_SETTINGS.sub("", run.verification.text[:1000]), case.records)
    return f"`{one_line(words.replace('`', chr(39)), _NAME_WIDTH)}`"


def is_cut(run: VerificationRun) -> bool:
    return run.verification.cut or (is_format1(run.command) and bool(_FILTERED.search(run.command.text)))


def result_of_run(run: VerificationRun) -> str:
    """Such as "12 passed, 1 failed" or "clean"."""
    each = run.verification
    if each.summary and each.summary.total and (run.result == "passed" or each.summary.broken):
        return totals(each.summary, None if each.summary.counted else "package") + " (cut output)" * is_cut(run)
    if run.result == "failed" and each.complaint:
        return f"failed: `{one_line(each.complaint.replace('`', chr(39)), _COMPLAINT_WIDTH)}`"
    return "clean" if run.ending == "passed" and each.kind not in {"test", "build"} else run.ending


def passed_count(run: VerificationRun) -> str:
    """Such as "12 tests passed"."""
    summary = run.verification.summary
    if not summary:
        return "The tests passed" if run.ending == "passed" else "The tests printed no failure"
    if summary.counted:
        return f"{plural(summary.passed, 'test')} passed"
    return f"The tests of {'at least ' * is_cut(run)}{plural(summary.passed, 'package')} passed"


def age_of(case: Case, run: VerificationRun) -> Age:
    """By content where that is known, and otherwise by the edits that any session made after it."""
    if code_seen(case, run):
        drift = drift_of(case, run)
        if not drift or drift[0].kind == "layout":
            return Age("comments" if drift else "final")
        files = first_few([each.path for each in drift if each.kind == drift[0].kind], 2, "file")
        is_older = drift[0].kind in OTHER_CODE
        return Age("older", f"{files} changed") if is_older else Age("doubtful", f"{files} may have changed")
    sessions = code_changes(case).values()
    firsts = [found for each in sessions if (found := each.between(run.start, END_OF_TIME, run))]
    if certain := next((each for each in firsts if each.certain), None):
        return Age("older", from_the_project(certain.deed, case.records))
    later = (change for each in sessions for change in each.all_between(run.start, END_OF_TIME))
    if doubtful := next((each for each in later if not (isinstance(each.step, Edit) and each.step.cosmetic)), None):
        return Age("doubtful", from_the_project(doubtful.deed, case.records))
    return Age("comments" if firsts else "final")


def wider_before(case: Case, run: VerificationRun) -> VerificationRun | None:
    """If this ran a part of the tests: a pass of the suite, or else of more tests, that saw older code."""
    if is_broad(run.verification):
        return None
    rows = (row for row in check_rows(case) if row.last.result == "passed" and row.last.verification.kind == "test")
    wider = [row.last for row in rows if is_broad(row.last.verification) or _passed(row.last) > _passed(run) > 0]
    widest = max(wider, key=lambda each: (is_broad(each.verification), each.start), default=None)
    return widest if widest and age_of(case, widest).kind == "older" else None


def _passed(run: VerificationRun) -> int:
    summary = run.verification.summary
    return summary.passed if summary and summary.counted else 0


@view
def failing_rows(case: Case) -> list[CheckRow]:
    """The latest first."""
    mended = made_good(case) if case.records.change else ()
    rows = [row for row in check_rows(case) if row.failing and row.last not in mended]
    return sorted(rows, key=lambda row: row.last.start, reverse=True)


@view
def failed_commands(case: Case) -> dict[str, Command]:
    """Each publication or deployment whose last try failed. In format 1 also each scan, which it took for no check."""
    tries = [(name, each) for each in case.records.commands if each.state == "exited" for name in _telling_parts(each)]
    last = dict(sorted(tries, key=lambda pair: chronology(case).start(pair[1])))
    return {name: command for name, command in last.items() if command.failed and not command.verifications}


def _telling_parts(command: Command) -> list[str]:
    scans = [each for each in command.programs if each in _SCANNERS] if is_format1(command) else []
    return [*_DELIVERY.findall(command.text), *scans]


def other_failures(case: Case) -> tuple[list[str], list[str]]:
    """The builds, lints, scans and deliveries that were left failing; and apart, those that later work overtook."""
    standing, overtaken = list(map(quote, failed_commands(case))), list[str]()
    for run in (row.last for row in failing_rows(case) if row.last.verification.kind != "test"):
        passing = whole_history(case).latest(("passed", run.verification.kind), END_OF_TIME)
        is_past = passing and passing.start > run.start and age_of(case, run).kind != "final"
        (overtaken if is_past else standing).append(name_of(case, run))
    return list(dict.fromkeys(standing)), list(dict.fromkeys(overtaken))
