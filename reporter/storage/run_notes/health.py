"""Whether the hooks fire, and what went wrong in them, for `reporter status`."""

import os
import time
from typing import NamedTuple

from reporter.storage.run_notes.worktree import Worktree

_TROUBLES_KEPT, _TROUBLE_LENGTH = 20, 500


class Trouble(NamedTuple):
    at: float
    text: str


def note_firing(worktree: Worktree, hook: str) -> None:
    worktree.write(f"fired/{hook}")


def last_fired(worktree: Worktree, hook: str) -> float | None:
    file = worktree.notes / "fired" / hook
    return file.stat().st_mtime if file.exists() else None


def note_trouble(worktree: Worktree, text: str) -> None:
    """`text` is stored as it is, so it must be redacted or quote nothing."""
    worktree.write(f"troubles/{time.time_ns()}-{os.getpid()}", text[:_TROUBLE_LENGTH].encode(errors="replace"))
    worktree.prune("troubles", _TROUBLES_KEPT, 1 << 20)


def troubles(worktree: Worktree) -> list[Trouble]:
    """Oldest first."""
    return [Trouble(file.stat().st_mtime, file.read_text("utf-8", "replace")) for file in worktree.files("troubles")]
