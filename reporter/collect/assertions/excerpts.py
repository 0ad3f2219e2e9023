"""Makes the excerpts that assertions cite.

Invariant: an excerpt lets in nothing that the bundle otherwise keeps out. The redactor learns from the text around
it, and the values of environment variables stay hidden even where one line no longer looks like a dump.
"""

import json
import re
from typing import Any

from reporter.collect.assertions.patterns import Node
from reporter.facts.shell.line import analyse
from reporter.model.events import Event
from reporter.model.limits import MAX_NESTING
from reporter.redact.placeholders import HIDDEN
from reporter.redact.redactor import Redactor

WITHHELD = HIDDEN.decode()

# Characters kept from the head and from the tail.
_LABEL = (240, 60)
_EXCERPT = (500, 300)
_SHOWN_IN_NOTES = (2000, 1000)
_AROUND_A_MATCH = 160
_JSON_ON_ONE_LINE = 90

_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]+")
_SETS_VARIABLE = re.compile(r"""^[ \t]{0,12}(?:export |declare -\w+ )?[A-Z_][A-Z0-9_]+=""", re.MULTILINE)
_LISTS_VARIABLE = re.compile(r"""^([ \t{]{0,12}(["']?)([A-Z_][A-Z0-9_]+)\2: ?)["'].*""", re.MULTILINE)
_ENVIRONMENT_KEYS = {"env", "environ", "environment"}
_WORD_BREAK = re.compile(r"\s")


def event_label(event: Event) -> str:
    return " ".join(filter(None, (event.action, event.task, f"by {event.actor}", event.claim and f"({event.claim})")))


class Excerpts:
    def __init__(self, redactor: Redactor, *, for_notes: bool = False) -> None:
        """An excerpt that the notes show for its own sake is longer, and its JSON is laid out."""
        self._redactor, self._for_notes = redactor, for_notes
        self._size = _SHOWN_IN_NOTES if for_notes else _EXCERPT
        self.learn = redactor.learn

    def label(self, text: str) -> str:
        return self._redactor.clip(text.strip(), *_LABEL)

    def output(self, line: str, output: str) -> str:
        """The head and tail of what a command line printed."""
        return self._redactor.clip(self.without_environment(line, output), *self._size)

    def without_environment(self, line: str, output: str) -> str:
        return self._redactor.deny_environment(output)[0] if analyse(line).dumps_environment else output

    def around(self, text: str, span: tuple[int, int]) -> str:
        """The lines of a match. A long line is clipped on both sides of the match's words."""
        start, end = text.rfind("\n", 0, span[0]) + 1, text.find("\n", max(span[0], span[1] - 1))
        lines = text[start : end if end >= 0 else None]
        self.learn(lines)
        if (safe := self._without_variables(lines)) != lines:
            return self._redactor.clip(safe, *self._size)
        first = span[0] - start - _rest_of_word(lines[: span[0] - start][::-1])
        last = span[1] - start + _rest_of_word(lines[span[1] - start :])
        clip = self._redactor.clip
        before, after = clip(lines[:first], 0, _AROUND_A_MATCH), clip(lines[last:], _AROUND_A_MATCH, 0)
        return (before + clip(lines[first:last], *self._size) + after).strip("\n")

    def lines(self, text: str) -> str:
        """The head and tail of a file."""
        self.learn(text)
        return self._redactor.clip(self._without_variables(text), *self._size)

    def value(self, node: Node, *, is_environment: bool = False) -> str:
        """`"key": value`. The name stays beside it, because that is how redaction knows many secrets."""
        for words in (node.parent, node.value):
            if isinstance(words, list):  # It may be a command line, where a flag names the secret after it.
                self.learn(" ".join(word for word in words if isinstance(word, str)))
        is_environment |= any(part.lower() in _ENVIRONMENT_KEYS for part in node.pointer.split("/"))
        veiled = self._veiled(node.value, node.key or "", is_environment)
        shown = json.dumps(veiled, ensure_ascii=False)
        if self._for_notes and len(shown) > _JSON_ON_ONE_LINE:
            self.learn(named(node, shown))
            shown = json.dumps(veiled, ensure_ascii=False, indent=2)
        return self._redactor.clip(named(node, shown), *self._size)

    def _veiled(self, value: Any, key: str, is_environment: bool, depth: int = 0) -> Any:
        if depth > MAX_NESTING:
            return "…"
        if isinstance(value, dict):
            inside = is_environment or key.lower() in _ENVIRONMENT_KEYS
            return {name: self._veiled(item, name, inside, depth + 1) for name, item in value.items()}
        if isinstance(value, list):
            return [self._veiled(item, key, is_environment, depth + 1) for item in value]
        if not isinstance(value, str):
            return value
        if _SETS_VARIABLE.search(value):
            return self._redactor.deny_environment(value)[0]
        is_variable = is_environment or _VARIABLE_NAME.fullmatch(key)
        return WITHHELD if is_variable and not self._is_harmless(key) else value

    def _without_variables(self, lines: str) -> str:
        if _SETS_VARIABLE.search(lines):
            return self._redactor.deny_environment(lines)[0]
        return _LISTS_VARIABLE.sub(
            lambda entry: entry[0] if self._is_harmless(entry[3]) else entry[1] + WITHHELD, lines
        )

    def _is_harmless(self, variable: str) -> bool:
        return variable in self._redactor.deny_environment(f"{variable}=")[1]


def _rest_of_word(text: str) -> int:
    return len(_WORD_BREAK.split(text, maxsplit=1)[0])


def named(node: Node, shown: str) -> str:
    return f"{json.dumps(node.key, ensure_ascii=False)}: {shown}" if node.key is not None else shown
