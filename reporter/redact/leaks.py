"""Rescans a stored bundle with today's rules."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import NamedTuple

from reporter.redact.placeholders import HOME, kinds_in
from reporter.redact.redactor import Redactor
from reporter.redact.text import encode


class Leak(NamedTuple):
    """Says where something private is, and its kind. The pointer is masked too, should a key be what leaks."""

    pointer: str
    kind: str


def find_leaks(document: object, on_compile: Callable[[], None] | None = None) -> list[Leak]:
    masked = Redactor(on_compile=on_compile).redact(deepcopy(document))
    return list(dict.fromkeys(_differences(document, masked, "")))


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
