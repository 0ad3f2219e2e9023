"""Finds in which worktree, and on which branch and commit, a step was taken."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from reporter.collect.inputs.walk import real_folder
from reporter.facts.shell.line import analyse
from reporter.git.reflog import Checkout, ReflogEntry
from reporter.model.session import Command, Edit

_IN_A_CHECKOUT = ("commit", "push", "switch", "branch", "merge")


class HeadLog:
    """This follows one worktree's HEAD over time.

    A position is the number of reflog entries that lie before a moment.
    """

    def __init__(self, worktree: Checkout) -> None:
        self.root, self.entries = worktree.root, worktree.entries
        self._seconds = list(accumulate((entry.second for entry in self.entries), max))
        first = next((entry.left for entry in self.entries if entry.left), worktree.branch)
        self.branches = [first]
        for entry in self.entries:
            self.branches.append(entry.entered or self.branches[-1])
        self.stays = list(accumulate((_switches(entry) for entry in self.entries), initial=0))
        """For each position, how often the branch had been switched."""

    def covers(self, at: float) -> bool:
        return bool(self.entries) and at >= self._seconds[0]

    def surely_before(self, at: float) -> int:
        return bisect_right(self._seconds, at - 1)

    def position(self, at: float, branch: str | None) -> int:
        """A reflog has whole seconds. Within one, the branch that the step is believed to be on decides."""
        possible = range(self.surely_before(at), bisect_right(self._seconds, at) + 1)
        return next((position for position in reversed(possible) if self.branches[position] == branch), possible[-1])

    def commit_at(self, position: int) -> str | None:
        return self.entries[position - 1].commit if position else None


def _switches(entry: ReflogEntry) -> bool:
    return entry.message.startswith("checkout") and entry.left != entry.entered


class Location(NamedTuple):
    head: HeadLog
    path: str
    """From the worktree's root, which is itself "."."""


class WorktreeMap:
    """This holds the worktrees of one repository."""

    def __init__(self, worktrees: Iterable[Checkout]) -> None:
        self.heads = {worktree.root: HeadLog(worktree) for worktree in worktrees}
        self._folder = cache(self._find_folder)

    def add_removed(self, root: Path) -> None:
        """Add a worktree that git no longer knows, or that lay on another machine."""
        if (root := real_folder(str(root))) not in self.heads:
            self.heads[root] = HeadLog(Checkout(root))
            self._folder.cache_clear()

    def of_folder(self, folder: str | None) -> Location | None:
        return self._folder(folder) if folder else None

    def of_command(self, command: Command) -> Location | None:
        """Find where its runs happened or, if it has none, where it worked in git or where its line goes first."""
        folders = [run.directory for run in reversed(command.verifications)]
        folders += (effect.directory for effect in command.effects if effect.kind in _IN_A_CHECKOUT)
        if not folders and "cd" in command.programs:
            folders += (call.directory for call in analyse(command.text).calls if call.argv[:1] not in ((), ("cd",)))
        return self.of_folder(joined(command.cwd, folders[0] if folders else ""))

    def of_edit(self, edit: Edit) -> Location | None:
        return self.of_file(joined(edit.cwd, edit.path))

    def of_file(self, path: str) -> Location | None:
        folder, name = os.path.split(path)
        found = self.of_folder(folder)
        return found and Location(found.head, name if found.path == "." else f"{found.path}/{name}")

    def _find_folder(self, folder: str) -> Location | None:
        path = real_folder(folder)
        for above in (path, *path.parents):
            if head := self.heads.get(above):
                return Location(head, path.relative_to(above).as_posix())
            if os.path.isdir(above / ".git"):  # noqa: PTH112 - It never raises. A submodule's is a file.
                break
        return None


def joined(cwd: str | None, path: str) -> str:
    """Join the paths and expand `~`, which is how a stored capture names the home folder."""
    parts = (os.path.expanduser(part.replace("\0", "")) for part in (cwd or "", path))  # noqa: PTH111 - It never raises.
    return os.path.normpath(Path(*parts))
