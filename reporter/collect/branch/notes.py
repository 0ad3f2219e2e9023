"""Joins a command with what a hook or a capture noted of the working tree around it."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from reporter.git.run_notes.notes import RunNote, line_digest, turn_digest
from reporter.model.order import timestamp
from reporter.model.session import Command, Statement

_SLACK, _TURN_SLACK = 2.0, 30.0


class Notes:
    def __init__(self, notes: Iterable[RunNote]) -> None:
        self.all = [note for note in notes if note.before or note.after]
        self._by_call: dict[str | None, list[RunNote]] = defaultdict(list)
        self._by_line: dict[str, list[RunNote]] = defaultdict(list)
        for note in self.all:
            self._by_call[note.call].append(note)
            if note.agent != "capture":  # It has a record of its own, and may repeat a session's line at once.
                self._by_line[note.line].append(note)

    def of(self, command: Command, root: Path) -> RunNote | None:
        start = timestamp(command.at)
        if command.by == "capture":
            found = self._by_call.get(PurePosixPath(command.ref.source).name, [])
        else:
            # A sub-agent's hooks name its parent's session, and an id can be used again, so the time has a say.
            called = self._by_call.get(command.call, []) if command.call else []
            found = [note for note in called if note.session == command.session]
            end = timestamp(command.ended_at or command.at)
            alike = (*called, *(note for note in self._by_line.get(line_digest(command.text), []) if note.session))
            found = found or [note for note in alike if start - _SLACK <= _taken(note) <= end + _SLACK]
        here = (note for note in found if Path(note.worktree) == root)
        return min(here, key=lambda note: abs(_taken(note) - start), default=None)

    def of_turn(self, closing: Statement) -> RunNote | None:
        """Give the note that was taken as a message ended its turn. Some agents do not tell their hooks its text."""
        at = timestamp(closing.at)
        alike = (note for line in {turn_digest(closing.text), turn_digest("")} for note in self._by_line.get(line, []))
        near = (note for note in alike if note.session == closing.session and abs(_taken(note) - at) < _TURN_SLACK)
        return min(near, key=lambda note: abs(_taken(note) - at), default=None)


def _taken(note: RunNote) -> float:
    state = note.before or note.after
    return state.at if state else 0
