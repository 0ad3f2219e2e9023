"""Gives each of a change's tests of one language its result in each run, where that is certain."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reporter.facts.diff.unit import Unit
from reporter.facts.own_results.join import Join
from reporter.facts.own_results.project import Key, Project, key_of
from reporter.facts.own_results.unnamed import is_always_skipped, is_collected, is_unconditional, surroundings
from reporter.model.packages import RUNNER_LANGUAGES, Language, holds
from reporter.model.verification import TestEnding, TestSummary, Verification

_MEANT_TO_FAIL = re.compile(r"[\w.]+\.(?:failing|fails)\b")


class UnitResult(NamedTuple):
    test: Unit
    ending: TestEnding
    cases: int | None


class OwnResults:
    """Ask it of the runs in their order: what one showed may tell how to read the next."""

    def __init__(self, project: Project, language: Language, tests: Sequence[Unit], added: set[Unit]) -> None:
        self._project, self._language, self._tests = project, language, tests
        self._join = cache(lambda tests, folder: Join(project, language, tests, folder))
        self._surroundings = cache(lambda path: surroundings(project, path, added))
        self._is_collected, self._is_unconditional = cache(is_collected), cache(is_unconditional)
        self._defined = Counter(key_of(unit) for path in {unit.path for unit in tests} for unit in project.tests(path))
        self._failed_before: dict[object, dict[Key, TestSummary]] = {}

    def of(self, run: Verification, folder: str) -> Iterator[UnitResult]:
        cases, join = run.named.cases if run.named else (), self._join(tuple(self._tests), folder)
        (found, rest), files = join.found(cases), join.whole_files(cases)
        summary, is_whole = run.summary or TestSummary(), bool(run.named and run.named.is_whole)
        failed_before = self._failed_before.setdefault((run.tool, folder, *run.paths, "", *run.filters), {})
        is_green = bool(summary.total or is_whole) and not (summary.broken or run.complaint)
        given = self._given(run, summary, folder)
        parents = {key_of(outer) for unit in self._tests if key_of(unit) in found for outer in unit.lineage}
        took_in = cache(lambda path: self._took_in(path, run, folder))

        for key, unit in {key_of(unit): unit for unit in self._tests}.items():
            ending, own = None if _has_a_build_tag(unit) else files.get(unit.path), found.get(key)
            if own:
                own.is_contested |= self._defined[key] > 1
                ending = "failed" if (ending, own.ending) == ("failed", "skipped") else _as_marked(unit, own.ending)
                # A class in another file may have it from this one, by way of a third.
                is_lent = bool(unit.scope) and self._language in ("python", "jvm")
                if ending == "failed":
                    failed_before[key] = summary
                elif is_lent and summary.broken and join.may_be_among(unit, rest, "failed"):
                    continue
            elif is_green and not ending and is_whole:
                is_unnamed = self._is_unconditional(unit) and key not in parents and not join.may_be_among(unit, rest)
                if is_unnamed and _checks(unit) and took_in(unit.path):
                    ending = "skipped" if is_always_skipped(unit) else "absent"
            elif is_green and not ending and self._is_ours(run):
                if _is_mended(unit, failed_before.get(key), summary) or self._is_given(unit, given, summary):
                    ending = _as_marked(unit, "passed")
                elif summary.skipped and is_always_skipped(unit) and _asks_for(run, folder, unit.path):
                    ending = "skipped"
            if ending and not self._is_in_doubt(unit, ending, run):
                yield UnitResult(unit, ending, own.count if own and is_whole else None)

    def _is_in_doubt(self, unit: Unit, ending: TestEnding, run: Verification) -> bool:
        """Jest and Vitest call skipped what a filter or a failure left out. In Python a namesake replaces a test."""
        is_partial = run.filters or (
            self._language == "javascript" and run.summary and run.summary.broken and not unit.skips
        )
        is_left_out = ending == "skipped" and bool(is_partial) and not is_always_skipped(unit)
        return is_left_out or (self._language == "python" and self._defined[key_of(unit)] > 1)

    def _is_ours(self, run: Verification) -> bool:
        return RUNNER_LANGUAGES.get(run.family) == self._language

    def _is_given(self, unit: Unit, given: set[str], summary: TestSummary) -> bool:
        is_in_its_file = unit.path in given and self._is_collected(unit, summary.runner) and not unit.skips
        return is_in_its_file or "::".join([unit.path, *unit.scope, unit.name]) in given

    def _given(self, run: Verification, summary: TestSummary, folder: str) -> set[str]:
        """Give the files and ids that a run was given, if that was all and it passed as many tests as they hold."""
        if run.filters or run.task or summary.skipped or "deselected" in summary.line or not summary.counted:
            return set()
        given = {posixpath.normpath(posixpath.join(folder, path)) for path in run.paths}
        sizes = [1 if "::" in path else len(self._project.tests(path)) for path in given]
        return given if all(sizes) and sum(sizes) <= summary.passed else set()

    def _took_in(self, path: str, run: Verification, folder: str) -> bool:
        assert run.named
        if not _asks_for(run, folder, path) or (older := self._surroundings(path)) is None:
            return False
        if not older:
            return self._is_ours(run) or self._language in run.named.languages
        join = self._join(tuple(older), folder)
        found, rest = join.found(run.named.cases)
        missing = [unit for unit in older if key_of(unit) not in found]
        return len(missing) < len(older) and all(join.may_be_among(unit, rest) for unit in missing)


def _asks_for(run: Verification, folder: str, path: str) -> bool:
    asked = (posixpath.normpath(posixpath.join(folder, given)) for given in run.paths or ["."])
    return not run.filters and any(holds(given, path) for given in asked)


def _has_a_build_tag(unit: Unit) -> bool:
    return unit.path.endswith(".go") and bool(unit.lineage[0].own_skips)


def _checks(unit: Unit) -> bool:
    """In Python, a function that checks nothing and is not collected may be a helper with an unlucky name."""
    return bool(unit.expectations) or not unit.path.endswith(".py")


def _is_mended(unit: Unit, failed: TestSummary | None, now: TestSummary) -> bool:
    if not failed or (unit.skips and not now.counted):
        return False
    return failed.counted == now.counted and now.total >= failed.total and now.skipped <= failed.skipped


def _as_marked(unit: Unit, ending: TestEnding | None) -> TestEnding | None:
    """Jest and Vitest call a test passed that failed as it was meant to, and jest-junit one that is still to do."""
    marks = [mark.shape for mark in unit.marks] if ending == "passed" else []
    if any(map(_MEANT_TO_FAIL.match, marks)):
        return "expected failure"
    return "skipped" if any(mark.endswith(".todo") for mark in marks) else ending
