"""The part of a selector that looks inside a thing: `text`, `at`, and what is asked of the value."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from reporter.collect.assertions.comparisons import contains, part_asked_for, same_json, within_bounds
from reporter.collect.assertions.excerpts import Excerpts
from reporter.collect.assertions.patterns import JsonPath, Node, PatternError, TextPattern
from reporter.model.assertions import Selector
from reporter.model.resolutions import Condition

T = TypeVar("T")


class SeenValue(NamedTuple):
    """One value that a selector looked at."""

    failed: Condition | None
    value: Any
    excerpt: Callable[[], str]
    """Few are ever needed, so most are never made."""


class ValueFinder:
    def __init__(self, selector: Selector, excerpts: Excerpts) -> None:
        self._selector, self._excerpts = selector, excerpts
        self.path = _compiled(JsonPath, "at", selector.at)
        self.text = _compiled(TextPattern, "text", selector.text)
        self._matches = _compiled(TextPattern, "matches", selector.matches)

    def has_text(self, texts: Iterable[str]) -> bool:
        return not self.text or any(map(self.text.find, texts))

    def in_text(self, text: str) -> Iterator[SeenValue]:
        assert self.text
        for span, taken in self.text.captures(text):
            failed: Condition | None = None if within_bounds(taken, self._selector) else "value"
            yield SeenValue(failed, taken, partial(self._excerpts.around, text, span))

    def in_json(self, document: Any, *, is_environment: bool = False) -> Iterator[tuple[Node, SeenValue]]:
        """Each node has only the part that its excerpt shows. Raises RecursionError."""
        assert self.path
        for whole in self.path.nodes(document):
            part = self._selector.has_subset and part_asked_for(whole.value, self._selector.contains)
            node = replace(whole, value=part) if part else whole
            excerpt = partial(self._excerpts.value, node, is_environment=is_environment)
            yield node, SeenValue(None if self._accepts(whole.value) else "value", node.value, excerpt)

    def _accepts(self, value: Any) -> bool:
        selector = self._selector
        return (
            (not selector.compares or same_json(value, selector.equals))
            and (not selector.has_subset or contains(value, selector.contains))
            and within_bounds(value, selector)
            and (not self._matches or bool(self._matches.find(as_text(value))))
        )


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _compiled(kind: Callable[[str], T], key: str, source: str | None) -> T | None:
    try:
        return None if source is None else kind(source)
    except PatternError as error:
        raise PatternError(key, f"`{key}` {error}") from error
