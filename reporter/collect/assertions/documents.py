"""The JSON that `at` looks into: a source's document or rows, or what a command printed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import json5

from reporter.model.base import Ref
from reporter.sources.source import Source

_OPENS_A_LINE = re.compile(r'^(?=\{\s{0,200}["}]|\[\s{0,200}[\[{"])', re.MULTILINE)
_MOST_FALSE_STARTS = 50


class NotJsonError(Exception):
    """There is text here that `at` cannot look into."""


def printed_documents(output: str) -> Iterator[Any]:
    """The whole output as JSON or else each value that begins a line, among whatever else was printed."""
    with suppress(ValueError, RecursionError):
        whole = json.loads(output)
        yield whole
        return
    end = false_starts = 0
    for start in _OPENS_A_LINE.finditer(output):
        if start.start() >= end and false_starts < _MOST_FALSE_STARTS:
            try:
                document, end = json.JSONDecoder().raw_decode(output, start.start())
            except (ValueError, RecursionError):
                false_starts += 1
            else:
                yield document
    if false_starts:
        raise NotJsonError


def source_documents(source: Source) -> Iterator[tuple[Ref, Any]]:
    """A source's one document, or else each of its rows."""
    if (document := _one_document(source)) is not None:
        yield source.ref(), document
        return
    if not source.first_rows:
        raise NotJsonError
    torn = False
    for number, line in source.lines():
        try:
            row = json.loads(line or b"")
        except (ValueError, RecursionError):
            torn = True
        else:
            yield source.ref(number), row
    if torn:
        raise NotJsonError


def _one_document(source: Source) -> Any:
    if source.document is not None or len(source.first_rows) > 1:
        return source.document
    if source.name.lower().endswith((".yaml", ".yml")):
        return source.yaml and json.loads(json.dumps(source.yaml, default=str, skipkeys=True))
    if source.name.lower().endswith((".json", ".json5", ".jsonc")):
        with suppress(ValueError, RecursionError):  # A configuration may have comments.
            return json5.loads(source.whole().decode("utf-8-sig"))
    return None


def strings_in(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case dict(mapping):
                pending += reversed(mapping.values())
            case list(items):
                pending += reversed(items)
