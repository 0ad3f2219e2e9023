"""Reads the end of a session that is under way. Nothing is redacted, so nothing that is read here may be stored."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from reporter.collect.intake import Intake
from reporter.collect.tidy import tidy
from reporter.model.base import Ref
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.limits import MAX_LINE_BYTES
from reporter.model.session import Statement
from reporter.sources.agents.hooks import AgentHooks, TurnEnd
from reporter.sources.agents.stores import session_stores
from reporter.sources.reader import reader_for
from reporter.sources.source import Source

WINDOWS = (1 << 18, 1 << 21, None)
"""How many of each file's last bytes are read: more only if these hold no run that the closing message is about."""

_DAY = 86_400


def recent_records(agent: AgentHooks, end: TurnEnd) -> Iterator[tuple[Records, Statement]]:
    """More and more of the session and its sub-agents, each time with its closing message."""
    files = _files(agent, end)
    for window in WINDOWS:
        parts = [_last_part(file, window) for file in files]
        intake = Intake.unredacted(())
        for file, part in zip(files, parts, strict=True):
            source = Source(file.name, part, intake, session=None if file.suffix == ".jsonl" else end.session)
            source.path = file  # Long outputs lie beside it.
            if reader := reader_for(source):
                reader.run(source)
                intake.add_source(source, reader.kind)
        closing = _closing(intake, end)
        tidy(intake.records)
        if closing:
            yield intake.records, closing
        if parts == list(files):
            break


def _files(agent: AgentHooks, end: TurnEnd) -> list[Path]:
    stores = [each for each in session_stores.ask(Path.home(), os.environ) if each.runtime == agent.title]
    since = datetime.now(UTC).timestamp() - _DAY
    stored = (each.path for store in stores for each in store.sessions(bool, since) if each.id == end.session)
    main = Path(end.transcript) if end.transcript else next(stored, None)
    if not main or not main.is_file():
        raise ReporterError("The session's file was not found, so the end of its turn was not checked.")
    return [main, *(each for store in stores for each in store.companions(main, end.session))]


def _last_part(file: Path, window: int | None) -> Path | bytes:
    if window is None or file.suffix != ".jsonl" or file.stat().st_size <= 2 * window:
        return file
    with file.open("rb") as stream:
        header = stream.readline(MAX_LINE_BYTES)  # It may be all that names the session.
        stream.seek(-window, os.SEEK_END)
        return header + stream.read(window).partition(b"\n")[2]


def _closing(intake: Intake, end: TurnEnd) -> Statement | None:
    records = intake.records
    leads = [each for each in records.sessions if not each.parent]
    if not (session := next((each for each in leads if each.id == end.session), next(iter(leads), None))):
        return None
    said = [each for each in records.statements if each.session == session.id and each.speaker == "agent"]
    if not end.closing:
        return max(said, key=lambda each: each.step, default=None)
    steps = [each.step for each in (*said, *records.edits)] + [each.end_step for each in records.commands]
    last = max([datetime.now(UTC), *(each.ended_at for each in records.sessions if each.ended_at)])
    closing = Statement(
        ref=Ref(source=session.ref.source, pointer="/closing"),
        session=session.id,
        step=max(steps, default=0) + 1,
        at=last + timedelta(seconds=1),
        speaker="agent",
        text=end.closing,
        ends_turn=True,
    )
    intake.add(closing)
    return closing
