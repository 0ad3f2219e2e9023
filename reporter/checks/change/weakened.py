"""Tests and settings that the change made ask for less."""

from collections.abc import Iterable, Iterator

from reporter.checks.catalogue import TEST_WEAKENED
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Finding, first_few, plural, quote
from reporter.model.base import Ref
from reporter.model.weakening import Weakening

_APART = 3
"""More tests than this, weakened alike in one file, are one finding."""


def weakened(weakening: Weakening) -> Finding:
    """Give the warning that follows from the diff alone."""
    return TEST_WEAKENED.broken(f"{subject_of(weakening)} {weakening.what}.", lines_of(weakening))


def weakened_findings(weakenings: Iterable[Weakening]) -> Iterator[Finding]:
    for (path, what), alike in grouped(weakenings, lambda weakening: (weakening.path, weakening.what)).items():
        if len(alike) <= _APART:
            yield from map(weakened, alike)
        else:
            names = first_few([weakening.title for weakening in alike], _APART)
            message = f"Each of {plural(len(alike), 'test')} in {quote(path)} {what}: {names}."
            yield TEST_WEAKENED.broken(message, *map(lines_of, alike[:_APART]))


def subject_of(weakening: Weakening) -> str:
    return f"{quote(weakening.title)} in {quote(weakening.path)}" if weakening.test else quote(weakening.path)


def lines_of(weakening: Weakening) -> Citation:
    """Git shows no change at the lines of a test whose class or file was renamed, so those are quoted as they are."""
    lines = weakening.hunk or weakening.after or weakening.before
    place = Ref(source=weakening.path, line=lines.line if lines else None)
    return Citation(place, lines.text if lines else None, is_diff=bool(weakening.hunk))
