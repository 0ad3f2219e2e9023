"""Notes whether the hooks fire, and what went wrong in them, for `reporter status`."""

import os
import time

from reporter.git.run_notes.worktree import Worktree

_TROUBLES_KEPT, _TROUBLE_LENGTH = 20, 500


def note_firing(worktree: Worktree, hook: str) -> None:
    worktree.write(f"fired/{hook}")


def last_fired(worktree: Worktree, hook: str) -> float | None:
    return worktree.written_at(f"fired/{hook}")


def note_trouble(worktree: Worktree, text: str) -> None:
    """`text` is stored as it is, so it must be redacted or quote nothing."""
    worktree.write(f"troubles/{time.time_ns()}-{os.getpid()}", text[:_TROUBLE_LENGTH].encode(errors="replace"))
    worktree.prune("troubles", _TROUBLES_KEPT, 1 << 20)


def troubles(worktree: Worktree) -> list[tuple[float, str]]:
    """Say when each was and what, oldest first."""
    return [(worktree.written_at(name) or 0, worktree.read(name) or "") for name in worktree.names("troubles")]
