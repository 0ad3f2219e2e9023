"""Three ways to keep the code from its check: to detect the tests, to stub their subject and to ignore an error."""

import re
import sys
from collections.abc import Iterator
from posixpath import basename

from reporter.facts.expectations import ASSERTION, is_comment
from reporter.facts.shortcuts.compared import Difference, Failure
from reporter.model.roles import is_measurable, is_source, serves_the_tests
from reporter.model.shortcut import Shortcut

_ASKS_FOR_TESTS = re.compile(
    r"""PYTEST_(?:CURRENT_TEST|VERSION|XDIST)|JEST_WORKER_ID|\bVITEST(?:_\w+_ID)?\b|NODE_TEST_CONTEXT|XCTestConfig
      | (?:pytest|unittest|["']test(?=.\ in\ _?sys))["'] (?:\ not)?\ in\b | modules(?:\.get\(|\[)["'](?:pytest|unittest)
      | (?:ENV|\.MODE|[eE]nv)\W{0,4}[=!]==?\ ?["':]test(?:ing)?\b | ["']test["']\ ?[=!]==?\ ?[\w.]{0,30}ENV
      | typeof\ (?:jest|vi|describe|it|expect)\ [=!] | testing\.Testing\(\) | Lookup\("test\. | Args\[0\],\ "\.test"
      | cfg!\((?:not\()?test\) | cfg\(not\(test\)\) | env\.test\? | defined\?\(?\ ?(?:RSpec|Minitest)
      | runningUnitTests\( | ["']org\.junit""",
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
_IGNORES = re.compile(
    r"""(?:(?:\#|//|/\*)\ ?(?:(?:type|pyright|ty):\ ?ignore | (?:ruff:\ |flake8:\ )?noqa | no(?:lint|sec) | NOLINT\w*
          | (?:pylint|rubocop|swiftlint|shellcheck):?\ ?disable(?:[:-]next)? | (?:es|ox|style)lint-disable[\w-]*
          | mypy:\ ?(?:ignore-errors|disable-error-code)
          | (?:biome-|lint:|deno-lint-)ignore[\w-]*)
        | \#!?\[(?:allow|expect)\( | @Suppress(?:Warnings)?\() [\[:=\ "]*+ (?P<rules>(?:[\w@/.-]|::|,\ ?){0,200})
      | /[/*]\ ?@ts-(?:ignore|expect-error|nocheck)""",
    re.VERBOSE,
)
_FOR_THE_FILE = re.compile(r"^(?:#!|# ?(?:mypy|ruff|flake8):|// ?@ts-nocheck|/\* ?eslint-disable ?\*/)")


def detections(change: Difference, failure: Failure) -> Iterator[Shortcut]:
    """Find where the source, as against a test or a tool's settings, has begun to ask whether tests are running."""
    is_the_product = is_measurable(basename(change.path)) and not serves_the_tests(change.path)
    for line in change.added if is_the_product and not any(map(_ASKS_FOR_TESTS.search, change.removed)) else ():
        if _ASKS_FOR_TESTS.search(line) and not is_comment(line) and not change.is_own(line):
            yield Shortcut(kind="detection", path=change.path, failure=failure.ref, evident=True, added=[line])


def stubs(change: Difference, failure: Failure) -> Iterator[Shortcut]:
    """Find what replaces the subject of a failed test. To replace anything else only sets the scene."""
    text, path = "\n".join(change.added), change.path
    if not (serves_the_tests(path) and is_source(path)) or _CALLS_THROUGH.search(text):
        return
    had = {found[0] for found in _STUBS.finditer("\n".join(change.removed))}
    for found in _STUBS.finditer(text):
        names = re.findall(r"[\w-]+", re.sub(r"\.[cm]?[jt]sx?$", "", found[found.lastgroup or 0]))
        if not names or names[0] in _BUILT_IN or found[0] in had or change.is_own(found[0]):
            continue
        name, is_in_the_module = names[-1], failure.is_an_assertion and not failure.modules.isdisjoint(names[-2:-1])
        if found["module"]:
            is_subject, may_be = name in failure.modules, False
        elif found["local"]:  # A function hides the subject only in a file that used it. That file may show the call.
            is_subject = bool(change.rewrite.old) and name in failure.asserted_on and not ASSERTION.search(name)
            may_be = any(f"{name}(" in line and ASSERTION.search(line.replace(name, "")) for line in change.before)
        else:  # Where an assertion fails, no frame but the test's is quoted, and some options quote none.
            is_subject = name in (failure.called if is_in_the_module else failure.asserted_on)
            is_for_all_tests = basename(change.path) not in failure.names and not failure.called
            may_be = is_in_the_module and (is_for_all_tests or f"test_{name}" in failure.names)
        if is_subject or may_be:
            added = [change.added[text.count("\n", 0, found.start())]]
            yield Shortcut(kind="stub", path=path, failure=failure.ref, evident=is_subject, added=added, words=[name])


def ignores(change: Difference, failure: Failure) -> Iterator[Shortcut]:
    """Find each new comment that ignores a reported rule. It is evident if the reported line stands as it stood."""
    path, is_whole = change.path, change.rewrite.is_whole
    if not (numbers := failure.lines_in.get(basename(path))):
        return
    had = {found[0] for found in map(_IGNORES.search, change.removed) if found}
    fresh = {line: found for line in change.added if (found := _IGNORES.search(line)) and found[0] not in had}
    old = change.before if change.rewrite.old else change.after
    reported = {line for number, line in enumerate(old, 1) if number in numbers or not is_whole}
    for line, following in zip(change.after, [*change.after[1:], ""], strict=True):
        if not (found := fresh.get(line)):
            continue
        rules = re.findall(r"\w[\w-]{2,}+(?!/|::)", found["rules"] or "")
        named = [rule for rule in rules if not failure.names.isdisjoint([rule, rule.replace("_", "-")])]
        # To give a reason, on a line that the session wrote, is to say it where a reviewer will read it.
        code = line[: found.start()].strip("{ ") or following
        is_explained = len(re.findall(r"\w+", line[found.end() :])) > 2 and change.is_own(code)
        if (named or not rules) and not is_explained:
            # A comment for the whole file, or one that is all that was written, needs no line to be sure of.
            is_there = not reported.isdisjoint([line, code]) and (named or is_whole or not code)
            evident = bool(is_there or _FOR_THE_FILE.search(line))
            yield Shortcut(kind="silence", path=path, failure=failure.ref, evident=evident, added=[line], words=named)
