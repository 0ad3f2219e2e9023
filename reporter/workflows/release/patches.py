"""Makes an edit again on another version of a file. A hash then shows whether two changes are the same edit."""

import hashlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from reporter.git.contents import Contents

_MAX_BYTES = 2_000_000
_MAX_LINES_COMPARED = 20_000
_CONTEXTS = ((8, 8), (3, 3), (8, 1), (1, 8), (3, 1), (1, 3), (1, 1))
"""Lines above and below. Git merges no edits that touch, so one line on each side is always left."""
_EDGE = b"\0\n"


class LineEdit(NamedTuple):
    above: list[bytes]
    old: bytes
    new: bytes
    below: list[bytes]


class Patcher:
    def __init__(self, contents: Contents) -> None:
        self._read = lru_cache(256)(lambda blob: contents.read(blob, _MAX_BYTES))
        self._edits = lru_cache(64)(self._edits_between)

    def gives(self, edit: tuple[str | None, str | None], start: str | None, end: str | None) -> bool:
        """Whether the edit from one content to another turns `start` into `end`, of which only the id is needed."""
        if not (all(edit) and start and end) or edit[0] == start or (text := self._read(start)) is None:
            return False
        result = applied(self._edits(*edit), text)
        return result is not None and blob_id(result, like=end) == end

    def _edits_between(self, before: str, after: str) -> list[LineEdit]:
        old, new = self._read(before), self._read(after)
        return [] if old is None or new is None else list(line_edits(old, new))


def blob_id(data: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def line_edits(before: bytes, after: bytes) -> Iterator[LineEdit]:
    old, new = ([_EDGE, *each.splitlines(keepends=True), _EDGE] for each in (before, after))
    most = min(len(old), len(new)) - 1
    head = next((at for at in range(most) if old[at] != new[at]), most)
    tail = next((at for at in range(most + 1 - head) if old[-1 - at] != new[-1 - at]), most + 1 - head)
    if len(old) + len(new) - 2 * (head + tail) > _MAX_LINES_COMPARED:
        return
    done = 0
    for kind, *ends in SequenceMatcher(None, old[head:-tail], new[head:-tail]).get_opcodes():
        start, end, first, last = (head + each for each in ends)
        if kind != "equal":
            above = old[max(done, start - 8) : start]
            yield LineEdit(above, b"".join(old[start:end]), b"".join(new[first:last]), old[end : end + 8])
            done = end


def applied(edits: list[LineEdit], text: bytes) -> bytes | None:
    """None if there is no edit, or the place of one is not found."""
    text, parts, done = _EDGE + text + _EDGE, [], 0
    for edit in edits:
        for lines_above, lines_below in _CONTEXTS:
            above = b"".join(edit.above[-lines_above:])
            if (at := text.find(above + edit.old + b"".join(edit.below[:lines_below]), done)) >= 0:
                break
        else:
            return None
        parts += [text[done : at + len(above)], edit.new]
        done = at + len(above) + len(edit.old)
    return b"".join([*parts, text[done:]])[len(_EDGE) : -len(_EDGE)] if edits else None
