"""One order for all that the sources witnessed."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from reporter.checks.case import Case, view
from reporter.checks.claims.judged import is_refuted
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.order import Timed, steady_clock, when
from reporter.model.session import Command, Edit, Incident, Statement, Step, ToolCall
from reporter.render import describe
from reporter.render.escape import one_line
from reporter.render.excerpts import relative_path
from reporter.render.quotes import plain_words

Tone = Literal["routine", "notable", "passed", "failed"]

_WORDS_SHOWN = 110
_LANES = {"capture": "Local run", "ci": "CI"}


@dataclass(slots=True)
class Entry:
    record: Timed
    tone: Tone
    lane: str = "Session"
    """Who witnessed it."""
    text: str = ""
    """What happened, for a record that is no step of a session."""
    label: str | None = None
    """A word for its mark in the picture."""

    @property
    def at(self) -> datetime | None:
        return self.record.at

    @property
    def refs(self) -> tuple[Ref, ...]:
        record = self.record
        return (record.ref, record.result_ref) if isinstance(record, Command) and record.result_ref else (record.ref,)


timeline_entries = Hook[[Case], Entry]("report")
gists = Hook[[Case], tuple[Ref, str]]("report")
"""The results of commands that matter to an integration, each with the gist of what it returned, if that is known."""


@view
def timeline(case: Case) -> list[Entry]:
    """Sources are merged by time, and each keeps its own order whatever its clock did."""
    by_source = grouped(_entries(case), lambda entry: entry.record.ref.source)
    merged = heapq.merge(*(_dated(entries) for _, entries in sorted(by_source.items())), key=lambda pair: pair[0])
    return [entry for _, entry in merged]


def _dated(entries: list[Entry]) -> Iterator[tuple[float, Entry]]:
    entries.sort(key=lambda entry: entry.record.step if isinstance(entry.record, Step) else when(entry.record))
    is_last = entries[0].lane == _LANES["ci"]
    times = steady_clock([datetime.max.replace(tzinfo=UTC) if is_last else entry.at for entry in entries])
    return zip(times, entries, strict=True)


def _entries(case: Case) -> Iterator[Entry]:
    records = case.records
    for command in records.commands:
        yield Entry(command, _tone(case, command), _LANES.get(command.by, "Session"))
    yield from (Entry(edit, "notable") for edit in records.edits if edit.tool != "shell")
    yield from (Entry(call, "routine") for call in records.tool_calls)
    yield from (Entry(incident, "notable") for incident in records.incidents)
    for statement in (said for said in records.statements if said.speaker in {"user", "agent", "hook"}):
        yield Entry(statement, "notable" if statement.ends_turn or statement.speaker != "agent" else "routine")
    yield from timeline_entries.ask(case)


def _tone(case: Case, command: Command) -> Tone:
    if describe.shows_failure(command):
        return "failed"
    if describe.shows_a_pass(command):
        return "passed"
    has_gist = (command.result_ref or command.ref) in _gists(case)
    return "notable" if command.verifications or command.by == "capture" or has_gist else "routine"


@view
def _gists(case: Case) -> dict[Ref | None, str]:
    return dict(gists.ask(case))


def result_of(case: Case, command: Command) -> str:
    """Say how a command ended, and the gist of what it returned."""
    gist = describe.test_result(command) or _gists(case).get(command.result_ref)
    return f"{describe.ending(command)}; {gist}" if gist else describe.ending(command)


def refutation(case: Case, statement: Statement) -> str:
    """Give the mark that goes wherever the statement is quoted."""
    return " ❌ The evidence refutes this." * is_refuted(case, statement)


def what_happened(case: Case, entry: Entry) -> str:
    """Describe an entry that is no command in a few words."""
    match record := entry.record:
        case Edit() if record.amounts_to:
            return "Changed a file that is no part of the change"
        case Statement(text=""):
            return "Said something that claims nothing"
        case Edit():
            return f"Changed {quote(relative_path(record))}"
        case ToolCall():
            target = f" on {quote(record.target)}" if record.target else ""
            return f"Called {quote(record.tool)}{target}" + (", which failed" if record.failed else "")
        case Statement():
            opening = {"user": "Was asked", "hook": "Was sent back by a hook"}.get(record.speaker, "Said")
            return f"{opening}: “{plain_words(record.text, _WORDS_SHOWN)}”{refutation(case, record)}"
        case Incident():
            return one_line(record.text, 2 * _WORDS_SHOWN)
    return entry.text
