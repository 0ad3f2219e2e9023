"""Finds matches that follow one another. Within a session or a log the place decides; between them, the time."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from reporter.model.assertions import Chain, Sighting
from reporter.model.base import Record, Ref
from reporter.model.order import in_order

Lane = tuple[str, str | None]
"""A source, and the session in it."""


class Mark(NamedTuple):
    """Where a match lies. Places compare only within one lane, and only if they are on the same scale."""

    ref: Ref
    lane: Lane
    scale: str
    place: tuple[float, ...]
    at: datetime | None = None
    record: Record | None = None


def chain_of(steps: Sequence[list[list[Mark]]], tolerance: float, sight: Callable[[Mark], Sighting]) -> Chain:
    """Take for each step its earliest match that follows all before it. A step's matches come sorted, lane by lane."""
    links: list[Mark] = []
    for lanes in steps:
        firsts = [next((each for each in lane if _follows_all(each, links, tolerance)), None) for lane in lanes]
        if following := list(filter(None, firsts)):
            links.append(min(following, key=_time))
            continue
        lasts = [lane[-1] for lane in lanes]
        undecided = [each for each in lasts if _follows_all(each, links, tolerance) is None]
        breaker = max(undecided or lasts, key=_time, default=None)
        return Chain(links=list(map(sight, links)), breaker=breaker and sight(breaker), comparable=not undecided)
    return Chain(links=list(map(sight, links)))


def _follows_all(mark: Mark, links: list[Mark], tolerance: float) -> bool | None:
    answers = {_follows(mark, link, tolerance) for link in links}
    return False if False in answers else None if None in answers else True


def _follows(mark: Mark, link: Mark, tolerance: float) -> bool | None:
    if (mark.lane, mark.scale) == (link.lane, link.scale):
        return mark.place > link.place if mark.place and link.place else None
    return in_order(link.at, mark.at, tolerance) if mark.at and link.at else None


def _time(mark: Mark) -> float:
    return mark.at.timestamp() if mark.at else float("inf")
