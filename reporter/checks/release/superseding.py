"""Which bundle replaces which."""

import posixpath
from collections.abc import Collection, Iterator, Sequence

from reporter.checks.release.rules import RELEASE_UNMATCHED
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, quote
from reporter.model.errors import did_you_mean


def superseded(name: str, supersedes: str, names: Collection[str]) -> str | None:
    """Find the bundle that another's `supersedes` names: the folder beside it, or else the only one so called."""
    folder = posixpath.basename(supersedes.rstrip("/"))
    if (beside := posixpath.join(posixpath.dirname(name), folder)) in names and beside != name:
        return beside
    others = [other for other in names if posixpath.basename(other) == folder and other != name]
    return others[0] if len(others) == 1 else None


def replacements(summaries: Sequence[Summary]) -> Iterator[tuple[Summary, str]]:
    """Pair each bundle that supersedes another with that one's name."""
    names = {summary.name for summary in summaries}
    return ((new, old) for new in summaries if new.supersedes and (old := superseded(new.name, new.supersedes, names)))


def successors(summaries: Sequence[Summary]) -> dict[str, Summary]:
    """Map each superseded bundle's name to the bundle that supersedes it."""
    return {old: new for new, old in replacements(summaries)}


def loose_ends(summaries: Sequence[Summary]) -> dict[str, Finding]:
    """Give a warning for each bundle whose `supersedes` names no other."""
    names = {summary.name for summary in summaries}
    loose = (new for new in summaries if new.supersedes and not superseded(new.name, new.supersedes, names))
    return {new.name: supersedes_nothing(new.name, new.supersedes, names) for new in loose}


def supersedes_nothing(name: str, supersedes: str | None, names: Collection[str]) -> Finding:
    folders = sorted(posixpath.basename(other) for other in names if other != name)
    problem = "several bundles are" if supersedes in folders else "no other bundle is"
    cure = "" if supersedes in folders else did_you_mean(str(supersedes), folders)
    message = f"{quote(name)} supersedes {quote(supersedes)}, but {problem} so called. {cure}"
    return RELEASE_UNMATCHED.broken(message.strip(), severity="warning")
