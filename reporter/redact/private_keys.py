"""Private keys in PEM or PGP armour, also with line numbers, diff marks or one end cut off."""

import re
from collections.abc import Iterator
from itertools import pairwise

from reporter.redact.cues import Cued
from reporter.redact.placeholders import SECRET
from reporter.redact.text import BORDER, Span, Text

_ARMOUR = Cued([b"PRIVATE KEY"], rb"(?: BLOCK)? ?-{4,5}")
_LINE = re.compile(rb"[A-Za-z0-9+/]{32,}+={0,2}")
_LAST_LINE = re.compile(rb"\s{1,20}+([A-Za-z0-9+/]{2,}+={0,2})(?=[\r\n])")
_ONLY_LAST_LINE = re.compile(rb"(?<![\w+/<-])((?>(?:[A-Za-z0-9+/=]{4})+))[\r\n]+-+END [A-Z ]*\Z")
_REACH = 20_000
"""Longer than any key."""
_GAP = 160
"""Room between two lines of a key for a header, or for the file name that grep puts in front."""


def private_keys(text: Text) -> Iterator[Span]:
    """Each key's body, and then each of its lines, so that a piece of it is known when it turns up alone."""
    armour = [
        (0, 0),
        *((start, mark.end()) for start, mark in _ARMOUR.finditer(text)),
        (len(text.flat), len(text.flat)),
    ]
    for (opening, start), (end, _) in pairwise(armour):
        begins, ends = b"BEGIN " in text.before(opening, 30), b"END " in text.before(end, 30)
        lines = _lines_after(text, start, end) if begins else []
        if lines:
            yield from _block(text, lines, end if ends else None)
        if ends and (not lines or end - lines[-1][1] > 2 * _GAP) and (lines := _lines_before(text, start, end)):
            yield from _block(text, lines, end)
        elif ends and not lines and (last := _ONLY_LAST_LINE.search(text.flat, max(start, end - _GAP), end)):
            yield Span(*last.span(1), SECRET, last[1])


def _lines_after(text: Text, start: int, end: int) -> list[tuple[int, int]]:
    lines: list[tuple[int, int]] = []
    for line in _LINE.finditer(text.flat, start, min(end, start + _REACH)):
        if not _adjoin(text, lines[-1][1] if lines else start, line.start()):
            break
        lines.append(line.span())
    return lines


def _lines_before(text: Text, start: int, end: int) -> list[tuple[int, int]]:
    lines: list[tuple[int, int]] = []
    for line in reversed(list(_LINE.finditer(text.flat, max(start, end - _REACH), end))):
        if not _adjoin(text, line.end(), lines[-1][0] if lines else end):
            break
        lines.append(line.span())
    return lines[::-1]


def _adjoin(text: Text, end: int, start: int) -> bool:
    return start - end <= _GAP and BORDER not in text.flat[end:start]


def _block(text: Text, lines: list[tuple[int, int]], closing: int | None) -> Iterator[Span]:
    start, end = lines[0][0], lines[-1][1]
    if closing and _adjoin(text, end, closing):
        end += len(text.flat[end:closing].rpartition(b"END ")[0].rstrip(b"- \t\r\n"))
    elif last := _LAST_LINE.match(text.flat, end):
        end = last.end()
    yield Span(start, end, SECRET, b"".join(text.flat[first:last] for first, last in lines))
    for first, after in lines:
        yield Span(first, after, SECRET, text.flat[first:after])
