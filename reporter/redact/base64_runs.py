"""Runs of letters and digits that are no words: base64 for the rules to look inside, and what may be a token."""

import binascii
import re
import string
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from reporter.redact.text import Span, Text, merged

_ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
# Encoded text seldom has a `+` or `/`, and paths and names have many, so a run is found by letters and digits alone.
_SHAPE = bytes(ord("a") if byte in _ALPHANUMERIC else ord(" ") for byte in range(256))
_SEED = b"a" * 16
_WORDS = re.compile(rb"(?>(?:[A-Z]{0,7}+[a-z]{3,20}+|[_/-])+)")
_DIGIT_OR_LETTER = bytes(ord("0") if byte in string.digits.encode() else _SHAPE[byte] for byte in range(256))
_DIGIT_AMID_LETTERS = re.compile(rb"0a[0a]{5,}")
_NEAR = 200
_FULL_LINE = rb"(?:[A-Za-z0-9+/]{76}|[A-Za-z0-9+/]{64})[\r\n]{1,4}+(?=[A-Za-z0-9+/]{2})"
_RUN = re.compile(rb"(?>(?:%b)*)[\w+/-]*+={0,2}" % _FULL_LINE)
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_TEXT = re.compile(r"[^\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]*")
_MAYBE_TEXT = re.compile(rb"[C-Za-fw-z0-9][A-Za-z0-9]{0,14}?[A-Z]")


class Encoded(NamedTuple):
    start: int
    end: int
    decoded: bytes


def encoded_runs(text: Text) -> Iterator[Encoded]:
    for run in _long_runs(text):
        if _MAYBE_TEXT.search(run[0], 0, 20) and (decoded := _decode(run[0])):
            yield Encoded(*run.span(), decoded)


def opaque_passages(text: Text) -> Iterator[bytes]:
    """The surroundings of whatever a machine may have made up: a long run that is no words, or digits amid letters."""
    mixed = _DIGIT_AMID_LETTERS.finditer(text.flat.translate(_DIGIT_OR_LETTER))
    around = (Span(max(0, run.start() - _NEAR), run.end() + _NEAR, "", b"") for run in chain(mixed, _long_runs(text)))
    return (text.raw[span.start : span.end] for span in merged(around))


@lru_cache(maxsize=1)
def _long_runs(text: Text) -> list[re.Match[bytes]]:
    shape, runs, end = text.flat.translate(_SHAPE), [], 0
    while (start := shape.find(_SEED, end)) >= 0 and (run := _RUN.match(text.flat, start)):
        end = run.end()
        if not _WORDS.fullmatch(run[0]):
            runs.append(run)
    return runs


def _decode(run: bytes) -> bytes | None:
    """The text in a run, which may start in the middle of a group of four, or None if it holds none."""
    digits = run.translate(_FROM_URL_SAFE, b"\r\n=")
    for skip in range(4):
        if not binascii.a2b_base64(digits[skip : skip + 12]).isascii() and skip:
            continue
        usable = digits[skip:-1] if (len(digits) - skip) % 4 == 1 else digits[skip:]
        text = _TEXT.match(binascii.a2b_base64(usable + b"==").decode(errors="replace"))
        if text and len(text[0]) >= 12:
            return text[0].encode()
    return None
