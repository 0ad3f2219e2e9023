"""Rescans a stored bundle with today's rules."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import NamedTuple

from reporter.redact.placeholders import HOME, PLACEHOLDER, kinds_in
from reporter.redact.redactor import Redactor
from reporter.redact.rules import LATEST, RULESET_1, RedactionRules
from reporter.redact.text import encode


class Leak(NamedTuple):
    """Where something private is, and of what kind. The pointer is masked too, should a key be what leaks."""

    pointer: str
    kind: str
    since: int = 1
    """The first ruleset whose redaction saw it."""


def find_leaks(document: object, on_compile: Callable[[], None] | None = None) -> list[Leak]:
    def seen_by(rules: RedactionRules) -> dict[Leak, None]:
        masked = Redactor(on_compile=on_compile, rules=rules).redact(deepcopy(document))
        return dict.fromkeys(_differences(document, masked, ""))

    leaks = seen_by(LATEST)
    old = {(_shape(leak.pointer), leak.kind) for leak in seen_by(RULESET_1)} if leaks else set()
    return [leak if (_shape(leak.pointer), leak.kind) in old else leak._replace(since=2) for leak in leaks]


def _shape(pointer: str) -> bytes:
    """Other rules number the placeholders in a key differently."""
    return PLACEHOLDER.sub(b"", encode(pointer))


def _differences(stored: object, masked: object, pointer: str) -> Iterator[Leak]:
    if isinstance(stored, dict) and isinstance(masked, dict):
        for (key, value), (masked_key, masked_value) in zip(stored.items(), masked.items(), strict=True):
            place = f"{pointer}/{str(masked_key).replace('~', '~0').replace('/', '~1')}"
            yield from _differences(key, masked_key, place)
            yield from _differences(value, masked_value, place)
    elif isinstance(stored, list | tuple) and isinstance(masked, list):
        for index, (item, masked_item) in enumerate(zip(stored, masked, strict=True)):
            yield from _differences(item, masked_item, f"{pointer}/{index}")
    elif stored != masked:
        yield from (Leak(pointer, kind) for kind in _kinds(str(masked)) - _kinds(str(stored)))


def _kinds(text: str) -> Counter[str]:
    return Counter(kinds_in(encode(text))) + Counter({HOME: text.count("~")})
