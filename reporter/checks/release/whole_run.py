"""Whether some passing runs add up to the whole suite of a release."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.rule import first_few, plural
from reporter.checks.runs.reach import language_tested
from reporter.checks.runs.scopes import REPOSITORY, is_broad, located, picks_tests, resolve, takes_in
from reporter.checks.runs.standing import standing
from reporter.model.packages import language_of


class Suite(NamedTuple):
    """A passing run that picked no tests by name or by mark."""

    targets: tuple[str, ...]
    language: str | None
    is_broad: bool

    def takes_in(self, path: str) -> bool:
        return self.language in (None, language_of(path)) and takes_in(self.targets, f"{REPOSITORY}/{path}")


def passing_suites(case: Case) -> Iterator[Suite]:
    for run in (run for run in standing(case).vouching if not picks_tests(run.verification)):
        asked = run.verification
        paths, is_all = ([""], True) if is_broad(asked) else (asked.paths, False)
        if asked.is_shallow:
            paths, is_all = [posixpath.join(path, "*_test.go") for path in asked.paths or [""]], False
        # A run with no snapshot does not say where the repository's root lay, so it counts as made there.
        targets = (located(run, path) if run.folder else resolve(REPOSITORY, path) for path in paths)
        yield Suite(tuple(targets), language_tested(run), is_all)


def shortfall(suites: Sequence[Suite], log: ReleaseLog) -> str | None:
    """Say what they leave out. They must take in every test file of each language that the release changes."""
    if not suites or not log.test_files:
        return None if any(suite.is_broad for suite in suites) else "only a part of the tests"
    left_out = {
        language: [path for path in paths if not any(suite.takes_in(path) for suite in suites)]
        for language, paths in grouped(log.test_files, language_of).items()
    }
    changed = [paths for language, paths in left_out.items() if language in log.languages]
    missed = [path for paths in changed for path in paths] if changed else min(left_out.values(), key=len)
    folders = first_few(dict.fromkeys(map(log.test_files.__getitem__, missed)), 3, "folder")
    return f"only a part of the tests, without {plural(len(missed), 'test file')} in {folders}" if missed else None
