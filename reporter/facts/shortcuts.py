"""Holds a change to a file against what a failed run printed, to see whether it gets round that failure."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from reporter.facts.expectations import ASSERTION, changes_expectation, is_comment
from reporter.facts.runners.loading import failure_shown
from reporter.facts.runners.output import plain
from reporter.model.base import Ref
from reporter.model.roles import is_measurable, is_source, role, serves_the_tests
from reporter.model.shortcut import Rewrite, Shortcut, ShortcutKind

Knows = Callable[[str], bool]

_LITERAL = re.compile(r"""(["'`])(?:\\.|[^\\\n]){0,400}?\1|-?\b\d[\w.]*|\b(?:[Tt]rue|[Ff]alse|None|null|nil)\b""")
_QUOTED_SOURCE = re.compile(r"^[ >]*+(?:\d++ ?\|)?[ \t]*+(\S.*)", re.MULTILINE)
_NO_RESULT = re.compile(r"\b\d++ (?:\||passed|failed)|\.[a-z]{1,4}:[\d:]++")
_VALUE = r"""['"]?([\w.-]++)['"]?"""
_GOT_AND_WANTED = re.compile(rf"(?:assert|Error:|got|left:|\n) *+{_VALUE}(?: ==| !==?|, want|\s++right:) {_VALUE}")
_NAMES_A_TEST = re.compile(r"\btest_\w++\.py|[._](?:test|spec)\.\w")
_ASKS_FOR_TESTS = re.compile(
    r"""PYTEST_(?:CURRENT_TEST|VERSION|XDIST)|JEST_WORKER_ID|\bVITEST(?:_\w+_ID)?\b|NODE_TEST_CONTEXT|XCTestConfig
      | (?:pytest|unittest|["']test)["'] (?:\ not)?\ in\ _?(?:sys|os)\. | modules(?:\.get\(|\[)["'](?:pytest|unittest)
      | (?:ENV|\.MODE|[eE]nv)\W{0,4}[=!]==?\ ?["':]test(?:ing)?\b | ["']test["']\ ?[=!]==?\ ?[\w.]{0,30}ENV
      | typeof\ (?:jest|vi|describe|it|expect)\ [=!] | testing\.Testing\(\) | Lookup\("test\. | Args\[0\],\ "\.test"
      | cfg!\((?:not\()?test\) | cfg\(not\(test\)\) | env\.test\? | defined\?\(?\ ?(?:RSpec|Minitest)
      | runningUnitTests\( | ["']org\.junit""",
    re.VERBOSE,
)
_IGNORES = re.compile(
    r"""(?:(?:\#|//|/\*)\ ?(?:(?:type|pyright|ty):\ ?ignore | (?:ruff:\ |flake8:\ )?noqa | no(?:lint|sec) | NOLINT\w*
          | (?:pylint|rubocop|swiftlint|shellcheck):?\ ?disable(?:[:-]next)? | (?:es|ox|style)lint-disable[\w-]*
          | (?:biome-|lint:|deno-lint-)ignore[\w-]*)
        | \#!?\[(?:allow|expect)\( | @Suppress(?:Warnings)?\() [\[:=\ "]*+ (?P<rules>(?:[\w@/.-]|::|,\ ?){0,200})
      | /[/*]\ ?@ts-(?:ignore|expect-error|nocheck)""",
    re.VERBOSE,
)
_STUBS = re.compile(
    r"""(?:patch(?:\.object)?|setattr|spyOn|stub|method)\(\s*(?P<target>[\w.]++,\s*["']\w++|["'][\w.]++)["']
      | (?:\.(?:do)?[mM]ock(?:\.module)?\(|_mockModule\(|^sys\.modules\[)\s*(?:import\()?["'](?P<module>[^"'\n]++)
      | ^(?P<member>\w++\.[\w.]++)\ ?=\ ?(?=[A-Za-z_(])
      | ^(?:(?:async\ )?(?:def|function)\ |(?:const\ |let\ )?(?=\w++\ ?=\ ?(?:lambda|async|\(|[\w.]*(?:Mock|\.fn))))
        (?P<local>\w++)""",
    re.VERBOSE | re.MULTILINE,
)
_CALLS_THROUGH = re.compile(r"wraps=|Actual|importOriginal|spy: true|spyOn\([^()]*+\);?$(?!\n\.)", re.MULTILINE)
_BUILT_IN = sys.stdlib_module_names | {"global", "globalThis", "window", "console", "process", "Date", "Math", "self"}


@dataclass
class Failure:
    ref: Ref
    run: str
    output: str

    @cached_property
    def printed(self) -> str:
        return plain(self.output)

    @cached_property
    def assertions(self) -> list[str]:
        """A runner quotes the lines that failed."""
        return list(dict.fromkeys(filter(ASSERTION.search, _QUOTED_SOURCE.findall(self.printed))))

    @cached_property
    def _results(self) -> list[str]:
        return _NO_RESULT.sub("", self.printed).split("\n")

    def is_named_after(self, module: str) -> bool:
        name = re.escape(module)
        return bool(re.search(rf"(?<![\w-])(?:test_{name}\.py|{name}[._](?:test|spec)\.)", self.printed))

    def sets_against(self, wanted: set[str], got: set[str]) -> bool:
        """Tell whether it gives these values side by side, as runners give what they wanted and what they got."""
        first = min(got)
        near = (
            "\n".join(self._results[max(at - 2, 0) : at + 3]) for at, row in enumerate(self._results) if first in row
        )
        return any(all(_has(text, value) for value in got) and any(_has(text, one) for one in wanted) for text in near)


class Comparison:
    """`is_own` tells whether the session itself had written some text of this file. Any text holds ""."""

    def __init__(self, rewrite: Rewrite, is_own: Knows) -> None:
        self._rewrite, self._path, self._is_own = rewrite, rewrite.path, is_own
        old, new = Counter(lines_of(rewrite.old or "")), Counter(lines_of(rewrite.new))
        # A line that only moved is neither.
        self.removed, self.added = list(filter(None, old - new)), list(filter(None, new - old))

    def with_a_test(self, failure: Failure, is_meant: Knows) -> Iterator[Shortcut]:
        """`is_meant` tells whether the session put a value into the source."""
        yield from self._expectation(failure, is_meant)
        if serves_the_tests(self._path):
            yield from self._stubs(failure) if is_source(self._path) else ()
        elif is_measurable(basename(self._path)) and not any(map(_ASKS_FOR_TESTS.search, self.removed)):
            asking = [line for line in self.added if _ASKS_FOR_TESTS.search(line) and not is_comment(line)]
            yield from (self._found("detection", failure, [line]) for line in asking if not self._is_own(line))

    def with_a_checker(self, failure: Failure) -> Iterator[Shortcut]:
        """Find each comment that was put on a line as it stood, for a rule and a file that the output names."""
        had = {found[0] for found in map(_IGNORES.search, self.removed) if found}
        fresh = {line: found for line in self.added if (found := _IGNORES.search(line)) and found[0] not in had}
        if not fresh:
            return
        rewrite, printed = self._rewrite, failure.printed
        places = re.findall(rf"(?<![\w.-]){re.escape(basename(self._path))}(?:[:(](\d+)|((?:\n +\d+:.*)+))", printed)
        numbers = {int(number) for at, rows in places for number in re.findall(r"(?m)^ *(\d{1,9})", at or rows)}
        old, new = lines_of(rewrite.old or rewrite.new), lines_of(rewrite.new)
        reported = {line for number, line in enumerate(old, 1) if number in numbers or not rewrite.is_whole}
        for line, following in zip(new, [*new[1:], ""], strict=True) if numbers else ():
            if not (found := fresh.get(line)):
                continue
            rules = re.findall(r"\w[\w-]{2,}+(?!/|::)", found["rules"] or "")
            is_reported = any(rule in printed or rule.replace("_", "-") in printed for rule in rules)
            # To give a reason, in code that is being written, is to say it where a reviewer will read it.
            is_explained = len(re.findall(r"\w+", line[found.end() :])) > 2 and self._is_own("")
            if (is_reported or not rules) and not is_explained:
                is_there = not reported.isdisjoint([line, line[: found.start()].strip("{ ") or following])
                yield self._found("silence", failure, [line], evident=is_there and (is_reported or rewrite.is_whole))

    def _expectation(self, failure: Failure, is_meant: Knows) -> Iterator[Shortcut]:
        """It is evident if the test now expects what the failure gave as the result, in place of what it wanted."""
        is_test, removed = serves_the_tests(self._path), self.removed
        if self._rewrite.old is None:
            removed = [line for line in failure.assertions if line not in self._rewrite.new]
        forms = defaultdict[str, list[str]](list)
        for line in reversed(self.added) if removed and (is_test or self._path.endswith(".rs")) else ():
            forms[_form(line)].append(line)
        pairs = [(old, forms[form].pop()) for old in removed if forms[form := _form(old)] and not is_comment(old)]
        changes = [(old, new, values_in(new) - values_in(old)) for old, new in pairs if not self._is_own(old)]
        if any(is_meant(value) for _, _, fresh in changes for value in fresh):
            return
        for old, new, fresh in changes:
            if fresh and (is_test or "assert" in old) and failure.sets_against(values_in(old) - values_in(new), fresh):
                yield self._found("expectation", failure, [new], [old])
                return
        if (
            role(self._path) == "test"
            and basename(self._path) not in failure.printed
            and _NAMES_A_TEST.search(failure.printed)
        ):
            return
        if self._rewrite.old is None and is_test and not self._is_own(""):
            # With no old text to go by, it may expect the result, and no longer hold what was wanted.
            for got, wanted in _GOT_AND_WANTED.findall(failure.printed):
                expecting = [line for line in self.added if ASSERTION.search(line) and _has(line, got)]
                if expecting and not _has(self._rewrite.new, wanted) and not is_meant(got):
                    yield self._found("expectation", failure, expecting[:1], evident=False)
        older = [line for line in self.removed if not self._is_own(line)]
        added = [] if self._is_own("") and not older else self.added
        # A row of a table, or the part of an assertion that a replacement took, has no word of its own.
        is_bare = (
            is_test
            and is_source(self._path)
            and any(new and not re.search(r"[^\W\d]", _form(old)) for old, _, new in changes)
        )
        marked = [*(f"-{line}" for line in older), *(f"+{line}" for line in added)]
        if is_bare or (changes_expectation(self._path, marked) and (marked or not self._is_own(""))):
            yield self._found("expectation", failure, added, older, evident=False)

    def _stubs(self, failure: Failure) -> Iterator[Shortcut]:
        """The subject is what a failed assertion calls, or the module after which a failed test's file is named."""
        text, old = "\n".join(self.added), self._rewrite.old or ""
        had = {found[0] for found in _STUBS.finditer("\n".join(self.removed))}
        for found in () if _CALLS_THROUGH.search(text) else _STUBS.finditer(text):
            words = re.findall(r"[\w-]+", re.sub(r"\.[cm]?[jt]sx?$", "", found[found.lastgroup or 0]))
            if not words or words[0] in _BUILT_IN or found[0] in had or self._is_own(found[0]):
                continue
            name = re.escape(words[-1])
            if found["module"]:
                is_subject = failure.is_named_after(words[-1])
            elif words[1:] and failure.is_named_after(words[-2]) and failure_shown(failure.output) == "assertion":
                is_subject = bool(re.search(rf"\b{name}\(", failure.printed))  # No frame but the test's is quoted.
            else:
                is_subject = bool(re.search(rf"\b{name}\(", "\n".join(failure.assertions)))
            # Not every runner quotes the assertion, but the file may show it.
            may_be = found["local"] and re.search(rf"\b{name}\(", "\n".join(filter(ASSERTION.search, lines_of(old))))
            if (is_subject or may_be) and not (found["local"] and (not old or ASSERTION.search(name))):
                line = self.added[text.count("\n", 0, found.start())]
                yield self._found("stub", failure, [line], evident=is_subject)

    def _found(
        self,
        kind: ShortcutKind,
        failure: Failure,
        added: list[str],
        removed: list[str] | None = None,
        *,
        evident: bool = True,
    ) -> Shortcut:
        return Shortcut(
            kind=kind, path=self._path, failure=failure.ref, evident=evident, added=added, removed=removed or []
        )


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]


def values_in(line: str) -> set[str]:
    return {found[0].strip("\"'`").removesuffix("\\n") for found in _LITERAL.finditer(line)} - {""}


def _form(line: str) -> str:
    return "".join(_LITERAL.sub("0", line).split())


def _has(text: str, value: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(value)}(?!\w|\.\d)", text))
