"""Applies `--session` to an attempt's files."""

from collections.abc import Iterable
from contextlib import suppress

from reporter.collect.walk import File
from reporter.model.evidence import Records
from reporter.model.provenance import Skipped
from reporter.sources.reader import reader_for
from reporter.sources.sessions import Held, SessionReader, chosen_ids, no_such_session
from reporter.sources.source import Sink, Source


class Choice:
    """One file can hold a session and another its key or its sub-agents, so all are asked before any is read."""

    def __init__(self, wanted: str, files: Iterable[File], sink: Sink) -> None:
        self._wanted = wanted
        self._held = {file.name: _sessions(Source(file.name, file.path, sink)) for file in files if not file.kind}
        self._all = [each for held in self._held.values() for each in held]
        self._chosen = chosen_ids(wanted, self._all)

    def passes_over(self, file: File) -> bool:
        """True for a file that holds sessions, none of them chosen."""
        held = self._held.get(file.name, [])
        return bool(held) and self._chosen.isdisjoint(each.id for each in held)

    def confirm(self, records: Records, where: str) -> None:
        """Record the choice, or refuse it if nothing answered. A database of pipeline runs makes its own choice."""
        answered = (
            self._chosen
            or any(each.rows for each in records.sources)
            or any(each.id == self._wanted for each in records.pipeline_runs)
            or any(each.id == self._wanted for each in records.sessions)
        )
        if not answered:
            raise no_such_session(self._wanted, self._all, where)
        if any(each.id not in self._chosen for each in self._all):  # Their names are no part of this evidence.
            records.add(Skipped(name="other sessions", reason=f"only `{self._wanted}` was chosen"))


def _sessions(source: Source) -> list[Held]:
    with suppress(OSError):  # Reading the file reports it.
        if isinstance(reader := reader_for(source), SessionReader):
            return reader.sessions(source)
    return []
