"""Which bundle replaces which."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from reporter.checks.grouping import grouped
from reporter.checks.release.summary import Summary


def replacements(summaries: Sequence[Summary]) -> Iterator[tuple[Summary, str | None]]:
    """Pair each bundle that supersedes one with that one's name: the folder beside it, or else the only one so called.

    The name is None if there is no such bundle.
    """
    namesakes = grouped((summary.name for summary in summaries), lambda name: PurePosixPath(name).name)
    for summary in (summary for summary in summaries if summary.supersedes):
        folder = PurePosixPath(str(summary.supersedes)).name
        others = [name for name in namesakes.get(folder, ()) if name != summary.name]
        beside = str(PurePosixPath(summary.name).parent / folder)
        yield summary, beside if beside in others else others[0] if len(others) == 1 else None


def successors(summaries: Sequence[Summary]) -> dict[str, Summary]:
    """Map each superseded bundle's name to the bundle that supersedes it."""
    return {old: summary for summary, old in replacements(summaries) if old}
