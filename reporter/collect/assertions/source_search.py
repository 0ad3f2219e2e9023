"""A selector that has only `source`, held against that file's own bytes."""

import json
from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import Any

from reporter.collect.assertions.comparisons import same_json
from reporter.collect.assertions.contents import SeenValue
from reporter.collect.assertions.documents import NotJsonError, source_documents, strings_in
from reporter.collect.assertions.excerpts import WITHHELD, named
from reporter.collect.assertions.ordering import Mark
from reporter.collect.assertions.patterns import Node
from reporter.collect.assertions.search import Search
from reporter.facts.runners.output import plain
from reporter.model.base import Ref
from reporter.model.limits import MIB
from reporter.model.resolutions import Sighting
from reporter.sources.json_text import json_value
from reporter.sources.source import Source

_LINES_BEFORE = 100
"""The redactor learns from this many lines before a match, which is enough to see the start of a key block."""
_KEYS_NAMED = 12
_LONGEST_QUOTED = 1 * MIB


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
        if search.contents.path:
            self._look_inside()
        elif search.contents.text:
            self._read_lines()
        elif search.role:
            self._quote_whole()
        else:
            self._tally.match(self._mark(whole), lambda: Sighting(ref=whole))

    def _take(self, ref: Ref, readings: Iterable[SeenValue]) -> None:
        self._search.take(self._mark(ref), readings, partial(Sighting, ref=ref))

    def _look_inside(self) -> None:
        contents = self._search.contents
        try:
            for ref, document in source_documents(self._source):
                if contents.has_text(strings_in(document)):
                    self._tally.miss("at", partial(self._outline, ref, document))
                    for node, reading in contents.in_json(document):
                        shown = reading._replace(excerpt=partial(self._value, node, reading, document))
                        self._take(ref.model_copy(update={"pointer": node.pointer or None}), [shown])
                else:
                    self._tally.miss("text", partial(Sighting, ref=ref))
        except (NotJsonError, RecursionError):
            self._tally.gap(self._lane, self._source.ref(), "not all of it is JSON that `at` can look into")

    def _value(self, node: Node, reading: SeenValue, document: Any) -> str:
        self._excerpts.learn(json.dumps(document, ensure_ascii=False))
        return reading.excerpt() if self._may_show(node.value) else named(node, WITHHELD)

    def _may_show(self, value: Any) -> bool:
        selector = self._search.selector
        return (
            self._stored is None
            or not isinstance(value, str | list | dict)
            or any(same_json(value, typed) for typed in (selector.equals, selector.contains))
            or json.dumps(value) in self._stored
            or (isinstance(value, list) and all(json.dumps(text) in self._stored for text in strings_in(value)))
        )

    def _outline(self, ref: Ref, document: Any) -> Sighting:
        keys = list(document)[:_KEYS_NAMED] if isinstance(document, dict) and self._stored is None else []
        return Sighting(ref=ref, excerpt=self._excerpts.label("keys: " + ", ".join(keys)) if keys else "")

    def _quote_whole(self) -> None:
        ref = self._source.ref()
        if self._source.size > _LONGEST_QUOTED:
            self._tally.gap(self._lane, ref, "there is too much to quote whole; pick a part with `text` or `at`")
            return
        text = plain(self._source.whole().decode("utf-8-sig", errors="replace")).strip("\n")
        excerpt = partial(self._excerpts.lines, text) if self._stored is None else lambda: WITHHELD
        self._take(ref, [SeenValue(None, text, excerpt)])

    def _read_lines(self) -> None:
        contents, recent = self._search.contents, deque[bytes](maxlen=_LINES_BEFORE)
        self._tally.miss("text", partial(Sighting, ref=self._source.ref()))
        for number, line in self._source.lines():
            if line is None or b"\0" in line:
                self._tally.gap(self._lane, self._source.ref(number), "the line is too long, or is not UTF-8 text")
                continue
            recent.append(line[:4096])
            if (text := next((form for form in _texts(line) if contents.has_text([form])), None)) is not None:
                before = tuple(recent)
                readings = (seen._replace(excerpt=partial(self._line, seen, before)) for seen in contents.in_text(text))
                self._take(self._source.ref(number), readings)

    def _line(self, reading: SeenValue, recent: Iterable[bytes]) -> str:
        self._excerpts.learn(b"".join(recent).decode(errors="replace"))
        return reading.excerpt() if self._stored is None else WITHHELD

    def _mark(self, ref: Ref) -> Mark:
        return Mark(ref, self._lane, "line", (ref.line,) if ref.line else ())


def _texts(line: bytes) -> list[str]:
    """A line's text. In a JSON row, an escape must not hide a match, so its strings are searched too."""
    text = plain(line.decode(errors="replace")).strip("\n")
    return [text, *strings_in(json_value(text))] if text.startswith("{") else [text]
