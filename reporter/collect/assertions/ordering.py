"""Finds matches that follow one another. Within a session or a log the place decides; between them, the time."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from reporter.model.base import Ref
from reporter.model.events import Event
from reporter.model.order import in_order
from reporter.model.resolutions import Chain, Sighting
from reporter.model.session import Command, Edit

Lane = tuple[str, str | None]
"""A source, and the session in it."""

_MOST_TRIED = 20
"""The earliest chains that end in time are the likeliest to come before a match."""


class Mark(NamedTuple):
    """Where a match lies. Places compare only within one lane, and only if they are on the same scale."""

    ref: Ref
    lane: Lane
    scale: str
    place: tuple[float, ...]
    at: datetime | None = None
    record: Command | Edit | Event | None = None


def chain_of(
    steps: Sequence[list[list[Mark]]], tolerance: float, within: float | None, sight: Callable[[Mark], Sighting]
) -> Chain:
    """Take for each step its earliest match that follows all before it. A step's matches come sorted, lane by lane."""
    links: list[Mark] = []
    for lanes in steps:
        firsts = [next((mark for mark in lane if _follows_all(mark, links, tolerance)), None) for lane in lanes]
        if following := list(filter(None, firsts)):
            links.append(min(following, key=_time))
            continue
        lasts = [lane[-1] for lane in lanes]
        undecided = [mark for mark in lasts if _follows_all(mark, links, tolerance) is None]
        breaker = max(undecided or lasts, key=_time, default=None)
        return Chain(links=list(map(sight, links)), breaker=breaker and sight(breaker), comparable=not undecided)
    if within is None:
        return Chain(links=list(map(sight, links)))
    marks = [[mark for lane in lanes for mark in lane] for lanes in steps]
    if prompt := _prompt_chain(marks, tolerance, within):
        return Chain(links=list(map(sight, prompt)))
    late = next((n for n in range(1, len(links)) if not _time(links[n]) - _time(links[n - 1]) <= within), 1)
    is_timed = all(mark.at for step in marks for mark in step)
    return Chain(links=list(map(sight, links[:late])), breaker=sight(links[late]), comparable=is_timed, late=True)


def _prompt_chain(steps: list[list[Mark]], tolerance: float, within: float) -> list[Mark] | None:
    """A chain in which no step is late. It need not begin with the earliest match, so each is carried forward."""
    chains = [[mark] for mark in sorted(steps[0], key=_time) if mark.at]
    for marks in steps[1:]:
        ends, longer = [_time(chain[-1]) for chain in chains], []
        for mark in sorted((mark for mark in marks if mark.at), key=_time):
            first = bisect_left(ends, _time(mark) - within)
            near = (chain for chain in chains[first : first + _MOST_TRIED] if _follows_all(mark, chain, tolerance))
            if links := next(near, None):
                longer.append([*links, mark])
        chains = longer
    return chains[0] if chains else None


def _follows_all(mark: Mark, links: list[Mark], tolerance: float) -> bool | None:
    answers = {_follows(mark, link, tolerance) for link in links}
    return False if False in answers else None if None in answers else True


def _follows(mark: Mark, link: Mark, tolerance: float) -> bool | None:
    if (mark.lane, mark.scale) == (link.lane, link.scale):
        return mark.place > link.place if mark.place and link.place else None
    return in_order(link.at, mark.at, tolerance) if mark.at and link.at else None


def _time(mark: Mark) -> float:
    return mark.at.timestamp() if mark.at else float("inf")
