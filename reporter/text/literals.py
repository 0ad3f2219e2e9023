"""Searches for many fixed texts in one pass."""

from collections import defaultdict
from collections.abc import Sequence

import hyperscan

Hit = tuple[int, int, int]
"""A hit is the number of the text that was found, its start and its end."""

_OPENING = 1000
"""Hyperscan limits the length of a pattern, so it is given only this many bytes of a text."""
_PER_DATABASE = 2000
"""Its time to compile grows with the square of the number of texts that end alike."""


class Literals:
    """Finds every occurrence or, with `longest`, the leftmost and longest that do not overlap."""

    def __init__(self, texts: Sequence[bytes], *, longest: bool = False) -> None:
        self._texts, self._longest = texts, longest
        numbers = range(len(texts))
        self._databases = [self._compile(numbers[first : first + _PER_DATABASE]) for first in numbers[::_PER_DATABASE]]

    def _compile(self, numbers: range) -> hyperscan.Database:
        # Its mode for literals ends a text at the first NUL, so each byte is escaped instead.
        patterns = [b"".join(rb"\x%02x" % byte for byte in self._texts[number][:_OPENING]) for number in numbers]
        database = hyperscan.Database()
        database.compile(patterns, ids=numbers)
        return database

    def starts(self, haystack: bytes) -> dict[int, list[int]]:
        """Give, for the number of each text that occurs, where it starts."""
        ends: defaultdict[int, list[int]] = defaultdict(list)
        for database in self._databases:
            database.scan(haystack, lambda number, _start, end, _flags, _context: ends[number].append(end))
        found = {}
        for number, its_ends in ends.items():
            text = self._texts[number]
            length = min(len(text), _OPENING)
            starts = [end - length for end in its_ends]
            found[number] = starts if len(text) <= _OPENING else [at for at in starts if haystack.startswith(text, at)]
        return found

    def find(self, haystack: bytes) -> list[Hit]:
        """Return the hits from left to right, and the longer first where two start together."""
        hits = [
            (number, start, start + len(self._texts[number]))
            for number, starts in self.starts(haystack).items()
            for start in starts
        ]
        hits.sort(key=lambda hit: (hit[1], -hit[2], hit[0]))
        return _without_overlaps(hits) if self._longest else hits


def _without_overlaps(hits: list[Hit]) -> list[Hit]:
    kept: list[Hit] = []
    for hit in hits:
        if not kept or hit[1] >= kept[-1][2]:
            kept.append(hit)
    return kept
