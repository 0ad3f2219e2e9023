"""The builds, lints, scans and deliveries that were left failing. Failing tests are the outcome's to tell."""

from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, chronology
from reporter.checks.phrases import DELIVERY
from reporter.checks.runs.drift import drift, worst
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.rows import failing_rows
from reporter.checks.runs.runs import Run
from reporter.model.session import Command


class LeftFailing(NamedTuple):
    """Each list has the latest run first."""

    standing: list[Run]
    overtaken: list[Run]
    """Those that later work may have put right."""


@view
def left_failing(case: Case) -> LeftFailing:
    found = LeftFailing([], [])
    for run in (row.last for row in failing_rows(case) if row.last.verification.kind != "test"):
        passing = whole_history(case).latest(("passed", run.verification.kind), END_OF_TIME)
        is_past = passing and passing.start > run.start and worst(drift(case, run))
        (found.overtaken if is_past else found.standing).append(run)
    return found


@view
def failed_commands(case: Case) -> dict[str, Command]:
    """Find each publication or deployment whose last try failed."""
    tries = [
        (name, command)
        for command in case.records.commands
        if command.state == "exited"
        for name in DELIVERY.findall(command.text)
    ]
    last = dict(sorted(tries, key=lambda pair: chronology(case).start(pair[1])))
    return {name: command for name, command in last.items() if command.failed and not command.verifications}
