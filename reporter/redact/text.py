"""Many strings as one run of UTF-8, so that each rule makes one pass over all of them.

That is five times as fast as a pass over each string of a real session.

Two habits keep the rules fast and linear. A pattern starts with a literal, which `re` finds quickly, and checks what
precedes it afterwards. A repeat that could be tried from many places has an upper bound.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

BORDER = b"\xff"
"""Never occurs in UTF-8, so no string can forge it and no rule may reach across it."""

LETTERS = rb"\w\x80-\xbf\xc3-\xe1\xe3-\xed"
"""For a character class: the bytes of letters in any script, without the blocks of punctuation and symbols."""

BATCH = 1_000_000
"""About how many characters are packed at once. The views of a batch then stay small, whatever the input's size."""

_SEPARATOR = b"\n" + BORDER + b"\n"
_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR = re.compile(rb"\x1b\[[0-9;:]{0,40}[mK]")
_ESCAPED_BREAK = re.compile(rb"\\[nrt]")
_ESCAPED_COLOUR = re.compile(rb"\\(?:u001[bB]|x1[bB]|033)\[[0-9;]{0,40}[mK]")
_ESCAPE_AT_END = re.compile(rb"(?:\\[nrt]|%[0-9a-fA-F]{2}|\[[0-9;]{0,9}m)\Z")


class Span(NamedTuple):
    """Bytes to mask. Spans of one kind and value get one placeholder."""

    start: int
    end: int
    kind: str
    value: bytes


class Text:
    """Packed strings, with views of the same length, so that an offset holds in all of them."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw

    @cached_property
    def flat(self) -> bytes:
        """With the escaped line breaks and colours of quoted JSON blanked, and NUL as a line break."""
        flat = _ESCAPED_BREAK.sub(b"\n\n", self.raw.replace(b"\0", b"\n"))
        return _ESCAPED_COLOUR.sub(lambda colour: b" " * len(colour[0]), flat)

    @cached_property
    def lower(self) -> bytes:
        return self.flat.lower()

    def span(self, start: int, end: int, kind: str) -> Span:
        return Span(start, end, kind, self.raw[start:end])

    def before(self, position: int, length: int) -> bytes:
        """Up to `length` bytes of the line before `position`."""
        return self.flat[max(0, position - length) : position].rpartition(b"\n")[2]

    def starts_word(self, position: int) -> bool:
        """Whether no letter precedes `position`. The last letter of an escape such as `%2F` is none."""
        before = self.raw[max(0, position - 12) : position]
        return not before[-1:].isalpha() or _ESCAPE_AT_END.search(before) is not None


def encode(text: str) -> bytes:
    """UTF-8, with lone surrogates as U+FFFD."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


def batches(strings: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for string in strings:
        batch.append(string)
        size += len(string)
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pack(strings: Iterable[bytes]) -> Text:
    """Join strings. Colour codes go: they can split a secret that a renderer would put together again."""
    raw = _SEPARATOR.join([b"", *strings, b""])
    return Text(_COLOUR.sub(b"", raw) if b"\x1b" in raw else raw)


def unpack(raw: bytes) -> list[bytes]:
    return raw.split(_SEPARATOR)[1:-1]


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order and without overlaps. The first and longest absorbs the others; in a tie, the one given first."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not result or span.start >= result[-1].end:
            result.append(span)
        elif span.end > result[-1].end:
            result[-1] = result[-1]._replace(end=span.end)
    return result
