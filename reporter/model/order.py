"""What came before what. Within a source the place decides, whatever its clock says. Between sources the time does."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Protocol, TypeVar

from reporter.model.base import Ref
from reporter.model.session import Step


class Timed(Protocol):
    @property
    def ref(self) -> Ref: ...

    @property
    def at(self) -> datetime | None: ...


Item = TypeVar("Item", bound=Timed)


def timestamp(at: datetime | None) -> float:
    """For sorting, with an unknown time first."""
    return at.timestamp() if at else float("-inf")


def when(item: Timed) -> float:
    return timestamp(item.at)


def in_order(first: datetime, second: datetime, tolerance: float) -> bool:
    """Whether `first` is no later than `second`, given clocks that may differ by `tolerance` seconds."""
    return (first - second).total_seconds() <= tolerance


def not_after(step: Step, other: Step) -> bool:
    return step.step <= other.step if step.ref.source == other.ref.source else when(step) <= when(other)


def steady_clock(times: Sequence[datetime | None]) -> list[float]:
    """One source's times, in its own order, as seconds that never run backwards. A gap takes its neighbour's."""
    first = next((at.timestamp() for at in times if at), 0.0)
    return list(accumulate(map(timestamp, times), max, initial=first))[1:]


def last(items: Iterable[Item]) -> Item | None:
    """The latest of each source's last item. A source's items come in its own order."""
    return max(reversed({item.ref.source: item for item in items}.values()), key=when, default=None)
