"""Text with its escapes undone, so that a known value is found however JSON, a URL, HTML or a shell spelt it.

Encoders differ in which signs they escape, and they nest. So the text is decoded, and no list of spellings is made.
"""

import base64
import html
import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from reporter.redact.text import Span, Text

_DEPTH = 3
# One pattern for each opening sign, since `re` finds one byte much faster than one of several.
_ESCAPES = {
    b"\\": re.compile(
        rb"\\(?:(?:u001[bB]|x1[bB]|033|e)\[[0-9;]{0,40}[mK]|u(?i:d[89ab][0-9a-f]{2})\\u[0-9a-fA-F]{4}"
        rb"|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[0-3][0-7]{2}|[nrt -/:-@\[-`{-~])"
    ),
    b"%": re.compile(rb"%[0-9a-fA-F]{2}"),
    b"&": re.compile(rb"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});"),
    b"\x1b": re.compile(rb"\x1b\[[0-9;?]{0,40}[A-Za-z]"),
}
_QUOTES_IN_QUOTES = b"'\\''", b"'\"'\"'", b"''"
_SHORTEST_BASE64 = 7


def found_when_decoded(raw: bytes, search: Callable[[Text], Iterable[Span]], depth: int = _DEPTH) -> Iterator[Span]:
    """What `search` finds under each layer of escapes, at its place in `raw`."""
    parts = _split(raw) if depth else []
    if len(parts) < 2:
        return
    plain = _decoded(parts)
    decoded = b"".join(plain)
    if spans := [*search(Text(decoded)), *found_when_decoded(decoded, search, depth - 1)]:
        before, after = ([0, *accumulate(map(len, pieces))] for pieces in (parts, plain))
        for span in spans:
            first, last = bisect_right(after, span.start) - 1, bisect_right(after, span.end - 1) - 1
            start = before[first] + (0 if first % 2 else span.start - after[first])
            end = before[last + 1] if last % 2 else before[last] + span.end - after[last]
            yield span._replace(start=start, end=end)


def readings(value: bytes) -> list[bytes]:
    """What a value may really be, since the place that made it known may have escaped it. Then its quoted forms."""
    forms = [value]
    for quote in _QUOTES_IN_QUOTES:
        forms.append(forms[-1].replace(quote, b"'"))
    for _ in range(_DEPTH):
        forms.append(b"".join(_decoded(_split(forms[-1]))))
    quoted = (form.replace(b"'", quote) for form in forms for quote in _QUOTES_IN_QUOTES)
    return list(dict.fromkeys([*forms, *quoted, *(form.replace(b" ", b"+") for form in forms)]))


def encodings(value: bytes) -> Iterator[bytes]:
    """A value in hex, and the base64 that it alone decides, at each of the three offsets that it can have."""
    yield from (value.hex().encode(), value.hex().upper().encode())
    for offset, mixed in enumerate((0, 2, 3)):
        digits = base64.b64encode(bytes(offset) + value)[mixed : (offset + len(value)) * 4 // 3]
        if len(digits) >= _SHORTEST_BASE64:
            yield from (digits, digits.replace(b"+", b"-").replace(b"/", b"_"))


def _split(raw: bytes) -> list[bytes]:
    """Split a text into plain parts and escapes, by turns."""
    parts, done = [], 0
    found = (escape.span() for sign, pattern in _ESCAPES.items() if sign in raw for escape in pattern.finditer(raw))
    for start, end in sorted(found):
        if start >= done:
            parts += [raw[done:start], raw[start:end]]
            done = end
    return [*parts, raw[done:]]


def _decoded(parts: list[bytes]) -> list[bytes]:
    plain = parts.copy()
    plain[1::2] = map(_meaning, parts[1::2])
    return plain


@lru_cache(maxsize=4096)
def _meaning(escape: bytes) -> bytes:
    if b"[" in escape[1:] and len(escape) > 2:
        return b""
    if escape.startswith(b"&"):
        return html.unescape(escape.decode()).encode()
    if escape.startswith((b"%", b"\\x")):
        return bytes([int(escape[-2:], 16)])
    if escape[1:].isdigit():
        return bytes([int(escape[1:], 8)])
    if escape[1:2] in b"unrt":
        return str(json.loads(b'"%b"' % escape)).encode(errors="replace")
    return escape[1:]
