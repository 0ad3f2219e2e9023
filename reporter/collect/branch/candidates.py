"""Finds the sessions and captures that may have worked on a branch, and reads them without redaction, to choose."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath

from reporter.collect.branch.notes import Notes
from reporter.collect.branch.removed import is_gone
from reporter.collect.branch.view import BranchView
from reporter.collect.inputs.walk import File, real_folder
from reporter.collect.intake import Intake
from reporter.collect.reading import read_file
from reporter.git.run_notes.notes import stored_captures
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.limits import MIB
from reporter.sources.agents.stores import SessionStore, StoredSession, stores_for
from reporter.text.literals import Literals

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


def find_candidates(view: BranchView, pass_over: Callable[[str], None]) -> Iterator[FoundWork]:
    """Find those that a hook saw, or that began in a worktree, above one that they name, or in a lost folder.

    A lost folder counts if some session in it names one of the branch's files.
    """
    places, notes, past = view.places, view.notes, view.past
    above = {folder for root in places.heads for folder in root.parents}
    noted, since = {note.session for note in notes.all}, past.earliest

    @cache
    def wanted(cwd: str) -> bool:
        return Path(cwd).is_absolute() and bool(places.of_folder(cwd) or real_folder(cwd) in above or is_gone(cwd))

    sessions: list[tuple[SessionStore, StoredSession]] = []
    for store in stores_for(view.branch_range.repository.root, Path.home(), os.environ):
        found = {(session.path, session.id): session for session in store.readable_sessions(wanted, pass_over, since)}
        for path in sorted(_transcripts_in(store, notes) - {path for path, _ in found}):
            with suppress(OSError):
                found |= {
                    (path, session.id): session for session in store.found_in(path, bool) if session.active >= since
                }
        sessions += ((store, session) for session in sorted(found.values(), key=lambda its: (its.active, its.id)))
    roots, files = _any_of(root.name for root in places.heads), _any_of(PurePosixPath(path).name for path in past.paths)
    lost = {
        session.cwd
        for store, session in sessions
        if is_gone(session.cwd)
        and any(_names(path, files) for path in (session.path, *store.companions(session.path, session.id)))
    }
    for store, session in sessions:
        if places.of_folder(session.cwd) or session.id in noted or session.cwd in lost or _names(session.path, roots):
            yield _session(store, session)
    yield from find_captures(view)


def find_captures(view: BranchView) -> Iterator[FoundWork]:
    for path in stored_captures(view.branch_range.repository.root):
        if path.stat().st_mtime >= view.past.earliest:
            yield stored_capture(path)


def stored_capture(path: Path) -> FoundWork:
    return FoundWork("capture", f"capture:{path.stem}", [File(path, f"captures/{path.name}", False)])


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


def _any_of(names: Iterable[str]) -> Literals:
    """JSON may spell a name as it is, or with escapes."""
    return Literals(list({os.fsencode(spelt) for name in names if name for spelt in (name, json.dumps(name)[1:-1])}))


def _names(path: Path, names: Literals) -> bool:
    if path.suffix not in (".json", ".jsonl"):
        return True
    with suppress(OSError), path.open("rb") as file:
        return any(names.starts(b"".join(lines)) for lines in iter(partial(file.readlines, MIB), []))
    return False
