"""What the bundle holds of a cited place, as plain text."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import singledispatch

from reporter.checks.case import Case, view
from reporter.checks.rule import Citation, cut
from reporter.extensions import load
from reporter.model.base import RECORD_KINDS, Model, Record, Ref
from reporter.model.envelopes import Envelope
from reporter.model.events import Event
from reporter.model.provenance import ToolVersion
from reporter.model.session import Command, Edit, Incident, Run, Session, Statement, Step, ToolCall
from reporter.model.verification import TestReport
from reporter.render import describe
from reporter.render.formats import line_counts

_OTHER_REFS = ("result_ref", "final_ref", "end_ref")
_WIDEST_LINE = 1200


_SHOWN: dict[type[Record], tuple[int, str, tuple[str, ...]]] = {}


def shown_as(kind: type[Record], rank: int, heading: str = "", *fields: str) -> None:
    """Say what an excerpt shows of a kind of record. Of several records at one place, the lowest rank is shown."""
    _SHOWN[kind] = rank, heading, fields


shown_as(Envelope, 10, "envelope", "ok", "status", "exit_code", "http_status", "provider", "model", "final", "error")
shown_as(Command, 20)
shown_as(Edit, 21)
shown_as(Statement, 22)
shown_as(ToolCall, 23, "tool call", "tool", "target", "at")
shown_as(Incident, 24)
shown_as(Event, 40, "event", "id", "action", "actor", "task", "at", "lease_expires_at")
shown_as(TestReport, 41)
shown_as(Run, 60, "run", "id", "started_at", "ended_at", "status")
shown_as(Session, 61, "session", "id", "started_at", "ended_at", "models")
shown_as(ToolVersion, 62, "version", "tool", "version")


@dataclass(frozen=True)
class CitedText:
    ref: Ref
    text: str
    records: Sequence[Step | Ref] = ()
    """What it shows whole. Nothing, if it is a quotation that a finding chose."""
    language: str = "text"


def excerpt(case: Case, citation: Citation) -> CitedText:
    language = "diff" if cited_diff(case, citation) else "text"
    if citation.excerpt:
        return CitedText(citation.ref, shorten(citation.excerpt), language=language)
    records = records_at(case, citation.ref)
    shown = [record if isinstance(record, Step) else citation.ref for record in records]
    return CitedText(citation.ref, "\n".join(dict.fromkeys(map(_show, records))), shown, language)


def excerpt_of_step(step: Step) -> CitedText:
    return CitedText(step.ref, _show(step), [step])


def cited_diff(case: Case, citation: Citation) -> tuple[str, str] | None:
    """Give the place and the lines of a cited edit whose lines were kept, or of a changed test."""
    if citation.excerpt:
        return (str(citation.ref), citation.excerpt) if citation.is_diff else None
    edits = [record for record in records_at(case, citation.ref) if isinstance(record, Edit) and record.lines]
    return (relative_path(edits[0]), _lines_of(edits[0])) if len(edits) == 1 else None


def relative_path(edit: Edit) -> str:
    return edit.path.removeprefix(f"{edit.cwd}/")


def _lines_of(edit: Edit) -> str:
    left_out = (edit.added or 0) + (edit.removed or 0) - edit.lines.count("\n") - 1
    return edit.lines + (f"\n[… {left_out:,} more changed …]" if left_out > 0 else "")


def records_at(case: Case, ref: Ref) -> Sequence[Record]:
    """Give the records that were read at a place."""
    return _records_at(case).get(ref, ())


def shorten(text: str, head: int = 8, tail: int = 14) -> str:
    """Keep the first and the last lines, each of bounded length."""
    lines = text.strip("\n").split("\n")
    if len(lines) > head + tail + 2:
        lines[head:-tail] = [f"[… {len(lines) - head - tail:,} lines left out …]"]
    return "\n".join(cut(line, _WIDEST_LINE, tail=_WIDEST_LINE // 3) for line in lines)


def transcript(command: Command, head: int = 8, tail: int = 14) -> str:
    """Show a command and its output as a terminal would."""
    output = "\n".join(filter(None, (command.output.strip("\n"), command.stderr.strip("\n"))))
    line = "" if command.by == "ci" else f"$ {shorten(command.text, 6, 2)}"
    return "\n".join(filter(None, (line, shorten(output, head, tail))))


@view
def _records_at(case: Case) -> dict[Ref, list[Record]]:
    found: dict[Ref, list[Record]] = defaultdict(list)
    for ref, record in _placed(case):
        here = found[ref]
        # A message may share its row with a call, and one row may hold several calls.
        if not here or (len(here) < 4 and _share_a_row(here[0], record)):
            here.append(record)
    return found


def _share_a_row(first: Record, other: Record) -> bool:
    return isinstance(first, Command | Edit) and isinstance(other, (type(first), Statement)) and first.ref == other.ref


def _placed(case: Case) -> Iterator[tuple[Ref, Record]]:
    load("report")
    for kind in sorted(filter(case.records.of, _SHOWN), key=_SHOWN.__getitem__):
        others = [name for name in _OTHER_REFS if name in kind.model_fields]
        for record in case.records.of(kind):
            yield record.ref, record
            yield from ((ref, record) for name in others if (ref := getattr(record, name)) and ref != record.ref)
    for kind in RECORD_KINDS.values():
        yield from ((record.ref, record) for record in case.records.of(kind) if kind not in _SHOWN)


def _show(record: Record) -> str:
    match record:
        case Command():
            return f"{transcript(record)}\n[{describe.ending(record)}]"
        case Edit():
            counts = "" if record.added is None else f" ({line_counts(record.added, record.removed)})"
            return "\n".join(
                filter(None, (f"{record.tool} {relative_path(record)}{counts}", record.lines and _lines_of(record)))
            )
        case Statement() | Incident():
            return shorten(record.text)
        case TestReport():
            return _fields("test cases", record.summary, "passed", "failed", "errors", "skipped", "failures")
    simple = [name for name, value in record if isinstance(value, str | int | float | datetime)]
    _, heading, names = _SHOWN.get(type(record), (0, record.stored_as.replace("_", " "), simple))
    return shorten(_fields(heading, record, *names))


def _fields(heading: str, record: Model, *names: str) -> str:
    """Write a heading and the named fields that have a value."""
    values = ((name.replace("_", " "), getattr(record, name)) for name in names)
    return "\n".join([heading, *(f"  {name}: {plain(value)}" for name, value in values if value not in (None, [], {}))])


@singledispatch
def plain(value: object) -> str:
    """Write a field's value as an excerpt shows it."""
    match value:
        case datetime():
            return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        case list():
            return ", ".join(map(plain, value))
        case bool() | dict():
            return json.dumps(value, ensure_ascii=False, sort_keys=True)
    return str(value)
