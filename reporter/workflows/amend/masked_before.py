"""Carries earlier masking over to amended text.

The raw files taught the redactor names that it cannot learn again. Where the stored text has a placeholder and the
author's text has a word in its place, that word is what was masked, and it must not come back.
"""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

_PLACEHOLDER = re.compile(r"(<(?:secret|user|host|email|address)-\d+>)")
_MOST_WORDS = 20_000


def masked_words(stored: str, written: str) -> dict[str, str]:
    """Each word of `written` that is a placeholder in `stored`, with that placeholder."""
    if not _PLACEHOLDER.search(stored):
        return {}
    found: dict[str, str] = {}
    for old_lines, new_lines in _replaced(stored.split("\n"), written.split("\n")):
        words = (" ".join(lines).split()[:_MOST_WORDS] for lines in (old_lines, new_lines))
        for old, new in _replaced(*words):
            for index, word in enumerate(old):
                # Where words were added or removed too, only the signs around a placeholder can tell its place.
                is_framed = _PLACEHOLDER.sub("", word) != ""
                for candidate in [new[index]] if len(old) == len(new) else new * is_framed:
                    found |= _aligned(word, candidate)
    return found


def mask_again(value: Any, words: Mapping[str, str]) -> Any:
    """Plain data with those words masked wherever they stand alone."""
    if isinstance(value, dict):
        return {key: mask_again(item, words) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_again(item, words) for item in value]
    if not isinstance(value, str) or not words:
        return value
    any_word = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<![^\W_])(?:{any_word})(?![^\W_])", lambda found: words[found[0]], value)


def _replaced(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "replace":
            yield old[old_start:old_end], new[new_start:new_end]


def _aligned(stored: str, written: str) -> dict[str, str]:
    """Match one word against another that may have placeholders."""
    start, *rest = _PLACEHOLDER.split(stored)
    if not rest or not written.startswith(start) or not written.endswith(rest[-1]):
        return {}
    left, found = written[len(start) : len(written) - len(rest[-1])], {}
    for placeholder, between in zip(rest[::2], [*rest[1:-1:2], ""], strict=True):
        value, _, left = left.partition(between) if between else (left, "", "")
        found[value.strip(".,;:!?()`'\"")] = placeholder
    return {value: placeholder for value, placeholder in found.items() if value and "<" not in value}
