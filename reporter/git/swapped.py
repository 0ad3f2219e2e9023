"""Tells whether `reporter prove` has the base's source in a working tree, which is then not the user's work."""

from pathlib import Path
from typing import TYPE_CHECKING

from reporter.git.run_notes.worktree import Worktree, worktrees_around
from reporter.model.errors import ReporterError

if TYPE_CHECKING:
    from filelock import BaseFileLock

JOURNAL = "reporter-prove/journal.json"
"""In the worktree's own git directory, from before the first file is touched until the last is back."""
RESTORE = "Run `reporter prove --restore`: it puts your files back, and overwrites no later edit."


class SwappedError(ReporterError):
    """The working tree is not to be taken for the work."""


def take_lock(worktree: Worktree) -> "BaseFileLock":
    """The lock ends with the process, however that ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(Path(worktree.git_dir, "reporter-prove.lock"), timeout=0.2)
    try:
        lock.acquire()
    except Timeout as error:
        raise SwappedError("`reporter prove` is running in this working tree.", "Wait for it to end.") from error
    return lock


def why_swapped(folder: Path | str) -> SwappedError | None:
    """Unless files are swapped, it costs one look at the disk."""
    for worktree in worktrees_around(folder):
        if Path(worktree.git_dir, JOURNAL).exists():
            try:
                take_lock(worktree).release()
            except SwappedError as error:
                return error
            return SwappedError(
                f"`reporter prove` was cut off, and left the base's source in {worktree.root}.", RESTORE
            )
    return None


def require_unswapped(folder: Path | str) -> None:
    if error := why_swapped(folder):
        raise error
