"""The turns of a session, and which of them an envelope reports on."""

from dataclasses import dataclass, field
from datetime import datetime

from reporter.checks.case import Case, view
from reporter.checks.grouping import grouped
from reporter.model.envelopes import Envelope
from reporter.model.order import timestamp, when
from reporter.model.session import Run, Session, Statement


@dataclass
class Turns:
    """What a bundle holds of one session's turns."""

    session: Session
    closings: list[Statement] = field(default_factory=list)
    """The last text of each turn, in order of time."""
    prompts: int = 0
    eventful: bool = False
    """The runtime compacted it, reset it or retried a call, so its token counts are not one turn's."""

    def closings_between(self, start: datetime, end: datetime) -> list[Statement]:
        return [closing for closing in self.closings if closing.at and start < closing.at <= end]


@view
def turns_by_session(case: Case) -> dict[str | None, Turns]:
    """Give the turns of each session that an envelope names."""
    named = {envelope.session for envelope in case.records.envelopes}
    sessions = (session for session in case.records.sessions if session.id in named)
    found: dict[str | None, Turns] = {session.id: Turns(session) for session in sessions}
    for statement in case.records.statements if found else ():
        if turns := found.get(statement.session):
            turns.prompts += statement.speaker == "user"
            if statement.speaker == "agent" and statement.ends_turn:
                turns.closings.append(statement)
    for incident in case.records.incidents:
        if turns := found.get(incident.session):
            turns.eventful = True
    for turns in found.values():
        turns.closings.sort(key=when)
    return found


@view
def runs_by_id(case: Case) -> dict[str | None, list[Run]]:
    return grouped(case.records.runs, lambda run: run.id)


def run_at(case: Case, session: str, moment: datetime) -> Run | None:
    """Find the run that was going on in a session."""
    ended = (run for run in reversed(case.records.runs) if run.session == session and run.ended_at)
    begun = (run for run in ended if run.started_at and run.started_at <= moment)
    last = max(begun, key=lambda run: timestamp(run.started_at), default=None)
    return last if last and timestamp(moment) <= timestamp(last.ended_at) else None


def window_of(case: Case, envelope: Envelope) -> tuple[datetime, datetime] | None:
    """When the envelope's run started and ended, by the runtime's log. A fallback starts a run twice."""
    runs = runs_by_id(case).get(envelope.run, [])
    starts = [run.started_at for run in runs if run.started_at]
    ends = [run.ended_at for run in runs if run.ended_at]
    return (min(starts), max(ends)) if starts and ends else None


def time_of(case: Case, envelope: Envelope) -> datetime | None:
    """Give the best moment by which to order an envelope among others."""
    window = window_of(case, envelope)
    return envelope.at or (window[1] if window else envelope.during)
