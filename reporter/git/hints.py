"""Sums up a label in a ref's name, so that a list of names shows which bundles are worth fetching and reading.

Invariant: a hint may fit what its label does not, but never the other way round. So it changes no selection.

A hint is a digest of the commit, one of the branch's name, and a Bloom filter of the rest.
"""

import hashlib
from base64 import b32hexencode
from collections.abc import Callable, Iterable
from functools import cache, partial

from reporter.model.label import Label, veil
from reporter.model.selection import SoughtChange

Wanted = Callable[[str], bool]
"""It says whether a ref with this hint is needed. The hint is empty if the name has none."""

NOTICE = "withdrawn"
"""It stands in place of a hint in the name of a withdrawal's notice."""
PATTERN = f"{NOTICE}|[0-9a-v]{{16,96}}"

_HEAD = 4
_BITS_OF_A_KEY = 8
_MOST_WORDS = 11  # Of 40 bits. A longer name would not fit into a path on Windows.


def hint_of(label: Label) -> str:
    keys = [*_files(label.files), *map(str, label.authored), str(label.base), *map(veil, label.witnesses)]
    words, bits = min(len(keys) * 2 // 3 + 1, _MOST_WORDS), 0
    for key in keys:
        bits |= _mask(key, 40 * words)
    return _short(label.commit) + _short(label.branch) + b32hexencode(bits.to_bytes(5 * words)).decode().lower()


def everything(_: str) -> bool:
    return True


def notices(hint: str) -> bool:
    return hint == NOTICE


def about(change: SoughtChange) -> Wanted:
    """Want all that `is_code_of` or `grew_from` could accept."""
    label = change.label
    commits, names = set(map(_short, change.commits)), set(map(_short, change.names))
    code = _held(_files(label.code or label.others))
    traces = _held([*_files(label.files), *map(str, label.authored), *([str(label.base)] if names else ())])

    def is_wanted(hint: str) -> bool:
        if hint in ("", NOTICE) or hint[:_HEAD] in commits or (label.files and all(code(hint))):
            return True
        return (not names or hint[_HEAD : 2 * _HEAD] in names) and any(traces(hint))

    return is_wanted


def holding(veiled_witnesses: Iterable[str]) -> Wanted:
    """Want all that could hold one of these sessions or captures."""
    held = _held(list(veiled_witnesses))
    return lambda hint: hint in ("", NOTICE) or any(held(hint))


def _held(keys: list[str]) -> Callable[[str], Iterable[bool]]:
    """Give a function that says of each key whether a hint may hold it."""
    masks = cache(lambda size: list(map(partial(_mask, size=size), keys)))

    def held(hint: str) -> Iterable[bool]:
        digits = hint[2 * _HEAD :]
        bits = int(digits, 32)
        return (bits & mask == mask for mask in masks(5 * len(digits)))

    return held


def _mask(key: str, size: int) -> int:
    digest = _digest(key)
    return sum({1 << int.from_bytes(digest[4 * n : 4 * n + 4]) % size for n in range(_BITS_OF_A_KEY)})


def _files(files: dict[str, str | None]) -> list[str]:
    return [f"{path} {blob}" for path, blob in files.items()]


def _short(text: str | None) -> str:
    return b32hexencode(_digest(text or "")[:5])[:_HEAD].decode().lower()


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
