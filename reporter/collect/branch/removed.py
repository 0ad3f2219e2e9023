"""Finds the branch's work in worktrees that were removed. Their reflogs went with them, so only content can tell."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path

from reporter.collect.branch.places import joined
from reporter.collect.branch.versions import Versions, is_whole_in, shows_in
from reporter.collect.branch.view import BranchView
from reporter.collect.inputs.walk import real_folder
from reporter.git.working_tree import TRUNK_NAMES
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.session import Edit, Session

ANY_BRANCH = "*"
"""A session that began elsewhere records the branch of that place, and not the worktree's."""

Stay = tuple[Path, str | None]
"""This is a worktree's root, and a branch that was checked out in it."""
EditsByPath = dict[str, list[Edit]]


class RemovedWorktrees:
    def __init__(self, view: BranchView, versions: Versions) -> None:
        self._places, self._past, self._versions = view.places, view.past, versions

    def recover(self, surveys: Sequence[Records]) -> dict[Stay, float]:
        """Add them to the map. Return each stay whose work the branch committed, with when it turned to other work."""
        edits = [(edit, session) for records in surveys for edit, session in _edits(records)]
        for began in (session for records in surveys for session in records.sessions):
            # Agents make worktrees inside the project. The project itself was never on their branch.
            location, folder = self._places.of_folder(began.cwd), began.cwd or ""
            if location and began.branch not in (None, *location.head.branches) and is_gone(folder):
                self._places.add_removed(Path(folder))
        roots = {root for edit, _ in edits if (root := self._root_of(edit))}
        stays: dict[Stay, EditsByPath] = defaultdict(lambda: defaultdict(list))
        written_here: set[tuple[object, ...]] = set()
        for edit, session in sorted(edits, key=lambda pair: when(pair[0])):
            file = _file(edit)
            if root := next((above for above in reversed(file.parents) if above in roots), None):
                began_there = session and session.cwd and real_folder(session.cwd).is_relative_to(root)
                branch = (edit.branch or session.branch) if session and began_there else ANY_BRANCH
                if self._is_known(path := file.relative_to(root).as_posix()):
                    stays[root, branch][path].append(edit)
            elif location := self._places.of_edit(edit):
                written_here.add((location.path, *edit.replacements))
        found = {stay: until for stay, files in stays.items() if (until := self._until(stay[1], files, written_here))}
        for root, _ in found:
            self._places.add_removed(root)
        return found

    def _root_of(self, edit: Edit) -> Path | None:
        """Find the outermost folder that is gone, and from which the edited file has a path of this repository."""
        location, file = self._places.of_edit(edit), _file(edit)
        if location and self._is_known(location.path):
            return location.head.root if not location.head.entries and is_gone(location.head.root) else None
        gone = (above for above in reversed(file.parents) if is_gone(above))
        return next((above for above in gone if self._is_known(file.relative_to(above).as_posix())), None)

    def _is_known(self, path: str) -> bool:
        return path in self._past.paths or bool(self._versions.files.before(path))

    def _until(self, branch: str | None, files: EditsByPath, written_here: set[tuple[object, ...]]) -> float | None:
        """It is None unless the branch committed most of the files as they were left there."""
        past = self._past
        if past.local_branches.get(branch or "") in past.foreign.keys() - past.own:
            return None
        # What was also written in a worktree that still exists was only tried out in this one.
        originals = {
            path: [edit for edit in edits if not edit.replacements or (path, *edit.replacements) not in written_here]
            for path, edits in files.items()
        }
        is_named = branch in past.names and branch not in TRUNK_NAMES
        taken = [at for path, edits in originals.items() if (at := max(self._taken(path, edits, is_named), default=0))]
        last = max(taken, default=0) + 1
        if 2 * len(taken) <= sum(when(edits[0]) < last for edits in files.values()):
            return None
        later = (when(edit) for edits in files.values() for edit in edits if when(edit) >= last)
        return inf if is_named else min(later, default=inf)

    def _taken(self, path: str, edits: list[Edit], is_named: bool) -> Iterator[int]:
        """Yield when each own commit took the file. An edit whose text is unknown counts only on the branch itself."""
        for commit in self._past.paths.get(path, ()):
            if commit.parents and (earlier := [edit for edit in edits if when(edit) < commit.authored + 1]):
                before, after = (self._versions.in_commit(name, path) for name in (commit.parents[0], commit.id))
                shown = {shows_in(edit, before, after) for edit in earlier}
                if (True in shown or (is_named and None in shown)) and is_whole_in(earlier[-1], after):
                    yield commit.authored


def is_gone(folder: Path | str) -> bool:
    return os.path.isabs(folder) and not os.path.lexists(folder)  # noqa: PTH117 - Neither ever raises.


def _edits(records: Records) -> Iterator[tuple[Edit, Session | None]]:
    sessions: dict[str | None, Session] = {session.id: session for session in records.sessions}
    return ((edit, sessions.get(edit.session)) for edit in records.edits)


def _file(edit: Edit) -> Path:
    folder, name = os.path.split(joined(edit.cwd, edit.path))
    return real_folder(folder) / name
