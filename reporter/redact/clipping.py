"""Cuts long text so that the cut hides nothing from the rules.

A cut falls between lines if it can, and else between words. A cut inside a line is marked with an ellipsis. There the
gate looks for a piece of any known value, because the value may be learnt only after the cut was made. It does the
same for secrets where a test runner shortened a value.
"""

import re
from collections.abc import Iterator

from reporter.redact.credentials import is_distinctive
from reporter.redact.places import is_no_word
from reporter.redact.spellings import STRETCH, Spellings
from reporter.redact.text import Span

_BREAKS = re.compile(r"\n"), re.compile(r"\s"), re.compile(r"""["',;|&]"""), re.compile(r"[^\w.@%+:-]")
_NOTICE = re.compile(r"\[… \d+ characters left out …\]".encode())
_ELLIPSIS = "…".encode()
_SHORTENED = re.compile(rb"\.\.\.+|%b|\[\d+ chars\]" % _ELLIPSIS)
_LONGEST_PIECE = 4096
_OVERLAP = 20_000


def cut(text: str, head: int, tail: int) -> str:
    start, end = text[:head], text[len(text) - tail :]
    start = start[: head - _distance_to_break(start[::-1])]
    end = end[_distance_to_break(end) :]
    left_out = len(text) - len(start) - len(end)
    if start and not start.endswith("\n"):
        start += "…\n"
    if end:
        end = end if end.startswith("\n") else "\n…" + end
    return f"{start}[… {left_out} characters left out …]{end}"


def overlapping_parts(text: str, size: int) -> Iterator[str]:
    """A text in parts of about `size`, such that any secret lies whole in one of them."""
    start = 0
    while len(text) - start > size + _OVERLAP:
        end = start + size + _OVERLAP
        yield text[start : end - _distance_to_break(text[end - _OVERLAP : end][::-1])]
        start += size - _OVERLAP
        start += _distance_to_break(text[start : start + _OVERLAP])
    yield text[start:]


def _distance_to_break(text: str) -> int:
    """How much to give up, half at most, to reach the best break."""
    for pattern in _BREAKS:
        if found := pattern.search(text, 0, len(text) // 2):
            return found.start()
    return 0


def pieces_at_cuts(raw: bytes, values: Spellings) -> Iterator[Span]:
    """The start of a value before a cut inside a line, and the end of one after it."""
    for notice in _NOTICE.finditer(raw) if values else ():
        end, start = notice.start() - len(_ELLIPSIS) - 1, notice.end() + 1 + len(_ELLIPSIS)
        if raw.startswith(_ELLIPSIS + b"\n", end):
            yield from values.begun_before(end, raw[max(0, end - _LONGEST_PIECE) : end].rpartition(b"\n")[2])
        if raw.startswith(b"\n" + _ELLIPSIS, notice.end()):
            yield from values.ended_after(start, raw[start : start + _LONGEST_PIECE].partition(b"\n")[0])


def shortened_secrets(raw: bytes, secrets: Spellings) -> Iterator[Span]:
    """Find what is left of a secret on either side of another program's ellipsis, as in pytest's `'abc...xyz'`."""
    done = 0
    while secrets and (mark := _SHORTENED.search(raw, done)):
        before, after = secrets.piece_from(raw, mark.start() - STRETCH, -1), secrets.piece_from(raw, mark.end(), 1)
        for span in filter(None, (before, after)):
            if is_distinctive(piece := raw[span.start : span.end]) and is_no_word(piece):
                yield span
        done = after.end if after else mark.end()
