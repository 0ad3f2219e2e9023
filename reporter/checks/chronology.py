"""One order for the steps of all sources, and which sessions did one piece of work."""

from collections import defaultdict
from datetime import datetime

from reporter.checks.case import Case, view
from reporter.model.order import steady_clock
from reporter.model.session import Command, Step

Place = tuple[float, str, int]
"""A time, a source and a step. Places sort as things happened."""
START_OF_TIME: Place = (0.0, "", 0)
END_OF_TIME: Place = (float("inf"), "", 0)
_AFTER_THE_WORK = 1e15


class Chronology:
    """Gives each step a place, by the steady clock of its source."""

    def __init__(self, case: Case) -> None:
        records = case.records
        times: dict[str, dict[int, datetime | None]] = defaultdict(dict)
        for step in (*records.statements, *records.edits, *records.commands):
            times[step.ref.source][step.step] = step.at
        for command in records.commands:
            times[command.ref.source][_last_step(command)] = command.ended_at or command.at
        self._clocks = {source: _clock(steps) for source, steps in times.items()}
        # CI and a description come after the work by their nature, whatever a clock says.
        for step in (command for command in records.commands if command.by == "ci"):
            self._clocks[step.ref.source] = dict.fromkeys(times[step.ref.source], _AFTER_THE_WORK)
        for step in (said for said in records.statements if said.is_of_the_change):
            self._clocks[step.ref.source] = {step.step: 2 * _AFTER_THE_WORK}

    def start(self, step: Step) -> Place:
        """Give the place of a statement, an edit or a command's call."""
        source = step.ref.source
        return self._clocks[source][step.step], source, step.step

    def end(self, command: Command) -> Place:
        source, step = command.ref.source, _last_step(command)
        return self._clocks[source][step], source, step


def _last_step(command: Command) -> int:
    return max(command.step, command.end_step)


def _clock(times: dict[int, datetime | None]) -> dict[int, float]:
    steps = sorted(times)
    return dict(zip(steps, steady_clock([times[step] for step in steps]), strict=True))


@view
def chronology(case: Case) -> Chronology:
    return Chronology(case)


@view
def lead_sessions(case: Case) -> dict[str | None, str]:
    """For each session, the one that leads its work: itself, or the topmost session that it is a sub-agent of.

    A session that is there only as the history of a fork belongs to that fork.
    """
    parents = {session.id: session.parent for session in case.records.sessions}
    for earlier, fork in _heirs(case).items():
        parents[earlier], parents[fork] = fork, None if parents[fork] == earlier else parents[fork]
    leads: dict[str | None, str] = {}
    for session in parents:
        chain = {session: None}
        while session not in leads and (parent := parents[session]) in parents and parent not in chain:
            session = parent or session
            chain[session] = None
        leads |= dict.fromkeys(chain, leads.get(session, session))
    return leads


def _heirs(case: Case) -> dict[str, str]:
    """Map each session that is only inherited history to its fork."""
    forks = {session.forked_from: session.id for session in case.records.sessions if session.forked_from}
    said = case.records.statements if forks else []
    history = {text.session for text in said if text.inherited} - {text.session for text in said if not text.inherited}
    return {earlier: fork for earlier, fork in forks.items() if earlier in history}
