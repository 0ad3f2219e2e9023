"""What stands in for a masked value."""

import re
from collections import Counter
from collections.abc import Iterable

from reporter.redact.text import Span, merged

SECRET = "secret"
USER = "user name"
HOST = "host name"
EMAIL = "email address"
ADDRESS = "network address"
HOME = "home path"
VARIABLE = "environment value"
LISTED = "listed text"

HIDDEN = b"<hidden>"
"""An environment value. Nothing compares these, so they carry no number."""

_STEMS = {SECRET: b"secret", USER: b"user", HOST: b"host", EMAIL: b"email", ADDRESS: b"address"}
PLACEHOLDER = re.compile(rb"<(?:(?:%b)-\d{1,9}|hidden)>" % b"|".join(_STEMS.values()))


def kinds_in(raw: bytes) -> list[str]:
    """The kind of each placeholder in a text."""
    kinds = {stem: kind for kind, stem in _STEMS.items()}
    return [kinds.get(found[1:].partition(b"-")[0], VARIABLE) for found in PLACEHOLDER.findall(raw)]


class Placeholders:
    """Numbers values in the order in which they are masked, and counts the distinct ones."""

    def __init__(self, listed: dict[bytes, bytes]) -> None:
        self._given = {(LISTED, text): placeholder for text, placeholder in listed.items()}
        self._taken = set(listed.values())
        self._last: Counter[str] = Counter()
        self._used: set[tuple[str, bytes]] = set()
        self._pattern = re.compile(b"|".join([PLACEHOLDER.pattern, *map(re.escape, listed.values())]))

    def reserve(self, raw: bytes) -> None:
        """Keep clear of the numbers that an earlier redaction left in this text."""
        self._taken.update(PLACEHOLDER.findall(raw))

    def count(self, kind: str, values: Iterable[bytes]) -> None:
        self._used.update((kind, value) for value in values)

    @property
    def counts(self) -> dict[str, int]:
        return dict(sorted(Counter(kind for kind, _ in self._used).items()))

    def of(self, kind: str, value: bytes) -> bytes:
        self._used.add((kind, value))
        if kind == VARIABLE:
            return HIDDEN
        while (kind, value) not in self._given:
            self._last[kind] += 1
            placeholder = b"<%b-%d>" % (_STEMS[kind], self._last[kind])
            if placeholder not in self._taken:
                self._given[kind, value] = placeholder
        return self._given[kind, value]

    def put(self, raw: bytes, spans: Iterable[Span]) -> bytes:
        """Replace the spans, except those that lie within a placeholder."""
        pieces: list[bytes] = []
        done = 0
        for span in merged(span for span in spans if not self._is_masked(raw, span)):
            pieces += raw[done : span.start], self.of(span.kind, span.value)
            done = span.end
        return b"".join([*pieces, raw[done:]]) if pieces else raw

    def _is_masked(self, raw: bytes, span: Span) -> bool:
        opening = raw.rfind(b"<", max(0, span.start - 100), span.start + 1)
        placeholder = self._pattern.match(raw, opening) if opening >= 0 else None
        return placeholder is not None and placeholder.end() >= span.end
