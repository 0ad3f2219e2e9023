"""A selector that has only `source`, held against that file's own bytes."""

import json
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any

from reporter.collect.assertions.documents import NotJsonError, source_documents, strings_in
from reporter.collect.assertions.excerpts import WITHHELD, named
from reporter.collect.assertions.ordering import Mark
from reporter.collect.assertions.patterns import Node, same_json
from reporter.collect.assertions.search import Search
from reporter.facts.runners.output import plain
from reporter.model.assertions import Sighting
from reporter.model.base import Ref
from reporter.sources.source import Source

_LINES_BEFORE = 100
"""The redactor learns from this many lines before a match, which is enough to see the start of a key block."""
_KEYS_NAMED = 12


class SourceSearch:
    """`stored` is None for a file that may be quoted. For a private one, it is what the bundle keeps of it anyway."""

    def __init__(self, search: Search, source: Source, stored: str | None) -> None:
        self._search, self._source, self._stored = search, source, stored
        self._tally, self._excerpts, self._lane = search.tally, search.excerpts, (source.name, None)

    def run(self) -> None:
        search, whole = self._search, self._source.ref()
        if not search.looks_in(whole.source):
            self._tally.other(whole.source, lambda: Sighting(ref=whole, label=whole.source))
            return
        self._tally.witness(self._lane)
        if search.path:
            self._look_inside()
        elif search.text:
            self._read_lines()
        else:
            self._tally.match(self._mark(whole), lambda: Sighting(ref=whole))

    def _look_inside(self) -> None:
        assert self._search.path
        try:
            for ref, document in source_documents(self._source):
                if self._has_text(document):
                    self._tally.miss("at", partial(self._outline, ref, document))
                    for node in self._search.path.nodes(document):
                        self._see_node(ref.model_copy(update={"pointer": node.pointer or None}), node, document)
                else:
                    self._tally.miss("text", partial(Sighting, ref=ref))
        except (NotJsonError, RecursionError):
            self._tally.gap(self._lane, self._source.ref(), "not all of it is JSON that `at` can look into")

    def _has_text(self, document: Any) -> bool:
        return not self._search.text or any(map(self._search.text.find, strings_in(document)))

    def _see_node(self, ref: Ref, node: Node, document: Any) -> None:
        sight = partial(self._value, ref, node, document)
        if self._search.accepts(node.value):
            self._tally.match(self._mark(ref), sight)
        else:
            self._tally.miss("value", sight)

    def _value(self, ref: Ref, node: Node, document: Any) -> Sighting:
        self._excerpts.learn(json.dumps(document, ensure_ascii=False))
        return Sighting(ref=ref, excerpt=self._excerpts.value(node) if self._may_show(node) else named(node, WITHHELD))

    def _may_show(self, node: Node) -> bool:
        selector = self._search.selector
        return (
            self._stored is None
            or not isinstance(node.value, str | list | dict)
            or (selector.compares and same_json(node.value, selector.equals))
            or (not isinstance(node.value, dict) and all(self._is_stored(each) for each in strings_in(node.value)))
        )

    def _is_stored(self, text: str) -> bool:
        return json.dumps(text) in (self._stored or "")

    def _outline(self, ref: Ref, document: Any) -> Sighting:
        keys = list(document)[:_KEYS_NAMED] if isinstance(document, dict) and self._stored is None else []
        return Sighting(ref=ref, excerpt=self._excerpts.label("keys: " + ", ".join(keys)) if keys else "")

    def _read_lines(self) -> None:
        assert self._search.text
        recent: deque[bytes] = deque(maxlen=_LINES_BEFORE)
        self._tally.miss("text", partial(Sighting, ref=self._source.ref()))
        for number, line in self._source.lines():
            if line is None or b"\0" in line:
                self._tally.gap(self._lane, self._source.ref(number), "the line is too long, or is not UTF-8 text")
                continue
            recent.append(line[:4096])
            for text in _readings(line):
                if span := self._search.text.find(text):
                    ref = self._source.ref(number)
                    self._tally.match(self._mark(ref), partial(self._line, ref, text, span, recent))
                    break

    def _line(self, ref: Ref, text: str, span: tuple[int, int], recent: deque[bytes]) -> Sighting:
        self._excerpts.learn(b"".join(recent).decode(errors="replace"))
        return Sighting(ref=ref, excerpt=self._excerpts.around(text, span) if self._stored is None else WITHHELD)

    def _mark(self, ref: Ref) -> Mark:
        return Mark(ref, self._lane, "line", (ref.line,) if ref.line else ())


def _readings(line: bytes) -> list[str]:
    """A line's text. In a JSON row, an escape must not hide a match, so its strings are searched too."""
    text = plain(line.decode(errors="replace")).strip("\n")
    if text.startswith("{"):
        with suppress(ValueError, RecursionError):
            return [text, *strings_in(json.loads(text))]
    return [text]
