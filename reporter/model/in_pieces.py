"""Goes through a bundle's long lists a slice at a time, so that no second whole copy of it is ever in memory."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic_core import to_json

Item = TypeVar("Item")

SLICE = 1000

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def canonical_json(value: Any) -> Iterator[str]:
    """JSON with sorted keys, no spaces and non-ASCII escaped."""
    if not _is_long(value):
        yield _canonical(value)
    elif isinstance(value, dict):
        for index, key in enumerate(sorted(value)):
            yield f"{',' if index else '{'}{_canonical(key)}:"
            yield from canonical_json(value[key])
        yield "}"
    else:
        for start in range(0, len(value), SLICE):
            yield ("," if start else "[") + _canonical(value[start : start + SLICE])[1:-1]
        yield "]"


def indented_json(value: Any, margin: bytes = b"\n") -> Iterator[bytes]:
    """JSON as it is stored, indented by one space."""
    if not _is_long(value):
        yield to_json(value, indent=1).replace(b"\n", margin)
    elif isinstance(value, dict):
        for index, (key, each) in enumerate(value.items()):
            yield b"%b%b %b: " % (b"," if index else b"{", margin, to_json(key))
            yield from indented_json(each, margin + b" ")
        yield margin + b"}"
    else:
        for start in range(0, len(value), SLICE):
            items = to_json(value[start : start + SLICE], indent=1)[1:-2]
            yield (b"," if start else b"[") + items.replace(b"\n", margin)
        yield margin + b"]"


def drained(items: list[Item]) -> Iterator[Item]:
    """Empties the list as it goes."""
    items.reverse()
    while items:
        yield items.pop()


def _is_long(value: Any, depth: int = 3) -> bool:
    """The long lists are those of `evidence.records`, three levels down at most."""
    if isinstance(value, dict):
        return depth > 0 and any(_is_long(each, depth - 1) for each in value.values())
    return isinstance(value, list) and len(value) > SLICE
