"""JSON inside other text, where it may as well be anything else."""

import json
from typing import Any

Row = dict[str, Any]

_LONGEST_LABEL = 60


def json_value(text: str | bytes | None) -> Any:
    """The value that a text spells, or None."""
    try:
        return json.loads(text or "")
    except (ValueError, RecursionError):
        return None


def json_object(given: object) -> Row:
    """The object that `given` is or spells, else an empty one."""
    return as_object(json_value(given) if isinstance(given, str | bytes) else given)


def as_object(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def present(row: Row, *keys: str) -> Row:
    """Those of the keys that have a value, so that a record's own defaults stand for the others."""
    return {key: row[key] for key in keys if row.get(key) is not None}


def label(name: object) -> str:
    """Give a word of a format, such as a status. One that is too long to be that is left out whole."""
    return text if len(text := str(name)) <= _LONGEST_LABEL else "…"


def pointer_token(key: str) -> str:
    """A key as part of a JSON Pointer."""
    return key.replace("~", "~0").replace("/", "~1")
