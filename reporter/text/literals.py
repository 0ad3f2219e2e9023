"""Searches for many fixed texts in one pass."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

Hit = tuple[int, int, int]
"""The number of the text that was found, its start and its end."""

_MOST_BYTES_FOR_A_DFA = 3000
"""A DFA searches fastest, but the time to build one grows with the square of a repetitive text."""
_OPENING = 6


class PortableLiterals:
    """Finds every occurrence or, with `longest`, the leftmost and longest that do not overlap.

    `re` finds where a text may begin, and a dictionary says which it is.
    """

    def __init__(self, texts: Sequence[bytes], *, longest: bool = False) -> None:
        self._longest = longest
        self._numbers: dict[bytes, list[int]] = {}
        for number, text in enumerate(texts):
            self._numbers.setdefault(text, []).append(number)
        self._lengths = sorted(set(map(len, texts)), reverse=True)
        self._opening = re.compile(_tree(sorted({text[:_OPENING] for text in texts})) if texts else b"(?!)")

    def find(self, haystack: bytes) -> list[Hit]:
        hits: list[Hit] = []
        position = 0
        while opening := self._opening.search(haystack, position):
            here = list(self._at(haystack, opening.start()))
            hits += here[:1] if self._longest else here
            position = here[0][2] if here and self._longest else opening.start() + 1
        return hits

    def _at(self, haystack: bytes, start: int) -> Iterator[Hit]:
        for end in (start + length for length in self._lengths if start + length <= len(haystack)):
            yield from ((number, start, end) for number in self._numbers.get(haystack[start:end], ()))


def _tree(ordered: list[bytes]) -> bytes:
    """A pattern that matches where one of the texts begins, and tries a shared beginning only once."""
    if not ordered[0]:
        return b""
    branches = groupby(ordered, lambda text: text[:1])
    return b"(?:%b)" % b"|".join(re.escape(first) + _tree([text[1:] for text in rest]) for first, rest in branches)


if sys.version_info >= (3, 15):  # No Aho-Corasick library has wheels for it on both x86 and Arm.
    Literals = PortableLiterals
else:
    from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

    class Literals:
        """The same from a library, which finds redaction's cues in 5 ms a megabyte where `re` needs 80."""

        def __init__(self, texts: Sequence[bytes], *, longest: bool = False) -> None:
            is_small = sum(map(len, texts)) <= _MOST_BYTES_FOR_A_DFA
            automaton = Implementation.DFA if is_small else Implementation.ContiguousNFA
            kind = MatchKind.LeftmostLongest if longest else MatchKind.Standard
            self._search = BytesAhoCorasick(texts, kind, automaton).find_matches_as_indexes
            self._overlapping = not longest

        def find(self, haystack: bytes) -> list[Hit]:
            return self._search(haystack, self._overlapping)
