"""Cuts a session into segments: the steps of one turn that were taken in one worktree, on one branch."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reporter.collect.branch.ownership import HeadMoment, OwnedEdit, Ownership
from reporter.collect.branch.places import Location, joined
from reporter.collect.branch.view import BranchView
from reporter.model.effects import BACK
from reporter.model.evidence import Records
from reporter.model.order import steady_clock, timestamp
from reporter.model.session import Command, Edit, Session, Statement, Step, ToolCall


@dataclass(eq=False)
class Segment:
    moment: HeadMoment | None
    """That of its first step. None outside the repository."""
    steps: list[Command | Edit | ToolCall] = field(default_factory=list)
    edits: list[tuple[Edit, OwnedEdit]] = field(default_factory=list)
    runs: list[tuple[Command, HeadMoment]] = field(default_factory=list)

    @property
    def stay(self) -> object:
        return self.moment and self.moment.stay


@dataclass
class Turn:
    """A turn lasts from one prompt to the next. What is said in it may be about any of its segments."""

    said: list[tuple[Step, Segment]] = field(default_factory=list)
    segments: dict[object, Segment] = field(default_factory=dict)


class TurnCutter:
    """It cuts one session and its sub-agents."""

    def __init__(self, records: Records, view: BranchView, ownership: Ownership) -> None:
        self._records, self._places, self._notes, self._ownership = records, view.places, view.notes, ownership
        self._sessions: dict[str | None, Session] = {session.id: session for session in records.sessions}
        self._believed = {name: session.branch for name, session in self._sessions.items()}
        """The branch that each session was last known to be on."""
        self._folders = {name: session.cwd for name, session in self._sessions.items()}

    def turns(self) -> list[Turn]:
        turns = [Turn()]
        for at, step in self._in_order():
            location = self._locate(step)
            if self._is_prompt(step) and turns[-1].segments:
                turns.append(Turn())
            moment = location and self._moment(step, location, at)
            segment = turns[-1].segments.setdefault(moment and moment.stay, Segment(moment))
            if not isinstance(step, Command | Edit | ToolCall):
                turns[-1].said.append((step, segment))
                continue
            segment.steps.append(step)
            if location and moment and isinstance(step, Edit):
                segment.edits.append((step, self._ownership.of(step, location.path, moment)))
            elif moment and isinstance(step, Command) and step.verifications:
                segment.runs.append((step, moment))
        return turns

    def _in_order(self) -> Iterator[tuple[float, Step]]:
        records, timed = self._records, list[tuple[float, Step]]()
        steps = [*records.statements, *records.commands, *records.edits, *records.tool_calls, *records.incidents]
        for source in {step.ref.source for step in steps}:
            own = sorted((step for step in steps if step.ref.source == source), key=lambda step: step.step)
            timed += zip(steady_clock([step.at for step in own]), own, strict=True)
        return iter(sorted(timed, key=lambda pair: (pair[0], pair[1].ref.source, pair[1].step)))

    def _is_prompt(self, step: Step) -> bool:
        session = self._sessions.get(step.session)
        return isinstance(step, Statement) and step.speaker == "user" and not (session and session.parent)

    def _locate(self, step: Step) -> Location | None:
        if isinstance(step, Edit):
            return self._places.of_edit(step)
        if isinstance(step, Command):
            self._folders[step.session] = step.cwd or self._folders.get(step.session)
            return self._places.of_command(step)
        folder = self._folders.get(step.session)
        if isinstance(step, ToolCall) and step.target and Path(target := joined(None, step.target)).is_absolute():
            folder = target
        return self._places.of_folder(folder)

    def _moment(self, step: Step, location: Location, at: float) -> HeadMoment:
        head, believed = location.head, step.branch or self._believed.get(step.session)
        entered = None
        if isinstance(step, Command):
            note = self._notes.of(step, head.root)
            if state := note and (note.before or note.after):
                believed = state.branch
                if step.proving:  # The reflog takes a HEAD that was detached at a branch for that branch.
                    return HeadMoment(head, at, head.position(at, believed), believed)
            effects = [] if step.failed else step.effects
            switches = [effect for effect in effects if effect.kind in ("switch", "branch")]
            entered = switches[-1].target if switches else None
            switches_first = switches and switches[0] is effects[0] and not switches[0].after_runs
            if switches_first and (entered in head.branches or entered == BACK):
                at, believed = max(at, timestamp(step.ended_at)), entered
        position = head.position(at, believed)
        # An agent may record the branch that it began on, or another worktree's. The reflog knows better.
        branch = head.branches[position] if head.covers(at) else believed or head.branches[-1]
        self._believed[step.session] = entered if entered in head.branches and entered else branch
        return HeadMoment(head, at, position, branch)
