"""The builds, lints, scans and deliveries that were left failing. Failing tests are the outcome's to tell."""

from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, chronology
from reporter.checks.phrases import DELIVERY
from reporter.checks.runs.drift import drift, worst
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import after_a_change
from reporter.checks.runs.rows import failing_rows
from reporter.checks.runs.runs import Run
from reporter.checks.runs.stand_ins import stand_in
from reporter.model.session import Command
from reporter.model.verification import WITHOUT_SETTINGS


class LeftFailing(NamedTuple):
    """Each list has the latest run first."""

    standing: list[Run]
    overtaken: list[Run]
    """Those that another check's pass casts doubt on."""


@view
def left_failing(case: Case) -> LeftFailing:
    found = LeftFailing([], [])
    for run in (row.last for row in failing_rows(case) if row.last.verification.kind != "test"):
        (found.overtaken if _is_overtaken(case, run) else found.standing).append(run)
    return found


def _is_overtaken(case: Case, failed: Run) -> bool:
    check = failed.verification
    if not set(WITHOUT_SETTINGS).isdisjoint(check.filters):
        return True
    if (other := stand_in(case, failed)) and (other.start > failed.start or _is_a_probe(case, failed, other)):
        return True
    later = (whole_history(case).latest(key, END_OF_TIME) for key in (("passed", check.kind), check.kind))
    unbroken = [run for run in later if run and run.start > failed.start and run.result != "failed"]
    may_be_its_tool = check.task and any(run.result == "passed" and not run.verification.task for run in unbroken)
    return may_be_its_tool or bool(unbroken and worst(drift(case, failed)))


def _is_a_probe(case: Case, failed: Run, own: Run) -> bool:
    """The project's own task had passed on that code, and a tool was then tried by hand on a part of it."""
    check = failed.verification
    is_by_hand = not check.task and bool(check.paths or check.filters)
    return is_by_hand and own.verification.kind == check.kind and not after_a_change(case, own, failed)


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
