"""Decides whose work an edit is. As a rule it is the branch's that next committed the file in that worktree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reporter.collect.branch.past import BranchPast
from reporter.collect.branch.places import HeadLog
from reporter.collect.branch.removed import ANY_BRANCH, Stay
from reporter.collect.branch.versions import Versions, is_whole_in, shows_in
from reporter.model.session import Edit

Owner = Literal["ours", "theirs", "nobody"]
"""`nobody`: no commit took it, as with a scratch file or a try that was given up."""


@dataclass(frozen=True, slots=True)
class HeadMoment:
    """This is where a worktree stood when a step was taken."""

    head: HeadLog
    at: float
    position: int
    branch: str | None

    @property
    def commit(self) -> str | None:
        return self.head.commit_at(self.position)

    @property
    def stay(self) -> tuple[HeadLog, int, str | None]:
        """Give a key that is equal for the steps between two switches of branch."""
        return self.head, self.head.stays[self.position], None if self.position else self.branch


@dataclass(frozen=True, slots=True)
class OwnedEdit:
    moment: HeadMoment
    owner: Owner
    committed: float
    """When a commit took it. Infinite if none has."""


class Ownership:
    def __init__(self, past: BranchPast, versions: Versions, removed: Mapping[Stay, float]) -> None:
        """`removed` has the stays in removed worktrees that were for the branch, each with its end."""
        self._removed = removed
        self.past, self._versions, self._files = past, versions, versions.files

    def is_on_branch(self, moment: HeadMoment) -> bool:
        """It is so under one of its names, but not in an earlier life of it, or detached at one of its commits."""
        past = self.past
        if until := self._end_of_stay(moment):
            return moment.at < until
        if moment.branch in past.names:
            return moment.at >= past.named_since or not moment.head.covers(moment.at)
        return moment.branch not in past.local_branches and moment.commit in past.own

    def is_at_own_commit(self, moment: HeadMoment) -> bool:
        return moment.commit in self.past.own and moment.branch not in self.past.other_branches

    def of(self, edit: Edit, path: str, moment: HeadMoment) -> OwnedEdit:
        past, here = self.past, self.is_on_branch(moment)
        if not here and self._end_of_stay(moment):
            return OwnedEdit(moment, "theirs", float("inf"))
        head = moment.head
        for position in range(head.surely_before(moment.at), len(head.entries)):
            entry = head.entries[position]
            commit = past.commits.get(entry.commit)
            if not (entry.is_commit and commit and path in commit.paths):
                continue
            before = self._versions.in_commit(head.commit_at(position) or past.branch_range.base, path)
            after = self._versions.in_commit(commit.id, path)
            shows = shows_in(edit, before, after)
            is_later = head.branches[position] == moment.branch if shows is None else shows and is_whole_in(edit, after)
            if entry.second <= moment.at and not is_later:
                continue  # Within that second, the commit came first.
            # What the session does not show could be anything, so it is not followed far.
            took_it = shows or (shows is None and head.stays[position] - head.stays[moment.position] <= 1)
            if took_it or (here and commit.id in past.own):
                return OwnedEdit(moment, "ours" if commit.id in past.own else "theirs", entry.second)
            break
        is_ours = path in self._files.changed and (here or self._was_carried_over(edit, path, moment))
        return OwnedEdit(moment, "ours" if is_ours else "nobody", float("inf"))

    def _end_of_stay(self, moment: HeadMoment) -> float | None:
        root = moment.head.root
        return self._removed.get((root, moment.branch)) or self._removed.get((root, ANY_BRANCH))

    def _was_carried_over(self, edit: Edit, path: str, moment: HeadMoment) -> bool:
        """Say whether it was made before the branch was, and still not committed."""
        branch_range, head = self.past.branch_range, moment.head
        if head.root != branch_range.repository.root or path not in self._files.uncommitted:
            return False
        later = (entry.commit for entry in head.entries[moment.position :] if entry.is_commit)
        is_recent = head.stays[-1] - head.stays[moment.position] <= 1 and self.past.own.issuperset(later)
        if path in branch_range.untracked:  # Such a file lies around whichever branch is checked out.
            return is_recent and moment.branch not in self.past.other_branches - self.past.trunks
        shows = shows_in(edit, self._versions.in_commit(branch_range.tip, path), self._versions.now(path))
        return is_recent if shows is None else shows
