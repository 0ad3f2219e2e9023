"""Keeps what the working tree held as each test, lint or build command began and ended.

No command line or output is kept.
"""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reporter.git.run_notes.tree_state import TreeState
from reporter.git.run_notes.worktree import Worktree, worktree_at

MAX_NOTES, MAX_NOTES_BYTES = 10_000, 64 << 20
MAX_CAPTURES, MAX_CAPTURES_BYTES = 500, 128 << 20

_PRUNE_ONE_IN = 64
_LARGE_NOTE_BYTES = 1 << 16


class RunNote(NamedTuple):
    """A note is of one command line in one worktree."""

    agent: str
    session: str
    call: str | None
    """The tool call's id, or a capture's file name."""
    line: str
    """The `line_digest` of its text."""
    worktree: str
    transcript: str | None = None
    background: bool = False
    """It ran on after `after` was taken."""
    before: TreeState | None = None
    """None if only its output showed it to be a run."""
    after: TreeState | None = None
    """None if its end was not seen."""


def line_digest(text: str) -> str:
    """It is enough to tell a session's lines apart, and too short to give away a password in one."""
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def turn_digest(closing: str) -> str:
    """Stands in a note for the end of a turn. A long message is stored in part, so only its start counts."""
    return line_digest(f"\0{closing.strip()[:200]}")


def write_note(worktree: Worktree, note: RunNote) -> None:
    """The start and the end of a line may be written apart."""
    states = {name: state._asdict() for name in ("before", "after") if (state := getattr(note, name))}
    data = json.dumps(note._asdict() | states).encode()
    worktree.write(f"runs/{time.time_ns()}-{os.getpid()}-{line_digest(note.session)}.json", data)
    # Looking at every note would cost more than taking one.
    if len(data) > _LARGE_NOTE_BYTES or os.urandom(1)[0] % _PRUNE_ONE_IN == 0:
        worktree.prune("runs", MAX_NOTES, MAX_NOTES_BYTES)


def read_notes(root: Path | str, session: str | None = None) -> list[RunNote]:
    """Read the notes of all the repository's worktrees, oldest first, each end joined to its start."""
    worktree, suffix = worktree_at(root), f"-{line_digest(session)}.json" if session else ".json"
    texts = (worktree.read(name) for name in worktree.names("runs") if name.endswith(suffix)) if worktree else ()
    notes: list[RunNote] = []
    begun: dict[tuple[str, ...], int] = {}
    for note in filter(None, map(_parsed, texts)):
        key = (note.agent, note.session, note.call or note.line, note.worktree)
        if not note.before and (place := begun.pop(key, None)) is not None:
            notes[place] = notes[place]._replace(after=note.after, background=note.background)
        else:
            begun[key] = len(notes)
            notes.append(note)
    return notes


def has_run_in_this_turn(worktree: Worktree, session: str) -> bool:
    """Tell whether the session's last note is of a command, and not of the end of a turn."""
    suffix = f"-{line_digest(session)}.json"
    names = [name for name in worktree.names("runs") if name.endswith(suffix)]
    last = _parsed(worktree.read(names[-1])) if names else None
    return bool(last and not (last.call or "").startswith("turn-"))


def _parsed(text: str | None) -> RunNote | None:
    with suppress(ValueError, TypeError, LookupError):  # Pruned meanwhile, or cut short by a crash.
        fields = json.loads(text or "")
        states = {name: TreeState(**fields[name]) for name in ("before", "after") if fields[name]}
        return RunNote(**fields | states)
    return None


def store_capture(worktree: Worktree, data: bytes, line: str, before: TreeState, after: TreeState) -> Path:
    """Keep a redacted capture, with its note."""
    began = time.strftime("%Y%m%dT%H%M%S", time.gmtime(before.at))
    file = Path(worktree.write(f"captures/capture-{began}-{os.urandom(3).hex()}.json", data))
    note = RunNote("capture", file.stem, file.name, line_digest(line), worktree.root, before=before, after=after)
    write_note(worktree, note)
    worktree.prune("captures", MAX_CAPTURES, MAX_CAPTURES_BYTES)
    return file


def stored_captures(root: Path | str) -> list[Path]:
    worktree = worktree_at(root)
    return [Path(worktree.notes, name) for name in worktree.names("captures")] if worktree else []
