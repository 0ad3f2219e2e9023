"""Which steps of a session belong to a branch.

Invariant: a prompt or a message is taken only from a turn that did no other work, since it may speak of that work.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

from reporter.collect.branch.ownership import HeadMoment, OwnedEdit, Ownership
from reporter.collect.branch.places import HeadLog, joined
from reporter.collect.branch.stretches import Stretch, Turn
from reporter.model.session import Command, Edit, Step

Side = Literal["ours", "theirs", "idle"]
"""`idle`: it changed nothing, and nothing ties it to the branch's code."""

_COMMITS = re.compile(r"\bgit\b[^\n;&|]{0,200}?\s(?:commit|push)\b")
_ABOUT_BRANCHES = re.compile(r"\bgit\s+(?:switch|checkout|branch|worktree|log|diff|push)\b([^;&|\n]*)")


class Belonging:
    def __init__(
        self, turns: Iterable[Turn], ownership: Ownership, saw_the_change: Callable[[Command, HeadLog], bool]
    ) -> None:
        """`turns` are those of all sessions: one may test what another has edited."""
        self._ownership, self._saw_the_change = ownership, saw_the_change
        owned = (edit for turn in turns for stretch in turn.stretches.values() for _, edit in stretch.edits)
        self._edits: dict[HeadLog, list[OwnedEdit]] = {}
        for edit in sorted((each for each in owned if each.owner != "nobody"), key=_made_at):
            self._edits.setdefault(edit.moment.head, []).append(edit)
        past = ownership.past
        self._private_branches = past.other_branches - past.trunks

    def steps(self, turns: list[Turn]) -> list[Step]:
        """Those of one session that are the branch's. None are, unless it edited, tested or committed for it."""
        sides = {stretch: self._side(stretch) for turn in turns for stretch in turn.stretches.values()}
        if "ours" not in sides.values():
            return []
        self._settle_idle(turns, sides)
        return [step for turn in turns for step in self._of_turn(turn, sides)]

    def _side(self, stretch: Stretch) -> Side:
        if not stretch.moment:
            return "theirs" if any(map(_works_on_a_project, stretch.steps)) else "idle"
        owners = {owned.owner for _, owned in stretch.edits}
        if owners - {"nobody"}:
            return "ours" if "ours" in owners else "theirs"
        commits = any(isinstance(each, Command) and _COMMITS.search(each.text) for each in stretch.steps)
        if not (owners or commits or stretch.runs):
            return "idle"
        moment = stretch.runs[-1][1] if stretch.runs else stretch.moment
        if any(self._saw_the_change(command, each.head) for command, each in stretch.runs) and not owners:
            return "ours"
        if pending := self._last_uncommitted(moment):
            return "ours" if pending.owner == "ours" else "theirs"
        if self._ownership.is_on_branch(moment) or (not owners and self._ownership.is_at_own_commit(moment)):
            return "ours"
        return "theirs" if owners or commits else "idle"

    def _last_uncommitted(self, moment: HeadMoment) -> OwnedEdit | None:
        """The last edit before a moment, if it was made on that branch and was still lying in the working tree."""
        edits = self._edits.get(moment.head, [])
        index = bisect_right(edits, moment.at, key=_made_at)
        last = edits[index - 1] if index else None
        return last if last and last.moment.stay == moment.stay and last.committed >= int(moment.at) else None

    def _settle_idle(self, turns: list[Turn], sides: dict[Stretch, Side]) -> None:
        """Reading, asking and planning go with the work that they lead to."""
        past = self._ownership.past
        shared = {stretch.stay for stretch, side in sides.items() if side == "theirs"}
        next_work: dict[object, Side] = {}
        for turn in reversed(turns):
            stretches = list(turn.stretches.values())
            found = {sides[each] for each in stretches}
            for stretch in reversed(stretches):
                if (moment := stretch.moment) and sides[stretch] == "idle":
                    if self._ownership.is_on_branch(moment):
                        is_ours = next_work.get(stretch.stay, "theirs" if stretch.stay in shared else "ours") == "ours"
                    else:
                        branches_off = stretch is stretches[0] and moment.branch in past.trunks and "ours" in found
                        is_ours = stretch.stay not in shared and (branches_off or stretch.stay in next_work)
                    if is_ours and "theirs" not in found:
                        sides[stretch] = "ours"
                if sides[stretch] != "idle":
                    next_work[stretch.stay] = sides[stretch]

    def _of_turn(self, turn: Turn, sides: dict[Stretch, Side]) -> Iterator[Step]:
        ours = [each for each in turn.stretches.values() if sides[each] == "ours"]
        is_mixed = any(sides[each] == "theirs" for each in turn.stretches.values())
        for stretch in ours:
            theirs = [edit for edit, owned in stretch.edits if owned.owner == "theirs"]
            is_mixed |= bool(theirs)
            yield from self._of_stretch(stretch, theirs)
        # A turn that only passed through the branch on its way to another is that one's.
        ends_elsewhere = not any(each.edits or each.runs for each in ours) and any(
            each.moment and each.moment.branch in self._private_branches for each in list(turn.stretches.values())[-1:]
        )
        if ours and not is_mixed and not ends_elsewhere:
            yield from (step for step, _ in turn.said)

    def _of_stretch(self, stretch: Stretch, theirs: list[Edit]) -> Iterator[Step]:
        names = {Path(each.path).name for each in theirs}
        for step in stretch.steps:
            if isinstance(step, Edit):
                if not any(step is each for each in theirs):
                    yield step
            elif not isinstance(step, Command):
                yield from () if theirs else (step,)
            elif not any(name in step.text for name in names) and (
                step.verifications or not self._is_about_others(step)
            ):
                yield from (step,) if step.verifications or not theirs else ()

    def _is_about_others(self, command: Command) -> bool:
        words = (word.strip("\"'") for rest in _ABOUT_BRANCHES.findall(command.text) for word in rest.split())
        return not self._private_branches.isdisjoint(words)


def _made_at(edit: OwnedEdit) -> float:
    return edit.moment.at


def _works_on_a_project(step: Step) -> bool:
    """Outside the repository, a file in a temporary folder or in the agent's own is no other work."""
    if isinstance(step, Edit):
        folders = Path(joined(step.cwd, step.path)).parents
        return any(each != Path.home() and (each / ".git").exists() for each in folders)
    return isinstance(step, Command) and bool(step.verifications or _COMMITS.search(step.text))
