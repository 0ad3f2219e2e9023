"""Compares stored evidence with a fresh reading of it, in which other things may be masked."""

import re
from collections.abc import Mapping

_PLACEHOLDER = re.compile(r"<[^<>\n]{1,80}>")


def first_difference(stored: object, fresh: object, renamed: Mapping[str, str]) -> str | None:
    """The JSON Pointer of the first place where they differ. `renamed` gives the sources' new names."""
    if stored == fresh:
        return None
    if isinstance(stored, dict) and isinstance(fresh, dict):
        parts = [(key, stored.get(key), fresh.get(key)) for key in stored | fresh]
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        parts = list(zip(range(len(stored)), stored, fresh, strict=True))
    elif isinstance(stored, str) and isinstance(fresh, str):
        return None if renamed.get(stored) == fresh or alike(stored, fresh) else ""
    else:
        return ""
    for key, old, new in parts:
        if (rest := first_difference(old, new, renamed)) is not None:
            return f"/{key}{rest}"
    return None


def alike(stored: str, fresh: str) -> bool:
    """Whether two texts differ only in what is masked."""
    return _masks(stored, fresh) or _masks(fresh, stored)


def _masks(masked: str, text: str) -> bool:
    """Whether `masked` is `text` with placeholders for some of its parts."""
    first, *rest = _PLACEHOLDER.split(masked)
    if not rest or not text.startswith(first):
        return masked == text
    done = len(first)
    for piece in rest[:-1]:
        if (found := text.find(piece, done)) < 0:
            return False
        done = found + len(piece)
    return text.endswith(rest[-1], done)
