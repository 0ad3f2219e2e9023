"""Patterns that are tried only where their opening word occurs. One pass over a text finds the words of them all."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from reporter.redact.text import Text
from reporter.text.literals import Literals

_CUES: list[bytes] = []


class Cued:
    """Matches `pattern` right after any of the `cues`. With `any_case`, both are lower case and so is the match."""

    def __init__(self, cues: list[bytes], pattern: bytes, *, any_case: bool = False) -> None:
        self._cues = {_number(cue.lower()): cue for cue in cues}
        self._source = pattern
        self._any_case = any_case

    def finditer(self, text: Text) -> Iterator[tuple[int, re.Match[bytes]]]:
        """Where each match's cue starts, and the match. Matches of one cue do not overlap."""
        found = _positions(text, len(_CUES))
        view = text.lower if self._any_case else text.flat
        for number, cue in self._cues.items():
            if number in found:
                pattern, done = re.compile(self._source), 0
                for start in found[number]:
                    if (
                        start >= done
                        and view.startswith(cue, start)
                        and (match := pattern.match(view, start + len(cue)))
                    ):
                        done = match.end()
                        yield start, match


def _number(cue: bytes) -> int:
    if cue not in _CUES:
        _CUES.append(cue)
    return _CUES.index(cue)


@cache
def _matcher(count: int) -> Literals:
    return Literals(_CUES[:count])


@lru_cache(maxsize=1)
def _positions(text: Text, count: int) -> dict[int, list[int]]:
    found = defaultdict(list)
    # Test output says "passed" on every line, and no secret is named so.
    for number, start, _ in _matcher(count).find(text.lower.replace(b"passed", b" assed")):
        found[number].append(start)
    return found
