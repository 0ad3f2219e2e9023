"""The author's globs, regular expressions and JSONPaths, matched so that none of them can hang the collector."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, ClassVar

import regex
from jsonpath import JSONPathEnvironment, JSONPathError, JSONPathMatch
from jsonpath.function_extensions import ExpressionType, FilterFunction, Search

from reporter.facts.shell.line import analyse
from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_NESTING

# A pattern's time is saved up as text goes by, so only one that is far from linear runs out.
_SECONDS_AT_START = 2.0
_SECONDS_PER_SEARCH = 1e-4
_SECONDS_PER_CHARACTER = 2e-6

_WILDCARD = re.compile(r"\[.*\]|[*?\s]")
_SEPARATOR = re.compile(r"[;&|\n]+")
_REPEAT = re.compile(r"\{(\d+)")
_MOST_REPEATS = 100_000


class PatternError(ValueError):
    """A pattern is not valid. The message completes a sentence that begins with its key."""


def fits(name: str, glob: str) -> bool:
    return name == glob or fnmatchcase(name, glob)


def fits_path(path: str, glob: str) -> bool:
    """Whether a glob names this path, its end, or a folder above it."""
    path, glob = path.replace("\\", "/"), glob.replace("\\", "/").removeprefix("./").rstrip("/")
    return any(fits(path, form.format(glob)) for form in ("{}", "*/{}", "{}/*", "*/{}/*"))


def place_in_line(line: str, glob: str) -> int | None:
    """Which command of a line the glob fits, as typed or behind its wrappers. The whole line counts as the first."""
    if max(_WILDCARD.split(glob), key=len) not in line:  # Spares most lines a parse of 90 µs.
        return None
    for index, spellings in enumerate(_commands_of(line)):
        if any(fits(spelling, glob) for spelling in spellings):
            return index
    return 0 if fits(line.strip(), glob) else None


def _commands_of(line: str) -> list[tuple[str, ...]]:
    parsed = analyse(line)
    if parsed.unseen_edits and not parsed.calls:
        # It is too long to parse. A rough split is better than missing what `never` looks for.
        return [(part.strip(),) for part in _SEPARATOR.split(line)]
    return [(call.text, " ".join(call.argv)) for call in parsed.calls if call.argv]


class Allowance:
    """The time that one pattern may still take."""

    def __init__(self) -> None:
        self._left = _SECONDS_AT_START

    def run(
        self, pattern: "regex.Pattern[str]", text: str, *, whole: bool = False, start: int = 0
    ) -> "regex.Match[str] | None":
        self._left += _SECONDS_PER_SEARCH + (0 if start else _SECONDS_PER_CHARACTER * len(text))
        started = time.process_time()
        try:
            return (pattern.fullmatch if whole else pattern.search)(text, start, timeout=max(self._left, 1e-6))
        except TimeoutError as error:
            raise ReporterError(
                f"The pattern `{pattern.pattern}` of an assertion takes too long on this input.",
                "Write it without nested or overlapping repeats, and without a leading `.*`.",
            ) from error
        finally:
            self._left -= time.process_time() - started


class TextPattern:
    """A regular expression that also finds its own letters, so that text pasted from a log needs no escaping."""

    def __init__(self, source: str) -> None:
        repeats = 1
        for count in _REPEAT.findall(source):  # The engine unrolls them as it compiles.
            repeats *= max(1, int(count[:9]))
        if repeats > _MOST_REPEATS:
            raise PatternError(f"has counted repeats that multiply past {_MOST_REPEATS:,}.")
        try:
            self._compiled = regex.compile(source, regex.MULTILINE)
        except (regex.error, RecursionError) as error:
            raise PatternError(f"is not a regular expression: {error}. Put `\\` before a special sign.") from error
        self._source, self._allowance = source, Allowance()

    def find(self, text: str) -> tuple[int, int] | None:
        if found := self._allowance.run(self._compiled, text):
            return found.span()
        start = text.find(self._source)
        return (start, start + len(self._source)) if start >= 0 else None

    def captures(self, text: str) -> Iterator[tuple[tuple[int, int], str]]:
        """The span of each match, with what its first group took or else all of it."""
        start = 0
        while start <= len(text) and (found := self._allowance.run(self._compiled, text, start=start)):
            yield found.span(), next((group for group in found.groups() if group is not None), found[0])
            start = max(found.end(), found.start() + 1)
        if not start and (span := self.find(text)):
            yield span, self._source


class _TimedFunction(FilterFunction):
    """JSONPath's `match()` or `search()`, within an allowance."""

    arg_types: ClassVar[Any] = [ExpressionType.VALUE, ExpressionType.VALUE]
    return_type = ExpressionType.LOGICAL

    def __init__(self, *, whole: bool) -> None:
        self._whole, self._compile, self._allowance = whole, Search().check_cache, Allowance()

    def __call__(self, value: object, pattern: object) -> bool:
        if isinstance(value, str) and isinstance(pattern, str) and (compiled := self._compile(pattern)):
            return self._allowance.run(compiled, value, whole=self._whole) is not None
        return False


@dataclass(frozen=True)
class Node:
    """A value that a JSONPath leads to."""

    value: Any
    pointer: str
    key: str | None
    """The nearest name above it."""
    parent: Any


class JsonPath:
    def __init__(self, source: str) -> None:
        environment = JSONPathEnvironment(strict=True)
        environment.max_recursion_depth = MAX_NESTING
        environment.function_extensions |= {"match": _TimedFunction(whole=True), "search": _TimedFunction(whole=False)}
        try:
            self._compiled = environment.compile(source)
        except (JSONPathError, RecursionError) as error:
            cause = str(error).partition("\n")[0]
            raise PatternError(
                f"is not a JSONPath: {cause}. Begin with `$`, and write a name with other signs as `['a-b']`."
            ) from error

    def nodes(self, document: Any) -> Iterator[Node]:
        """Raises RecursionError for a document that is nested too deeply."""
        if isinstance(document, str):  # The library would parse it as JSON.
            return
        try:
            yield from map(_node, self._compiled.finditer(document))
        except JSONPathError as error:
            raise RecursionError from error


def _node(match: JSONPathMatch) -> Node:
    key = next((part for part in reversed(match.parts) if isinstance(part, str)), None)
    return Node(match.obj, str(match.pointer()), key, match.parent and match.parent.obj)
