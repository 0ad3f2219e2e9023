"""The bundle's own words, read from its models. Masking one of them would make the bundle unreadable."""

import re
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, JsonValue

from reporter.model.bundle import Content
from reporter.model.evidence import record_kinds

_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?")
_DIGEST = re.compile(r"[0-9a-f]{12,64}")
_DIGEST_FIELDS = frozenset(
    ["commit", "base", "blob", "blobs", "before", "after", "restored", "clone", "digest", "path_digest", "sha256"]
)
"""What these hold names content. It is public, even where someone also used it as a key."""


class Vocabulary(NamedTuple):
    fields: set[str]
    literals: set[str]
    free_form: set[str]
    """Fields that hold someone else's keys, such as a plugin's settings."""


def is_schema_text(text: str, field: object) -> bool:
    """Whether a whole value is one of the schema's choices, a time, or a digest in a field for one."""
    is_digest = field in _DIGEST_FIELDS and _DIGEST.fullmatch(text)
    return bool(text in vocabulary().literals or is_digest or _TIME.fullmatch(text))


@cache
def vocabulary() -> Vocabulary:
    words = Vocabulary(set(), set(), set())
    seen: set[type] = set()
    pending: list[tuple[str, Any]] = [("", Content), *record_kinds().items()]
    words.fields.update(record_kinds())
    while pending:
        field, annotation = pending.pop()
        origin = get_origin(annotation)
        if origin is Literal:
            words.literals.update(value for value in get_args(annotation) if isinstance(value, str))
        elif origin is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
            if annotation not in seen:
                seen.add(annotation)
                fields = {info.alias or name: info.annotation for name, info in annotation.model_fields.items()}
                words.fields.update(fields)
                pending += fields.items()
        else:
            if origin is dict or annotation is JsonValue:
                words.free_form.add(field)
            pending += ((field, argument) for argument in get_args(annotation))
    return words
