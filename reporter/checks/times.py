"""Causes come before their effects."""

from collections.abc import Iterator
from datetime import datetime

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TIME_ORDER, TIME_WINDOW
from reporter.checks.rule import Observation, quote, sentence, span
from reporter.model.base import Ref

Moment = tuple[str, datetime | None, Ref]
"""What happened, when, and where that is written."""


def cause_precedes_effect(case: Case, cause: Moment | None, effect: Moment | None) -> Iterator[Observation]:
    if cause and effect and cause[1] and effect[1]:
        gap = span((cause[1] - effect[1]).total_seconds())
        message = sentence(f"{effect[0]} is dated {gap} before {cause[0]}")
        yield TIME_ORDER.expect(case.in_order(cause[1], effect[1]), message, effect[2], cause[2])


@check
def runs_end_after_they_start(case: Case) -> Iterator[Observation]:
    sessions = {session.id: session for session in case.records.sessions}
    for run in case.records.runs:
        name, end = f"run {quote(run.id)}", run.end_ref or run.ref
        started, ended = ("its start", run.started_at, run.ref), (f"the end of {name}", run.ended_at, end)
        yield from cause_precedes_effect(case, started, ended)
        session = sessions.get(run.session)
        if session and session.started_at and run.ended_at:
            # A run may come after the last row, if it failed before it wrote one, but never before the first.
            early = span((session.started_at - run.ended_at).total_seconds())
            message = sentence(f"{name} ended {early} before its session began")
            yield TIME_WINDOW.expect(case.in_order(session.started_at, run.ended_at), message, end, session.ref)
    # A session's own rows may run backwards, which is `time.skew`; a capture reads one clock.
    for command in (command for command in case.records.commands if command.by == "capture"):
        ended = f"the end of {quote(command.text)}", command.ended_at, command.result_ref or command.ref
        yield from cause_precedes_effect(case, ("its start", command.at, command.ref), ended)
