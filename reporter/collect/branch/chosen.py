"""Lets through only a session's chosen steps, and takes out of its other records what tells of the rest."""

from collections.abc import Collection

from reporter.model.base import Record
from reporter.model.evidence import Records
from reporter.model.provenance import ClockStep, Damage, Limit, ToolVersion
from reporter.model.session import Command, Edit, Run, Session, Statement, Step, ToolCall


class ChosenSteps:
    """This is a branch's part of one session with its sub-agents."""

    def __init__(self, survey: Records, steps: list[Step], branches: Collection[str]) -> None:
        self._steps, self._branches = steps, branches
        self._keys = set(map(_key, steps))
        whole = (*survey.statements, *survey.commands, *survey.edits, *survey.tool_calls)
        left_out = [step for step in whole if _key(step) not in self._keys]
        self.is_partial = bool(left_out)
        self.other_sources = {step.ref.source for step in left_out} - {step.ref.source for step in steps}
        """The files of the sub-agents that did only other work."""
        self._told_of_more = any(isinstance(step, Statement) for step in left_out)

    def admits(self, record: Record) -> bool:
        if isinstance(record, Step):
            record.branch = record.branch if record.branch in self._branches else None
            return _key(record) in self._keys
        if isinstance(record, Session):
            return self._trim(record)
        if isinstance(record, Run) and self.is_partial:
            began, ended = record.started_at, record.ended_at
            return bool(began and ended and any(step.at and began <= step.at <= ended for step in self._steps))
        return not self.is_partial or isinstance(record, Damage | ClockStep | Limit | ToolVersion)

    def _trim(self, session: Session) -> bool:
        own = [step for step in self._steps if step.session == session.id]
        if self.is_partial:
            session.branch = session.branch if session.branch in self._branches else None
        if self._told_of_more:
            times = [at for step in own for at in (step.at, isinstance(step, Command) and step.ended_at) if at]
            session.started_at, session.ended_at = min(times, default=None), max(times, default=None)
            session.title = session.usage = session.commit = None
            session.cwd = next((step.cwd for step in own if isinstance(step, Command | Edit)), None)
            session.tool_calls = len({step.step for step in own if _is_call(step)})
        return bool(own) or (
            not session.parent and any(str(step.session).startswith(session.id) for step in self._steps)
        )


def _key(step: Step) -> tuple[str, int, type, str]:
    """A line of the shell that writes files shares its step with those edits, and each is chosen by itself."""
    return step.ref.source, step.step, type(step), step.path if isinstance(step, Edit) else ""


def _is_call(step: Step) -> bool:
    if isinstance(step, Edit):
        return step.tool != "shell"
    return isinstance(step, ToolCall) or (isinstance(step, Command) and step.by == "agent")
