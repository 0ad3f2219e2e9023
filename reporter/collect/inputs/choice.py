"""Applies `--session` to an attempt's files."""

from collections.abc import Iterable
from contextlib import suppress

from reporter.collect.hooks import run_ids
from reporter.collect.inputs.walk import File
from reporter.model.evidence import Records
from reporter.model.provenance import Skipped
from reporter.sources.agents.sessions import SessionInfo, SessionReader, chosen_ids, no_such_session
from reporter.sources.reader import reader_for
from reporter.sources.source import Sink, Source


class SessionChoice:
    """One file can hold a session and another its key or its sub-agents, so all are asked before any is read."""

    def __init__(self, wanted: str, files: Iterable[File], sink: Sink) -> None:
        self._wanted = wanted
        self._in_file = {file.name: _sessions(Source(file.name, file.path, sink)) for file in files if not file.kind}
        self._all = [session for sessions in self._in_file.values() for session in sessions]
        self._chosen = chosen_ids(wanted, self._all)

    def passes_over(self, file: File) -> bool:
        """True for a file that holds sessions, none of them chosen."""
        sessions = self._in_file.get(file.name, [])
        return bool(sessions) and self._chosen.isdisjoint(session.id for session in sessions)

    def confirm(self, records: Records, where: str) -> None:
        """Record the choice, or refuse it if nothing answered. A database of pipeline runs makes its own choice."""
        answered = (
            self._chosen
            or any(source.rows for source in records.sources)
            or self._wanted in run_ids.ask(records)
            or any(session.id == self._wanted for session in records.sessions)
        )
        if not answered:
            raise no_such_session(self._wanted, self._all, where)
        if any(session.id not in self._chosen for session in self._all):  # Their names are no part of this evidence.
            records.add(Skipped(name="other sessions", reason=f"only `{self._wanted}` was chosen"))


def _sessions(source: Source) -> list[SessionInfo]:
    with suppress(OSError):  # Reading the file reports it.
        if isinstance(reader := reader_for(source), SessionReader):
            return reader.sessions(source)
    return []
