"""Counts the test files that a run left out, though its words ask for the whole suite."""

import posixpath
from collections.abc import Iterable

from reporter.facts.own_results.project import Project
from reporter.model.packages import Language, language_of
from reporter.model.printed_names import readings
from reporter.model.verification import NamedCase

_NAME_THEIR_FILES: tuple[Language, ...] = ("python", "javascript")


def go_files_below(project: Project, folder: str) -> int:
    """Count those in the packages under the folder of a bare `go test`. A module of one package has none."""
    prefix = "" if folder == "." else f"{folder}/"
    tests = (path for path in project.test_files if path.endswith(".go") and path.startswith(prefix))
    return sum("/" in path.removeprefix(prefix) and "testdata/" not in path for path in tests)


def files_passed_over(project: Project, cases: Iterable[NamedCase]) -> int:
    """Count the others in the folders that the cases come from, if those are at least as many.

    A team may well keep a folder, or a few slow files, out of its CI.
    """
    one_of_each = {(case.group, case.file): case for case in cases}.values()
    named = {
        path
        for case in one_of_each
        for language in _NAME_THEIR_FILES
        for reading in readings(language, case.group, case.name, case.file)
        for path in (project.files_at(reading.place, "") if reading.place else ())
        if language_of(path) == language
    }
    places = {(posixpath.dirname(path), language_of(path)) for path in named}
    beside = (path for path in project.test_files if (posixpath.dirname(path), language_of(path)) in places)
    others = [path for path in beside if path not in named]
    count = sum(bool(project.tests(path)) for path in others) if len(others) >= len(named) else 0
    return count if count >= len(named) else 0
