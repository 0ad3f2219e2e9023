"""The picture of a run: an SVG timeline with a lane per source, and the findings marked on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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

WIDTH, LEFT, RIGHT, LANE_HEIGHT, TRACK = 680, 30, 30, 82, 48
"""Across, these are shares of whatever width the picture gets. Down, they are pixels."""
_WIDE_PIXELS, _PHONE_PIXELS = 600, 280
_LANES = 6
_MARK_SPACING = 5
_CHARACTER_WIDTH = 6.4
_WEIGHT = {"routine": 0, "notable": 1, "passed": 2, "doubted": 2, "failed": 3}


@dataclass
class Labelled:
    x: int
    width: int
    label: str | None
    wide: bool = field(default=False, kw_only=True)
    """Whether a phone has no room for the label."""


@dataclass
class Marker(Labelled):
    shape: str
    tone: str
    tooltip: str


@dataclass(frozen=True)
class Flag:
    x: int
    number: int
    standing: str
    tooltip: str


class _Scale:
    """Places entries by their time or, where the sources have none, by their order."""

    def __init__(self, entries: list[Entry]) -> None:
        busy = [(step.at.timestamp(), max(step.at, _end(step) or step.at).timestamp()) for step in entries if step.at]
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
            "y": LANE_HEIGHT * row + TRACK,
            "marks": _marks(verdict, scale, placed),
            "flags": list(_flags(verdict, scale, placed)),
        }
        for row, (source, placed) in enumerate(by_source.items())
    ]
    ticks = [Labelled(x, 0, time) for x, time in scale.axis.ticks()] if scale.axis else []
    _thin_labels([*ticks[-1:], *ticks[:-1]])
    drawn = jinja.get_template("site/picture.svg.j2").render(
        lanes=lanes,
        ticks=ticks,
        pauses=list(scale.axis.pauses()) if scale.axis else [],
        across=lambda x: Markdown(f"{100 * x / WIDTH:.1f}%"),
        left=LEFT,
        right=WIDTH - RIGHT,
        bottom=LANE_HEIGHT * len(lanes),
    )
    return Markdown("".join(line.strip() for line in drawn.split("\n")))  # One line is one HTML block in any Markdown.


def _marks(verdict: Verdict, scale: _Scale, placed: list[tuple[int, Entry]]) -> list[Marker]:
    """Where steps crowd, the gravest stands for its neighbours."""
    slots: dict[tuple[int, bool], tuple[int, Entry]] = {}
    for index, entry in sorted(placed, key=lambda pair: _WEIGHT[pair[1].tone]):
        slots[scale.x(index, entry.at) // _MARK_SPACING, isinstance(entry.record, Command)] = index, entry
    marks = sorted(
        (_mark(verdict, scale, *pair) for pair in slots.values()), key=lambda mark: (-_WEIGHT[mark.tone], mark.x)
    )
    _thin_labels(marks)
    return marks[::-1]  # The gravest is drawn last, and so lies on top.


def _thin_labels(gravest_first: Sequence[Labelled]) -> None:
    """Drop each label that would run into an earlier one, and mark each that would do so on a phone."""
    kept: list[Labelled] = []
    for mark in (mark for mark in gravest_first if mark.label):
        if any(_collide(mark, other, _WIDE_PIXELS) for other in kept):
            mark.label = None
        else:
            mark.wide = any(_collide(mark, other, _PHONE_PIXELS) for other in kept if not other.wide)
            kept.append(mark)


def _collide(one: Labelled, other: Labelled, pixels: int) -> bool:
    apart = abs(one.x + one.width / 2 - other.x - other.width / 2) * pixels / WIDTH
    return apart < len(f"{one.label}{other.label}") * _CHARACTER_WIDTH / 2 + _MARK_SPACING


def _mark(verdict: Verdict, scale: _Scale, index: int, entry: Entry) -> Marker:
    record, x = entry.record, scale.x(index, entry.at)
    tone = "doubted" if entry.tone == "passed" and _is_doubted(verdict, entry) else entry.tone
    if isinstance(record, Command):
        width = max(_MARK_SPACING, scale.x(index, record.ended_at or record.at) - x)
        tooltip = f"{one_line(record.text, 80)} → {result_of(verdict.case, record)}"
        kind = record.verifications[0].kind if record.verifications else None
        label = {"passed": f"✓ {kind}", "failed": f"✗ {kind or 'failed'}"}.get(entry.tone, kind)
        return Marker(x, width, label, "bar", tone, tooltip.replace("`", ""))
    shape, label = "diamond" if entry.text else "dot", entry.label
    match record:
        case Edit():
            shape, label = "triangle", "edit"
        case Statement(speaker="user"):
            label = "prompt"
        case Statement(ends_turn=True):
            label = "reply"
    return Marker(x, 0, label, shape, tone, what_happened(verdict.case, entry).replace("`", ""))


def _is_doubted(verdict: Verdict, entry: Entry) -> bool:
    """Nothing is green beside an error, nor under a warning of its own."""
    return bool(verdict.errors) or any(ref in entry.refs for warning in verdict.warnings for ref in warning.refs)


def _flags(verdict: Verdict, scale: _Scale, placed: list[tuple[int, Entry]]) -> Iterator[Flag]:
    at_ref = {ref: (index, entry) for index, entry in placed for ref in entry.refs} if verdict.findings else {}
    taken: set[int] = set()
    for number, finding in enumerate(verdict.findings[:SHOWN_IN_FULL], 1):
        for index, entry in (at_ref[ref] for ref in finding.refs if ref in at_ref):
            x = scale.x(index, entry.at)
            if all(abs(x - other) > 3 * _MARK_SPACING for other in taken):
                taken.add(x)
                yield Flag(x, number, finding.standing, f"{finding.rule}: {finding.message}".replace("`", ""))
