"""One timeline across all sources. Like steps are one row, and a long one leaves out its routine."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from reporter.checks.case import Case, view
from reporter.checks.rule import first_few, plural
from reporter.model.base import Ref
from reporter.model.session import Command, Edit, Statement, Step, ToolCall
from reporter.render.changed_files import FileRow, changed_files, edits_of_files
from reporter.render.escape import Markdown, code, one_line, quotation
from reporter.render.formats import line_of, second
from reporter.render.page import Page, Target, section
from reporter.render.sections.findings import SHOWN_IN_FULL
from reporter.render.timeline import Entry, result_of, timeline, what_happened

Cited = dict[Ref, tuple[int, str]]

_SHOWN_WHOLE = 50
_FIRST, _LAST = 10, 35
_COMMAND_WIDTH, _PATH_WIDTH = 80, 200
_FILES = 50


@dataclass(frozen=True)
class Row:
    text: str
    time: str = ""
    lane: str = ""
    count: int = 1
    place: str = ""
    more: Target | None = None
    """What the page shows of it elsewhere, if the row is not all of it."""
    finding: tuple[int, str] | None = None
    """The number and the standing of the first finding that cites it."""


def _kept(entries: list[Entry], cited: Cited) -> set[int]:
    if len(entries) <= _SHOWN_WHOLE:
        return set(range(len(entries)))
    telling = [index for index, entry in enumerate(entries) if entry.tone != "routine"]
    if len(telling) > _FIRST + _LAST:
        telling = [index for index in telling if not isinstance(entries[index].record, Edit)]
    lines = {ref.line for ref in cited}
    at_findings = (i for i, row in enumerate(entries) if any(ref.line in lines and ref in cited for ref in row.refs))
    return {*telling[:_FIRST], *telling[-_LAST:], *at_findings}


def _row(page: Page, entry: Entry, cited: Cited, main_source: str) -> Row:
    record = entry.record
    if isinstance(record, Command):
        command = code(one_line(record.text, _COMMAND_WIDTH), in_cell=False)
        text = Markdown(f"{command} → {quotation(result_of(page.case, record), in_cell=False)}")
    else:
        text = quotation(what_happened(page.case, entry), in_cell=False)
    aside = isinstance(record, Statement) and not (record.claims or record.ends_turn)  # It only shares a row.
    finding = None if aside else min((cited[ref] for ref in entry.refs if ref in cited), default=None)
    is_whole = not isinstance(record, Command) and "…" not in text
    more = record.ref if not isinstance(record, Step) else None if is_whole and not page.shows(record) else record
    place = line_of(record.ref, named=record.ref.source != main_source)
    return Row(text, second(entry.at), entry.lane, place=place, more=more, finding=finding)


@view
def _file_of_each_edit(case: Case) -> dict[int, FileRow]:
    return {id(edit): file for file in changed_files(case) for edit in edits_of_files(case).get(file.path, ())}


def _left_out(page: Page, entries: list[Entry]) -> Row:
    """The row names the files that were edited, so that a filter finds it and a reader gets to their edits."""
    nouns: dict[type, str] = {Command: "command", Edit: "edit", Statement: "message"}
    kinds = Counter(nouns.get(type(entry.record), "other step") for entry in entries)
    failed = sum(entry.tone == "failed" for entry in entries)
    listed = ", ".join(plural(count, noun) for noun, count in sorted(kinds.items()))
    edited = (_file_of_each_edit(page.case).get(id(entry.record)) for entry in entries)
    files = list({file.path: file for file in edited if file}.values())
    links: list[str] = [page.cite(file.ref, code(one_line(file.path, _PATH_WIDTH))) for file in files[:_FILES]]
    links += [plural(len(files[_FILES:]), "more file")] if files[_FILES:] else []
    edits = f" · changed {', '.join(links)}" if links else ""
    return Row(Markdown(f"*… {listed}{f'; {failed:,} failed' if failed else ''}*{edits}"))


def _likeness(pair: tuple[Entry, Row]) -> object:
    entry, row = pair
    record = entry.record
    return record.tool if isinstance(record, ToolCall) and not record.failed else row.text, row.finding, row.lane


def _merged(pairs: list[tuple[Entry, Row]]) -> Iterator[Row]:
    """Neighbours that read alike, and calls of one tool, are one row: the last."""
    for _, group in groupby(pairs, _likeness):
        alike = list(group)
        entry, row = alike[-1]
        text = row.text
        if isinstance(entry.record, ToolCall) and len(alike) > 1:
            targets = dict.fromkeys(entry.record.target for entry, _ in alike if isinstance(entry.record, ToolCall))
            named = first_few([target for target in targets if target], 3)
            text = quotation(f"Called `{entry.record.tool}`" + (f" on {named}" if named else ""), in_cell=False)
        yield replace(row, text=text, count=len(alike))


def _rows(page: Page, entries: list[Entry]) -> Iterator[Row]:
    shown = reversed(list(enumerate(page.verdict.findings[:SHOWN_IN_FULL], 1)))
    cited = {ref: (number, finding.standing) for number, finding in shown if not finding.waived for ref in finding.refs}
    kept = _kept(entries, cited)
    [(main_source, _)] = Counter(entry.record.ref.source for entry in entries).most_common(1)
    day = next((entry.at.date() for entry in entries if entry.at), None)
    for keep, group in groupby(enumerate(entries), key=lambda pair: pair[0] in kept):
        stretch = [entry for _, entry in group]
        if not keep and len(stretch) > 1:
            yield _left_out(page, stretch)
            continue
        for date, of_a_day in groupby(stretch, key=lambda entry: entry.at and entry.at.date()):
            if date and date != day:
                day = date
                yield Row(Markdown(f"**{day}**"))
            yield from _merged([(entry, _row(page, entry, cited, main_source)) for entry in of_a_day])


@section(50, "report/timeline.md.j2")
def timeline_section(page: Page) -> dict[str, object] | None:
    entries = timeline(page.case)
    if len(entries) < 2:
        return None
    return {
        "count": len(entries),
        "rows": list(_rows(page, entries)),
        "day": next((entry.at.date() for entry in entries if entry.at), None),
        "several_lanes": len({entry.lane for entry in entries}) > 1,
        "picture": page.picture,
    }
