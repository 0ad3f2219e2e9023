"""A set of texts that can be searched for all at once, whole or in part."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from reporter.redact.text import Span
from reporter.text.literals import Literals

_SHORTEST_PIECE = 3
STRETCH = 6
"""So many bytes in a row are taken to come from a spelling, wherever in it they lie."""


class _Index(NamedTuple):
    forwards: list[bytes]
    backwards: list[bytes]
    matcher: Literals


class Spellings:
    """Each spelling stands for a value of some kind. A value may have many."""

    def __init__(self) -> None:
        self._meanings: dict[bytes, tuple[str, bytes]] = {}
        self._built: _Index | None = None
        self._stretches: dict[bytes, bytes] = {}

    def __bool__(self) -> bool:
        return bool(self._meanings)

    def __contains__(self, spelling: bytes) -> bool:
        return spelling in self._meanings

    def add(self, spelling: bytes, kind: str, value: bytes) -> None:
        if spelling and spelling not in self._meanings:
            self._meanings[spelling] = kind, value
            self._built, self._stretches = None, {}

    def find(self, haystack: bytes) -> Iterator[Span]:
        if self._meanings:
            spellings, _, matcher = self._index()
            for number, start, end in matcher.find(haystack):
                yield Span(start, end, *self._meanings[spellings[number]])

    def begun_before(self, end: int, edge: bytes) -> Iterator[Span]:
        """The start of a spelling with which `edge` breaks off, at `end`."""
        length, spelling = _longest_overlap(edge, self._index().forwards)
        if length:
            yield Span(end - length, end, *self._meanings[spelling])

    def ended_after(self, start: int, edge: bytes) -> Iterator[Span]:
        """The end of a spelling with which `edge` sets in, at `start`."""
        length, spelling = _longest_overlap(edge[::-1], self._index().backwards)
        if length:
            yield Span(start, start + length, *self._meanings[spelling[::-1]])

    def piece_from(self, raw: bytes, first: int, step: int) -> Span | None:
        """Find the piece of a spelling that holds the stretch at `first`, and grow it by steps of 1 or -1."""
        self._stretches = self._stretches or {
            spelling[at : at + STRETCH]: spelling
            for spelling in self._meanings
            for at in range(len(spelling) - STRETCH + 1)
        }
        if not (spelling := self._stretches.get(raw[first : first + STRETCH])):
            return None
        last = first
        while raw[last + step : last + step + STRETCH] in self._stretches:
            last += step
        return Span(min(first, last), max(first, last) + STRETCH, *self._meanings[spelling])

    def _index(self) -> _Index:
        if self._built is None:
            forwards, backwards = sorted(self._meanings), sorted(spelling[::-1] for spelling in self._meanings)
            self._built = _Index(forwards, backwards, Literals(forwards, longest=True))
        return self._built


def _longest_overlap(edge: bytes, ordered: list[bytes]) -> tuple[int, bytes]:
    """The length of the longest end of `edge` that starts one of the ordered texts, and that text."""
    for skip in range(len(edge) - _SHORTEST_PIECE + 1):
        piece = edge[skip:]
        index = bisect_left(ordered, piece)
        if index < len(ordered) and ordered[index].startswith(piece):
            return len(piece), ordered[index]
    return 0, b""
