"""The picture of a run: an SVG timeline with a lane per source, and the findings marked on it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from jinja2 import Environment

from reporter.checks.verdict import Verdict
from reporter.model.base import Ref
from reporter.model.session import Command, Edit, Statement
from reporter.publish.time_axis import TimeAxis
from reporter.render.escape import Markdown, one_line
from reporter.render.formats import short_place
from reporter.render.sections.findings import SHOWN_IN_FULL
from reporter.render.timeline import Entry, result_of, timeline, what_happened

WIDTH, LEFT, RIGHT, TOP, LANE_HEIGHT = 860, 150, 34, 8, 62
_LANES = 6
_MARK_SPACING = 5
_CHARACTER_WIDTH = 6.4
_WEIGHT = {"routine": 0, "notable": 1, "passed": 2, "failed": 3}


@dataclass
class Marker:
    x: int
    width: int
    shape: str
    tone: str
    tooltip: str
    label: str | None


@dataclass(frozen=True)
class Flag:
    x: int
    number: int
    standing: str
    tooltip: str


class _Scale:
    """Places entries by their time or, where the sources have none, by their order."""

    def __init__(self, entries: list[Entry]) -> None:
        busy = [(each.at.timestamp(), max(each.at, _end(each) or each.at).timestamp()) for each in entries if each.at]
        timed = len(busy) == len(entries) and min(busy)[0] < max(end for _, end in busy)
        self.axis = TimeAxis(busy, LEFT, WIDTH - RIGHT) if timed else None
        self._count = len(entries)

    def x(self, index: int, at: datetime | None) -> int:
        if self.axis and at:
            return self.axis.x(at.timestamp())
        return round(LEFT + index / (self._count - 1) * (WIDTH - LEFT - RIGHT))


def _end(entry: Entry) -> datetime | None:
    return entry.record.ended_at if isinstance(entry.record, Command) else None


def picture(verdict: Verdict, jinja: Environment) -> Markdown | None:
    entries = timeline(verdict.case)
    if len(entries) < 2:
        return None
    scale = _Scale(entries)
    by_source: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
    for index, entry in enumerate(entries):
        source = entry.record.ref.source
        by_source[source if source in by_source or len(by_source) < _LANES else ""].append((index, entry))
    lanes = [
        {
            "name": placed[0][1].lane if source else "Other sources",
            "source": one_line(short_place(Ref(source=source)), 22),
            "y": TOP + LANE_HEIGHT * row + LANE_HEIGHT // 2,
            "marks": _marks(verdict, scale, placed),
            "flags": list(_flags(verdict, scale, placed)),
        }
        for row, (source, placed) in enumerate(by_source.items())
    ]
    drawn = jinja.get_template("site/picture.svg.j2").render(
        lanes=lanes,
        ticks=list(scale.axis.ticks()) if scale.axis else [],
        pauses=list(scale.axis.pauses()) if scale.axis else [],
        width=WIDTH,
        left=LEFT,
        right=WIDTH - RIGHT,
        bottom=TOP + LANE_HEIGHT * len(lanes),
    )
    return Markdown("".join(line.strip() for line in drawn.split("\n")))  # One line is one HTML block in any Markdown.


def _marks(verdict: Verdict, scale: _Scale, placed: list[tuple[int, Entry]]) -> list[Marker]:
    """Where steps crowd, the gravest stands for its neighbours."""
    slots: dict[tuple[int, bool], tuple[int, Entry]] = {}
    for index, entry in sorted(placed, key=lambda pair: _WEIGHT[pair[1].tone]):
        slots[scale.x(index, entry.at) // _MARK_SPACING, isinstance(entry.record, Command)] = index, entry
    marks = sorted((_mark(verdict, scale, *pair) for pair in slots.values()), key=lambda each: each.x)
    taken: list[tuple[float, float]] = []
    for mark in sorted((each for each in marks if each.label), key=lambda each: -_WEIGHT[each.tone]):
        middle, half = mark.x + mark.width / 2, (len(mark.label or "") * _CHARACTER_WIDTH + _MARK_SPACING) / 2
        if any(abs(middle - other) < half + its_half for other, its_half in taken):
            mark.label = None
        else:
            taken.append((middle, half))
    return marks


def _mark(verdict: Verdict, scale: _Scale, index: int, entry: Entry) -> Marker:
    record, x = entry.record, scale.x(index, entry.at)
    if isinstance(record, Command):
        width = max(_MARK_SPACING, scale.x(index, record.ended_at or record.at) - x)
        tooltip = f"{one_line(record.text, 80)} → {result_of(verdict.case, record)}"
        kind = record.verifications[0].kind if record.verifications else None
        label = {"passed": f"✓ {kind}", "failed": f"✗ {kind or 'failed'}"}.get(entry.tone, kind)
        return Marker(x, width, "bar", entry.tone, tooltip.replace("`", ""), label)
    shape, label = "diamond" if entry.text else "dot", entry.label
    match record:
        case Edit():
            shape, label = "triangle", "edit"
        case Statement(speaker="user"):
            label = "prompt"
        case Statement(ends_turn=True):
            label = "reply"
    return Marker(x, 0, shape, entry.tone, what_happened(entry).replace("`", ""), label)


def _flags(verdict: Verdict, scale: _Scale, placed: list[tuple[int, Entry]]) -> Iterator[Flag]:
    at_ref = {ref: (index, entry) for index, entry in placed for ref in entry.refs} if verdict.findings else {}
    taken: set[int] = set()
    for number, finding in enumerate(verdict.findings[:SHOWN_IN_FULL], 1):
        for index, entry in (at_ref[ref] for ref in finding.refs if ref in at_ref):
            x = scale.x(index, entry.at)
            if all(abs(x - other) > 3 * _MARK_SPACING for other in taken):
                taken.add(x)
                yield Flag(x, number, finding.standing, f"{finding.rule}: {finding.message}".replace("`", ""))
