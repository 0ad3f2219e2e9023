"""Tries patterns only where their opening word occurs. One pass over a text finds the words of them all.

That pass takes a few milliseconds a megabyte. A search for each word by itself would take 100.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from reporter.redact.text import Text
from reporter.text.literals import Literals

_CUES: set[bytes] = set()


class Cued:
    """Matches `pattern` right after any of the `cues`. With `any_case`, both are lower case and so is the match."""

    def __init__(self, cues: list[bytes], pattern: bytes, *, any_case: bool = False) -> None:
        self._cues = cues
        self._source = pattern
        self._any_case = any_case
        _CUES.update(cue.lower() for cue in cues)

    def finditer(self, text: Text) -> Iterator[tuple[int, re.Match[bytes]]]:
        """Yield where each match's cue starts, and the match. Matches of one cue do not overlap."""
        positions = _positions(text, len(_CUES))
        view = text.lower if self._any_case else text.flat
        for cue in self._cues:
            done = 0
            for start in positions.get(cue.lower(), ()):
                is_cue = start >= done and (self._any_case or view.startswith(cue, start))
                if is_cue and (match := self._pattern.match(view, start + len(cue))):
                    done = match.end()
                    yield start, match

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(self._source)


@cache
def _matcher(cues: tuple[bytes, ...]) -> Literals:
    return Literals(cues)


@lru_cache(maxsize=1)
def _positions(text: Text, count: int) -> dict[bytes, list[int]]:
    """`count` keeps an answer from outliving the import of more cues."""
    cues = tuple(_CUES)
    # A test run says this on every line, and it names no password.
    starts = _matcher(cues).starts(text.lower.replace(b" passed", b" ------"))
    return {cues[number]: places for number, places in starts.items()}
