"""The bundle's own words, read from its models. Masking one of them would make the bundle unreadable."""

from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, JsonValue

from reporter.model.bundle import Content
from reporter.model.evidence import record_kinds


class Vocabulary(NamedTuple):
    fields: set[str]
    literals: set[str]
    free_form: set[str]
    """Fields that hold someone else's keys, such as a plugin's settings."""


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
