"""Holds a JSON value against what a selector asks of it."""

import re
from typing import Any

from reporter.model.assertions import Selector

_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d+)?")


def same_json(first: Any, second: Any) -> bool:
    """Equality as JSON has it: `true` is not 1, and 1.0 is."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same_json(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same_json, first, second))
    return isinstance(first, bool) == isinstance(second, bool) and bool(first == second)


def contains(value: Any, wanted: Any) -> bool:
    """Whether an object has these keys, a list these items or this one, or a text this part."""
    if isinstance(value, str) and isinstance(wanted, str):
        return wanted in value
    return _covers(value, [wanted] if isinstance(value, list) and not isinstance(wanted, list) else wanted)


def _covers(value: Any, wanted: Any) -> bool:
    """An inner empty list or object asks for an empty one: `missing: []` must not fit every list."""
    if isinstance(value, dict) and isinstance(wanted, dict) and wanted:
        return all(key in value and _covers(value[key], part) for key, part in wanted.items())
    if isinstance(value, list) and isinstance(wanted, list) and wanted:
        return all(any(_covers(item, part) for item in value) for part in wanted)
    return same_json(value, wanted)


def part_asked_for(value: Any, wanted: Any) -> Any:
    """Of an object, only the keys that `contains` names."""
    if isinstance(value, dict) and isinstance(wanted, dict) and wanted:
        return {key: part_asked_for(value[key], part) for key, part in wanted.items() if key in value}
    return value


def within_bounds(value: Any, selector: Selector) -> bool:
    """A text that spells a number counts as that number, since output has no other kind."""
    if not selector.is_bounded:
        return True
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value.replace(",", ""))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    least, most = selector.at_least, selector.at_most
    return (least is None or value >= least) and (most is None or value <= most)
