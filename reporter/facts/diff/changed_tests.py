"""Lists the tests that a change adds, changes or removes."""

import re
from collections.abc import Callable, Iterable

from reporter.facts.diff.inventory import Inventory
from reporter.facts.diff.languages import language_of
from reporter.facts.diff.survey import Survey
from reporter.facts.diff.syntax import Syntax
from reporter.facts.diff.unit import Unit
from reporter.model.change import ChangedTest, ChangeKind
from reporter.model.code import path_digest
from reporter.model.roles import is_source, role
from reporter.model.weakening import Excerpt

_TEST_PATH = re.compile(r"test|spec|\.feature$", re.IGNORECASE)
_DOCTEST = re.compile(rb">>> |//[/!] ```")
_CALL = re.compile(r"[\w>]\(")
_DEFINES_TEST = re.compile(rb"\b(?:def|fn|func|function|void) test|@Test\b|\b(?:it|test)\(['\"`]")

Quote = Callable[[str, Excerpt | None, Excerpt | None], Excerpt | None]
"""Gives git's diff of a file around some lines that it had, and some that it has."""


def changed_tests(survey: Survey, quote: Quote = lambda *_: None) -> list[ChangedTest]:
    """List those that are there now in the order of their files, and then those that are gone."""
    earlier = {new: old for old, new in survey.successor.items()}
    had, has = _unparsed_words(survey.old), _unparsed_words(survey.new.values())
    found = []
    for unit in (unit for unit in survey.new_units if unit.role == "test"):
        old = earlier.get(unit)
        if not old and unit.name not in had:
            found.append(_listed(unit, "added"))
        elif old and (_code(old) != _code(unit) or survey.path_now(old) != unit.path):
            found.append(_changed(old, unit, quote))
    gone = (unit for unit in survey.old_units if unit.role == "test" and unit not in survey.successor)
    return [*found, *(_listed(unit, "removed") for unit in gone if unit.name not in has)]


def _unparsed_words(files: Iterable[Inventory]) -> set[str]:
    """A file with a syntax error may hold a test that its parse lost. One that only lacks a token does not."""
    unsound = (file for file in files if not file.source.sound)
    broken = (file for file in unsound if any(node.type == "ERROR" for node in file.source.root.walk()))
    return {word for file in broken for word in file.source.uses.keys() - {unit.name for unit in file.units}}


def all_tests_read(survey: Survey) -> bool:
    """Tell whether every changed file that may hold a test was parsed, on both sides and without an error."""
    read = {found.source.path for found in survey.new.values() if found.source.sound}
    was_read = {found.source.path for found in survey.old if found.source.sound}
    if any(_examples(file.before) != _examples(file.after) for file in survey.files):
        return False
    return not any(
        path and data and path not in known and _may_hold_tests(path, data)
        for file in survey.files
        for path, data, known in ((file.path_before, file.before, was_read), (file.path_after, file.after, read))
    )


def _examples(data: bytes | None) -> int:
    return len(_DOCTEST.findall(data or b""))


def _may_hold_tests(path: str, data: bytes) -> bool:
    if language_of(path):
        return role(path) == "test" or bool(_DEFINES_TEST.search(data))
    return is_source(path) or (role(path) == "settings" and bool(_TEST_PATH.search(path)))


def _code(unit: Unit) -> object:
    """A skip on its class, or a table of cases or an expected value that lies outside it, is part of a test too."""
    marks = [mark.shape for outer in unit.lineage for mark in outer.marks]
    return unit.scope, unit.node.shape, marks, list(_expected(unit)), [skip.what for skip in unit.skips]


def _changed(old: Unit, new: Unit, quote: Quote) -> ChangedTest:
    test, had, has = _listed(new, "changed"), _expected(old), _expected(new)
    test.was = old.name if old.name != new.name else None
    if lost := next((node for shape, node in had.items() if shape not in has), None):
        fresh = next((node.lines() for shape, node in has.items() if shape not in had), None)
        test.expects_else, test.hunk = True, quote(new.path, lost.lines(), fresh)
    return test


def _expected(unit: Unit) -> dict[str, Syntax]:
    """Give its assertions, its cases, and the plain data that an assertion names, such as `want := 200`."""
    checks = [check.node for check in unit.expectations]
    named = frozenset[str]().union(*(check.words for check in checks))
    bound = ({name: outer.bindings[name] for name in sorted(named) if name in outer.bindings} for outer in unit.lineage)
    nearest = {name: value for bindings in bound for name, value in bindings.items()}
    plain = (value for value in nearest.values() if not _CALL.search(value.shape))
    data = (value for value in plain if not any(value.low <= row.low < value.high for row in unit.rows[:1]))
    return {node.shape: node for node in (*checks, *unit.rows, *data)}


def _listed(unit: Unit, change: ChangeKind) -> ChangedTest:
    return ChangedTest(
        name=unit.name,
        scope=list(unit.scope),
        path=unit.path,
        change=change,
        digest=path_digest(repr((unit.path, _code(unit)))),
        line=None if change == "removed" else unit.node.excerpt.line,
        may_be_skipped=bool(unit.skips),
    )
