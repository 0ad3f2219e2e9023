"""Searches for many fixed texts in one pass.

Two libraries do it, since neither has wheels for all: ahocorasick-rs lacks Python 3.15, and daachorse Linux on Arm.
"""

import sys
from collections.abc import Sequence

Hit = tuple[int, int, int]
"""The number of the text that was found, its start and its end."""

if sys.version_info < (3, 15):
    from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

    _MOST_BYTES_FOR_A_DFA = 3000
    """A DFA searches fastest, but the time to build one grows with the square of a repetitive text."""

    class Literals:
        """Finds every occurrence or, with `longest`, the leftmost and longest that do not overlap."""

        def __init__(self, texts: Sequence[bytes], *, longest: bool = False) -> None:
            is_small = sum(map(len, texts)) <= _MOST_BYTES_FOR_A_DFA
            automaton = Implementation.DFA if is_small else Implementation.ContiguousNFA
            kind = MatchKind.LeftmostLongest if longest else MatchKind.Standard
            self._search = BytesAhoCorasick(texts, kind, automaton).find_matches_as_indexes
            self._overlapping = not longest

        def find(self, haystack: bytes) -> list[Hit]:
            return self._search(haystack, self._overlapping)

else:
    from daachorse import MATCH_KIND_LEFTMOST_LONGEST, MATCH_KIND_STANDARD, DoubleArrayAhoCorasick

    class Literals:
        def __init__(self, texts: Sequence[bytes], *, longest: bool = False) -> None:
            kind = MATCH_KIND_LEFTMOST_LONGEST if longest else MATCH_KIND_STANDARD
            automaton = DoubleArrayAhoCorasick(list(texts), kind)
            self._search = automaton.find if longest else automaton.find_overlapping

        def find(self, haystack: bytes) -> list[Hit]:
            return [(number, start, end) for start, end, number in self._search(haystack)]
