"""The time axis of a run's picture. Long pauses are cut out, or a test run hours later would squash all else."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from reporter.checks.rule import span

_MOST_PAUSES = 3
_SHORTEST_PAUSE_SECONDS = 120
_PAUSE_WIDTH = 72
_NARROWEST_STRETCH = 30
_TICK_SPACING = 150
_SECONDS_IN_A_DAY = 86_400


class _Stretch(NamedTuple):
    start: float
    seconds: float
    x: float
    width: float


class Pause(NamedTuple):
    x: int
    width: int
    length: str


class TimeAxis:
    def __init__(self, busy: list[tuple[float, float]], left: int, right: int) -> None:
        """`busy` has the start and end of each step, in seconds."""
        parts = _between_pauses(sorted(busy))
        spare = right - left - _PAUSE_WIDTH * (len(parts) - 1) - _NARROWEST_STRETCH * len(parts)
        total = sum(end - start for start, end in parts)
        self._stretches: list[_Stretch] = []
        x = float(left)
        for start, end in parts:
            width = _NARROWEST_STRETCH + spare * ((end - start) / total if total else 1 / len(parts))
            self._stretches.append(_Stretch(start, end - start, x, width))
            x += width + _PAUSE_WIDTH
        self._shows_days = parts[-1][1] - parts[0][0] > _SECONDS_IN_A_DAY

    def x(self, moment: float) -> int:
        found = self._stretches[max(0, bisect_right(self._stretches, moment, key=lambda each: each.start) - 1)]
        return round(found.x + found.width * ((moment - found.start) / found.seconds if found.seconds else 0.5))

    def ticks(self) -> Iterator[tuple[int, str]]:
        for stretch in self._stretches:
            steps = int(stretch.width // _TICK_SPACING) if stretch.seconds else 0
            for share in [step / steps for step in range(steps + 1)] if steps else [0.5]:
                at = datetime.fromtimestamp(stretch.start + stretch.seconds * share, UTC)
                label = f"{at:%m-%d %H:%M}" if self._shows_days else f"{at:%H:%M:%S}"
                yield round(stretch.x + stretch.width * share), label

    def pauses(self) -> Iterator[Pause]:
        for before, after in pairwise(self._stretches):
            yield Pause(round(before.x + before.width), _PAUSE_WIDTH, span(after.start - before.start - before.seconds))


def _between_pauses(busy: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """A gap is a pause if it would take a third of the picture, once the longer ones are gone."""
    first, last, gaps = busy[0][0], busy[0][0], []
    for start, end in busy:
        gaps.append((start - last, last, start))
        last = max(last, start, end)
    longest = sorted(gaps, reverse=True)[:_MOST_PAUSES]
    rest, count = last - first, 0
    for number, (seconds, _, _) in enumerate(longest, 1):
        if seconds >= max(_SHORTEST_PAUSE_SECONDS, rest / 3):
            count = number
        rest -= seconds
    edges = [first, *sorted(edge for _, *pause in longest[:count] for edge in pause), last]
    return list(zip(edges[::2], edges[1::2], strict=True))
