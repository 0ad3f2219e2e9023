"""Finds the sessions and captures that may have worked on a branch, and reads them without redaction, to choose."""

import mmap
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reporter.collect.branch.notes import Notes
from reporter.collect.branch.places import WorktreeMap
from reporter.collect.branch.removed import is_gone
from reporter.collect.inputs.walk import File, real_folder
from reporter.collect.intake import Intake
from reporter.collect.reading import read_file
from reporter.git.run_notes.notes import stored_captures
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.sources.agents.stores import SessionStore, StoredSession, session_stores

_ID_SHOWN = 8


@dataclass(frozen=True)
class FoundWork:
    """This is a session with its sub-agents, or a capture."""

    name: str
    key: str
    files: list[File]
    session: str | None = None
    """Which to take, from a database of several."""

    def survey(self, test_commands: Sequence[str]) -> Records:
        intake = Intake.unredacted(test_commands)
        for file in self.files:
            with suppress(ReporterError):  # It was removed meanwhile, or is another user's.
                read_file(file, intake, self.session, None)
        return intake.records


def find_candidates(
    root: Path,
    places: WorktreeMap,
    notes: Notes,
    since: float,
    home: Path,
    environ: Mapping[str, str],
    pass_over: Callable[[str], None],
) -> Iterator[FoundWork]:
    """Find those that a hook saw, or that began in a worktree, above one that they name, or in a lost folder."""
    above = {folder for root in places.heads for folder in root.parents}
    noted = {note.session for note in notes.all}

    @cache
    def wanted(cwd: str) -> bool:
        return Path(cwd).is_absolute() and bool(places.of_folder(cwd) or real_folder(cwd) in above or is_gone(cwd))

    for store in session_stores.ask(home, environ):
        found = {(session.path, session.id): session for session in store.readable_sessions(wanted, pass_over, since)}
        for path in _transcripts_in(store, notes) - {path for path, _ in found}:
            with suppress(OSError):
                found |= {
                    (path, session.id): session for session in store.found_in(path, bool) if session.active >= since
                }
        for session in sorted(found.values(), key=lambda session: (session.active, session.id)):
            if (
                places.of_folder(session.cwd)
                or session.id in noted
                or is_gone(session.cwd)
                or _names_a_worktree(session.path, places)
            ):
                yield _session(store, session)
    for path in stored_captures(root):
        if path.stat().st_mtime >= since:
            yield FoundWork("capture", f"capture:{path.stem}", [File(path, f"captures/{path.name}", False)])


def _transcripts_in(store: SessionStore, notes: Notes) -> set[Path]:
    paths = map(Path, {note.transcript for note in notes.all if note.transcript})
    return {path for path in paths if path.is_relative_to(store.folder)}


def _session(store: SessionStore, found: StoredSession) -> FoundWork:
    # Agents that keep many sessions in one file, or each under one name, need the id to tell them apart.
    def name(path: Path) -> str:
        return f"sessions/{path.name}" if found.id in path.name else f"sessions/{found.id}/{path.name}"

    files = [File(path, name(path), False) for path in (found.path, *store.companions(found.path, found.id))]
    return FoundWork(
        session_name(store.runtime, found.id), session_key(found.id), files, found.id if found.in_store else None
    )


def session_name(runtime: str, session: str) -> str:
    """An id such as `ses_…` opens with the time, so only its end tells two apart."""
    return f"{runtime} session {session[-_ID_SHOWN:] if '_' in session else session[:_ID_SHOWN]}"


def session_key(session: str) -> str:
    return f"session:{session}"


def _names_a_worktree(path: Path, places: WorktreeMap) -> bool:
    if path.suffix not in (".json", ".jsonl"):
        return True
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        return any(data.find(os.fsencode(root.name)) >= 0 for root in places.heads)
    return False
