"""One timeline across all sources. A long one folds its routine steps."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from reporter.checks.rule import plural
from reporter.model.base import Ref
from reporter.model.session import Command, Edit, Statement
from reporter.render.escape import Markdown, code, one_line, prose
from reporter.render.excerpts import shorten
from reporter.render.formats import clock
from reporter.render.page import Page, section
from reporter.render.sections.findings import SHOWN_IN_FULL
from reporter.render.timeline import Entry, result_of, timeline, what_happened

Cited = dict[Ref, tuple[int, str]]

_SHOWN_WHOLE = 50
_FIRST, _LAST = 10, 35
_COMMAND_WIDTH = 80


@dataclass(frozen=True)
class Row:
    time: str = ""
    lane: str = ""
    text: str = ""
    ref: Ref | None = None
    finding: tuple[int, str] | None = None
    """The number and the standing of the first finding that cites it."""


def _kept(entries: list[Entry], cited: Cited) -> set[int]:
    if len(entries) <= _SHOWN_WHOLE:
        return set(range(len(entries)))
    telling = [index for index, each in enumerate(entries) if each.tone != "routine"]
    if len(telling) > _FIRST + _LAST:
        telling = [index for index in telling if not isinstance(entries[index].record, Edit)]
    lines = {ref.line for ref in cited}
    at_findings = (i for i, e in enumerate(entries) if any(ref.line in lines and ref in cited for ref in e.refs))
    return {*telling[:_FIRST], *telling[-_LAST:], *at_findings}


def _row(page: Page, entry: Entry, cited: Cited) -> Row:
    record = entry.record
    if isinstance(record, Command):
        text = Markdown(f"{code(one_line(record.text, _COMMAND_WIDTH))} → {prose(result_of(page.case, record))}")
    else:
        text = prose(what_happened(entry))
    aside = isinstance(record, Statement) and not (record.claims or record.ends_turn)  # It only shares a row.
    finding = None if aside else min((cited[ref] for ref in entry.refs if ref in cited), default=None)
    return Row(clock(entry.at), entry.lane, text, record.ref, finding)


def _fold(entries: list[Entry]) -> Row:
    nouns: dict[type, str] = {Command: "command", Edit: "edit", Statement: "message"}
    kinds = Counter(nouns.get(type(each.record), "other step") for each in entries)
    failed = sum(each.tone == "failed" for each in entries)
    listed = ", ".join(plural(count, noun) for noun, count in sorted(kinds.items()))
    return Row(text=Markdown(f"*… {listed}{f'; {failed:,} failed' if failed else ''}*"))


def _rows(page: Page, entries: list[Entry]) -> Iterator[Row]:
    shown = reversed(list(enumerate(page.verdict.findings[:SHOWN_IN_FULL], 1)))
    cited = {ref: (number, each.standing) for number, each in shown if not each.waived for ref in each.refs}
    kept = _kept(entries, cited)
    day = next((each.at.date() for each in entries if each.at), None)
    for keep, group in groupby(enumerate(entries), key=lambda pair: pair[0] in kept):
        stretch = [entry for _, entry in group]
        if not keep and len(stretch) > 1:
            yield _fold(stretch)
            continue
        for entry in stretch:
            if entry.at and entry.at.date() != day:
                day = entry.at.date()
                yield Row(time=Markdown(f"**{day}**"))
            yield _row(page, entry, cited)


@section(50, "report/timeline.md.j2")
def timeline_section(page: Page) -> dict[str, object] | None:
    entries = timeline(page.case)
    if len(entries) < 2:
        return None
    leads = {each.session for each in page.records.statements if not each.inherited}
    helpers = {each.id for each in page.records.sessions if each.parent in leads}
    said = (each.record for each in reversed(entries) if isinstance(each.record, Statement))
    own = (each for each in said if not each.inherited)
    closing = next((each for each in own if each.speaker == "agent" and each.session not in helpers), None)
    return {
        "rows": list(_rows(page, entries)),
        "day": next((each.at.date() for each in entries if each.at), None),
        "several_lanes": len({each.lane for each in entries}) > 1,
        "picture": page.picture,
        "closing": closing and (closing.ref, shorten(closing.text, 30, 15)),
    }
