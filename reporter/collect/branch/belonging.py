"""Decides which steps of a session belong to a branch.

Invariant: a prompt or a message is taken only from a turn that did no other work, since it may speak of that work.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

from reporter.collect.branch.ownership import HeadMoment, OwnedEdit, Ownership
from reporter.collect.branch.places import HeadLog, joined
from reporter.collect.branch.segments import Segment, Turn
from reporter.facts.shell.effects import revisions_named
from reporter.facts.shell.line import analyse
from reporter.model.session import Command, Edit, Step

Side = Literal["ours", "theirs", "idle"]
"""`idle`: it changed nothing, and nothing ties it to the branch's code."""


class Belonging:
    def __init__(
        self, turns: Iterable[Turn], ownership: Ownership, saw_the_change: Callable[[Command, HeadLog], bool]
    ) -> None:
        """`turns` are those of all sessions: one may test what another has edited."""
        self._ownership, self._saw_the_change = ownership, saw_the_change
        edits = (edit for turn in turns for segment in turn.segments.values() for _, edit in segment.edits)
        self._edits: dict[HeadLog, list[OwnedEdit]] = {}
        for edit in sorted((owned for owned in edits if owned.owner != "nobody"), key=_made_at):
            self._edits.setdefault(edit.moment.head, []).append(edit)
        past = ownership.past
        self._private_branches = past.other_branches - past.trunks

    def steps(self, turns: list[Turn]) -> list[Step]:
        """Pick the steps of one session that are the branch's.

        None are, unless it edited, tested or committed for it.
        """
        sides = {segment: self._side(segment) for turn in turns for segment in turn.segments.values()}
        if "ours" not in sides.values():
            return []
        self._settle_idle(turns, sides)
        return [step for turn in turns for step in self._of_turn(turn, sides)]

    def _side(self, segment: Segment) -> Side:
        if not segment.moment:
            return "theirs" if any(map(_works_on_a_project, segment.steps)) else "idle"
        owners = {owned.owner for _, owned in segment.edits}
        if owners - {"nobody"}:
            return "ours" if "ours" in owners else "theirs"
        commits = any(map(_commits_or_pushes, segment.steps))
        if not (owners or commits or segment.runs):
            return "idle"
        moment = segment.runs[-1][1] if segment.runs else segment.moment
        if any(self._saw_the_change(command, ran.head) for command, ran in segment.runs) and not owners:
            return "ours"
        is_on_a_clean_tree = any(command.proving for command, _ in segment.runs)
        if not is_on_a_clean_tree and (pending := self._last_uncommitted(moment)):
            return "ours" if pending.owner == "ours" else "theirs"
        if self._ownership.is_on_branch(moment) or (not owners and self._ownership.is_at_own_commit(moment)):
            return "ours"
        return "theirs" if owners or commits else "idle"

    def _last_uncommitted(self, moment: HeadMoment) -> OwnedEdit | None:
        """Find the last edit before a moment, if it was made on that branch and was still lying in the working tree."""
        edits = self._edits.get(moment.head, [])
        index = bisect_right(edits, moment.at, key=_made_at)
        last = edits[index - 1] if index else None
        return last if last and last.moment.stay == moment.stay and last.committed >= int(moment.at) else None

    def _settle_idle(self, turns: list[Turn], sides: dict[Segment, Side]) -> None:
        """Reading, asking and planning go with the work that they lead to."""
        past = self._ownership.past
        shared = {segment.stay for segment, side in sides.items() if side == "theirs"}
        next_work: dict[object, Side] = {}
        for turn in reversed(turns):
            segments = list(turn.segments.values())
            found = {sides[segment] for segment in segments}
            for segment in reversed(segments):
                if (moment := segment.moment) and sides[segment] == "idle":
                    if self._ownership.is_on_branch(moment):
                        is_ours = next_work.get(segment.stay, "theirs" if segment.stay in shared else "ours") == "ours"
                    else:
                        branches_off = segment is segments[0] and moment.branch in past.trunks and "ours" in found
                        is_ours = segment.stay not in shared and (branches_off or segment.stay in next_work)
                    if is_ours and "theirs" not in found:
                        sides[segment] = "ours"
                if sides[segment] != "idle":
                    next_work[segment.stay] = sides[segment]

    def _of_turn(self, turn: Turn, sides: dict[Segment, Side]) -> Iterator[Step]:
        ours = [segment for segment in turn.segments.values() if sides[segment] == "ours"]
        is_mixed = any(sides[segment] == "theirs" for segment in turn.segments.values())
        for segment in ours:
            theirs = [edit for edit, owned in segment.edits if owned.owner == "theirs"]
            is_mixed |= bool(theirs)
            yield from self._of_segment(segment, theirs)
        # A turn that only passed through the branch on its way to another is that one's.
        ends_elsewhere = not any(segment.edits or segment.runs for segment in ours) and any(
            last.moment and last.moment.branch in self._private_branches for last in list(turn.segments.values())[-1:]
        )
        if ours and not is_mixed and not ends_elsewhere:
            yield from (step for step, _ in turn.said)

    def _of_segment(self, segment: Segment, theirs: list[Edit]) -> Iterator[Step]:
        names = {Path(edit.path).name for edit in theirs}
        for step in segment.steps:
            if isinstance(step, Edit):
                if not any(step is other for other in theirs):
                    yield step
            elif not isinstance(step, Command):
                yield from () if theirs else (step,)
            elif not any(name in step.text for name in names) and (
                step.verifications or not self._is_about_others(step)
            ):
                yield from (step,) if step.verifications or not theirs else ()

    def _is_about_others(self, command: Command) -> bool:
        named = revisions_named(analyse(command.text)) if "git" in command.programs else ()
        return not self._private_branches.isdisjoint(named)


def _made_at(edit: OwnedEdit) -> float:
    return edit.moment.at


def _works_on_a_project(step: Step) -> bool:
    """Outside the repository, a file in a temporary folder or in the agent's own is no other work."""
    if isinstance(step, Edit):
        folders = Path(joined(step.cwd, step.path)).parents
        return any(folder != Path.home() and (folder / ".git").exists() for folder in folders)
    return isinstance(step, Command) and (bool(step.verifications) or _commits_or_pushes(step))


def _commits_or_pushes(step: Step) -> bool:
    return isinstance(step, Command) and any(effect.kind in ("commit", "push") for effect in step.effects)
