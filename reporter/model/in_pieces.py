"""Goes through a bundle's long lists a slice at a time, so that no second whole copy of it is ever in memory."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")

SLICE = 1000

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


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


def drained(items: list[Item]) -> Iterator[Item]:
    """Empties the list as it goes."""
    items.reverse()
    while items:
        yield items.pop()


def _is_long(value: Any, depth: int = 2) -> bool:
    """The long lists are those of `evidence.records`."""
    if isinstance(value, dict):
        return depth > 0 and any(_is_long(each, depth - 1) for each in value.values())
    return isinstance(value, list) and len(value) > SLICE
