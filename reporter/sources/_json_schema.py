"""Validates a result against a schema that came with the evidence, and so may be broken or hostile.

Nothing is fetched, patterns run on a linear-time engine, and the work is counted, not timed, so that every machine
gives the same answer.
"""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft7Validator, Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import UnknownType, best_match
from pydantic_core import SchemaError as PatternError
from pydantic_core import SchemaValidator, core_schema
from referencing import Registry
from referencing.exceptions import Unresolvable

from reporter.model.envelopes import SchemaCheck
from reporter.sources.source import WRONG_SHAPE

MAX_STEPS = 200_000
MAX_SCHEMA_CHARACTERS = 200_000
MAX_DEPTH = 120
"""Well short of Python's own limit: if that is met inside the library's Rust code, it panics."""

_CHARACTERS_PER_STEP = 200
_PLACE_SHOWN = 200

Keyword = Callable[[Any, Any, Any, Any], Iterator[ValidationError] | None]


class _CannotApplyError(Exception):
    """Completes "the schema could not be applied: …"."""


def check_against(schema: object, result: object) -> SchemaCheck:
    try:
        error = best_match(_validator(schema).iter_errors(result))
    except _CannotApplyError as cause:
        return SchemaCheck(valid=None, problem=str(cause))
    except Unresolvable:
        return SchemaCheck(valid=None, problem="it refers to a schema that was not sent with it")
    except PatternError:
        return SchemaCheck(valid=None, problem="it has a pattern that cannot be run in linear time")
    except RecursionError:
        return SchemaCheck(valid=None, problem="it refers to itself without end, or is nested too deeply")
    except (UnknownType, *WRONG_SHAPE):
        return SchemaCheck(valid=None, problem="it is not a valid JSON Schema")
    return SchemaCheck(valid=error is None, problem=error and _problem(error))


def _validator(schema: Any) -> Any:
    text = json.dumps(schema)
    if len(text) > MAX_SCHEMA_CHARACTERS:
        raise _CannotApplyError(f"it is over the limit of {MAX_SCHEMA_CHARACTERS:,} characters")
    dialect, budget = _dialect(text), _Budget()
    keywords = dialect.VALIDATORS | {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    }
    # These two walk the schema on their own, outside the budget.
    keywords |= {name: _unsupported(name) for name in keywords if name.startswith("unevaluated")}
    counted = {name: budget.counting(name, keyword) for name, keyword in keywords.items()}
    bounded = validators.extend(dialect, counted)  # type: ignore[no-untyped-call]
    return bounded(json.loads(text, object_hook=_without_dialect), registry=Registry())


@lru_cache(maxsize=32)
def _dialect(text: str) -> Any:
    schema = json.loads(text)
    for default in (Draft202012Validator, Draft7Validator):
        dialect: Any = validators.validator_for(schema, default=default)
        try:
            dialect.check_schema(schema, format_checker=None)
        except SchemaError:
            continue
        return dialect
    raise _CannotApplyError("it is not a valid JSON Schema")


def _without_dialect(node: dict[str, Any]) -> dict[str, Any]:
    # jsonschema goes back to its own, unbounded, validator wherever it meets this key.
    return {key: value for key, value in node.items() if key != "$schema" or not isinstance(value, str)}


class _Budget:
    def __init__(self) -> None:
        self._left, self._depth = MAX_STEPS, 0

    def counting(self, name: str, keyword: Keyword) -> Keyword:
        def counted(validator: Any, value: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
            self._spend(_cost(name, value, instance, schema))
            if self._depth >= MAX_DEPTH:
                raise RecursionError
            self._depth += 1
            try:
                for error in keyword(validator, value, instance, schema) or ():
                    self._spend(1 + len(error.message) // _CHARACTERS_PER_STEP)
                    yield error
            finally:
                self._depth -= 1

        return counted

    def _spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise _CannotApplyError(f"it takes over the limit of {MAX_STEPS:,} steps")


def _cost(name: str, value: Any, instance: Any, schema: Any) -> int:
    size = len(instance) if isinstance(instance, str | list | dict) else 0
    if name == "uniqueItems" and value and isinstance(instance, list):
        return 1 + size * size // 20
    if name in {"patternProperties", "additionalProperties"}:
        return 1 + size * len(schema.get("patternProperties", ())) + size // 10
    choices = len(value) if isinstance(value, list | dict) else 0
    return 1 + choices // 10 + size // (_CHARACTERS_PER_STEP if isinstance(instance, str) else 10)


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> Callable[[str], bool]:
    return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python


def _matches(pattern: str, text: str) -> bool:
    return _matcher(pattern)(text.encode(errors="replace").decode())


def _pattern(_: Any, pattern: str, instance: Any, __: Any) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not _matches(pattern, instance):
        yield ValidationError("no match")


def _pattern_properties(validator: Any, patterns: Any, instance: Any, _: Any) -> Iterator[ValidationError]:
    for key in instance if isinstance(instance, dict) else ():
        for pattern in (pattern for pattern in patterns if _matches(pattern, key)):
            yield from validator.descend(instance[key], patterns[pattern], path=key, schema_path=pattern)


def _additional_properties(validator: Any, allowed: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    named, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    for key in instance if isinstance(instance, dict) else ():
        if key not in named and not any(_matches(pattern, key) for pattern in patterns):
            if allowed is False:
                yield ValidationError("not allowed", path=[key])
            else:
                yield from validator.descend(instance[key], allowed, path=key)


def _unsupported(name: str) -> Keyword:
    def refuse(*_: Any) -> None:
        raise _CannotApplyError(f"reporter does not evaluate `{name}`")

    return refuse


def _problem(error: Any) -> str:
    """In our own words: the library's change between its versions, and quote the result at any length."""
    path = [*error.absolute_path]
    if error.validator == "required" and isinstance(error.validator_value, list):
        path.append(next(name for name in error.validator_value if name not in error.instance))
    pointer = "".join(f"/{part}" for part in path).replace("`", "'")
    place = f"`{pointer}`" if 0 < len(pointer) <= _PLACE_SHOWN else "a value" if pointer else "the whole"
    faults = {"required": "is missing", "additionalProperties": "is not allowed", None: "is not allowed"}
    return f"{place} {faults.get(error.validator, f'breaks `{error.validator}`')}"
