"""Keeps count for one selector: a few matches, a few near misses, and the places that `order` needs."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import get_args

from reporter.collect.assertions.comparisons import same_json
from reporter.collect.assertions.ordering import Lane, Mark
from reporter.model.base import Ref
from reporter.model.resolutions import Condition, Gap, Miss, Selection, Sighting

Sight = Callable[[], Sighting]
"""Makes a sighting. Few are ever needed, so most are never made."""

KEPT = 3

_CONDITIONS: tuple[Condition, ...] = get_args(Condition)
_NAMES_COMPARED = 500
_NAME_LENGTH = 200
_MOST_MARKS = 200_000


@dataclass
class _InLane:
    count: int = 0
    matches: list[Sighting] = field(default_factory=list)
    values: list[object] = field(default_factory=list)
    """For a value: what each of the matches holds."""
    marks: list[Mark] = field(default_factory=list)
    is_witness: bool = False
    gap: Gap | None = None
    caveat: Gap | None = None


class Tally:
    """Counts by lane, because a session may turn out to be a copy of another, and must not count twice."""

    def __init__(self, glob: str, *, ordered: bool, kept: int = KEPT) -> None:
        self._kept_matches = kept
        self._glob, self._marks_left = glob, _MOST_MARKS if ordered else None
        self._lanes: dict[Lane, _InLane] = defaultdict(_InLane)
        self._nearest: Condition = "name"
        self._misses: deque[Sight] = deque(maxlen=KEPT)
        self._other_names: dict[str, Sight] = {}

    def witness(self, lane: Lane) -> None:
        self._lanes[lane].is_witness = True

    def gap(self, lane: Lane, ref: Ref, reason: str) -> None:
        self._lanes[lane].gap = self._lanes[lane].gap or Gap(ref=ref, reason=reason)

    def caveat(self, lane: Lane, ref: Ref, reason: str) -> None:
        self._lanes[lane].caveat = self._lanes[lane].caveat or Gap(ref=ref, reason=reason)

    def match(self, mark: Mark, sight: Sight) -> None:
        lane = self._lanes[mark.lane]
        lane.count += 1
        lane.is_witness = True
        if len(lane.matches) < self._kept_matches:
            lane.matches.append(sight())
        if self._marks_left:
            self._marks_left -= 1
            lane.marks.append(mark)
        elif self._marks_left == 0:
            self.gap(mark.lane, mark.ref, f"more than {_MOST_MARKS:,} matches cannot be put in order")

    def match_value(self, lane: Lane, value: object, sight: Sight) -> None:
        """Equal values count as one, and a few different ones are enough to show that they differ."""
        seen = self._lanes[lane]
        seen.is_witness = True
        if len(seen.values) < KEPT and not any(same_json(value, other) for other in seen.values):
            seen.values.append(value)
            seen.matches.append(sight())

    def miss(self, failed: Condition, sight: Sight) -> None:
        """Keep the last few of those that got furthest."""
        if _CONDITIONS.index(failed) > _CONDITIONS.index(self._nearest):
            self._nearest = failed
            self._misses.clear()
        if failed == self._nearest:
            self._misses.append(sight)

    def other(self, name: str, sight: Sight) -> None:
        """A thing of the right kind that the glob does not fit. `sight` must hold on to no raw output."""
        if len(self._other_names) < _NAMES_COMPARED:
            self._other_names.setdefault(name[:_NAME_LENGTH], sight)

    def marks(self, copies: Collection[Lane]) -> list[list[Mark]]:
        return [sorted(lane.marks, key=lambda mark: mark.place) for lane in self._kept(copies).values() if lane.marks]

    def witnesses(self, copies: Collection[Lane]) -> Collection[str]:
        return dict.fromkeys(source for (source, _), seen in self._kept(copies).items() if seen.is_witness)

    def selection(self, copies: Collection[Lane]) -> Selection:
        lanes = self._kept(copies)
        matches = [match for lane in lanes.values() for match in lane.matches]
        count = sum(lane.count for lane in lanes.values())
        if values := [value for lane in lanes.values() for value in lane.values]:
            firsts = {
                next(n for n, other in enumerate(values) if other is value or same_json(other, value))
                for value in values
            }
            matches, count = [matches[n] for n in sorted(firsts)], len(firsts)
        return Selection(
            count=count,
            matches=matches[: self._kept_matches],
            instead=[] if count else [Miss(**dict(sight()), failed=self._nearest) for sight in self._nearest_misses()],
            witnesses=list(self.witnesses(copies))[:KEPT],
            gap=next((lane.gap for lane in lanes.values() if lane.gap), None),
            caveat=next((lane.caveat for lane in lanes.values() if lane.caveat), None),
        )

    def _kept(self, copies: Collection[Lane]) -> dict[Lane, _InLane]:
        return {lane: seen for lane, seen in self._lanes.items() if lane not in copies}

    def _nearest_misses(self) -> list[Sight]:
        if self._misses:
            return list(reversed(self._misses))
        wanted = self._glob[:_NAME_LENGTH].replace("*", "")
        names = sorted(self._other_names, key=lambda name: -SequenceMatcher(None, wanted, name).ratio())
        return [self._other_names[name] for name in names[:KEPT]]
