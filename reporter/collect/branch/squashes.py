"""Finds the commits that `git merge --squash` folded into others. Git keeps no link to them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from math import inf

from reporter.git import graph
from reporter.git.branch import LoggedCommit
from reporter.git.contents import Contents, contents_of
from reporter.git.program import Repository
from reporter.model.limits import MAX_SOURCE_BYTES

_DEFAULT_MESSAGE = "Squashed commit of the following:"
_LISTED = re.compile(r"^commit ([0-9a-f]{40,64})$", re.MULTILINE)


def squashed_into(
    squashes: Collection[LoggedCommit], others: Collection[LoggedCommit], repository: Repository
) -> set[str]:
    """Pick the others that one of `squashes` lists in git's default message, or whose whole change it makes."""
    if not (foreign := {commit.id: commit for commit in others}):
        return set()
    messages = (text.message for text in graph.texts(repository, (commit.id for commit in squashes)).values())
    listed = {name for message in messages if _DEFAULT_MESSAGE in message for name in _LISTED.findall(message)}
    with contents_of(repository) as contents:
        return (listed & foreign.keys()).union(_by_content(squashes, foreign, contents))


def _by_content(
    squashes: Collection[LoggedCommit], foreign: Mapping[str, LoggedCommit], contents: Contents
) -> Iterator[str]:
    parents = {commit.id: commit.parents for commit in foreign.values()}
    continued: dict[str, float] = {}
    for commit in foreign.values():
        continued |= {parent: min(continued.get(parent, inf), commit.committed) for parent in commit.parents}
    for squash in (commit for commit in squashes if commit.paths and commit.parents):
        for tip in foreign.values():
            was_a_tip = tip.committed <= squash.authored < continued.get(tip.id, inf)
            if was_a_tip and (not tip.paths or tip.paths & squash.paths):
                series = [foreign[name] for name in graph.reachable(parents, tip.id)]
                if _makes_the_change(squash, series, contents):
                    yield from (commit.id for commit in series if commit.paths & squash.paths)


def _makes_the_change(squash: LoggedCommit, series: list[LoggedCommit], contents: Contents) -> bool:
    """`series` begins with its tip. Where it merged its base, it has forked from several commits."""
    forks = {parent for commit in series for parent in commit.parents} - {commit.id for commit in series}

    def has_file(path: str) -> bool:
        theirs, before, after = (contents.blob(name, path) for name in (series[0].id, squash.parents[0], squash.id))
        starts = {contents.blob(fork, path) for fork in forks}
        if theirs == after or (theirs in starts and before == after):
            return True
        # Only if this branch had changed the file too may the result differ from theirs.
        made = Counter() if before in starts else _changed_lines(contents, before, after)
        return bool(made) and any(Counter() < _changed_lines(contents, start, theirs) <= made for start in starts)

    return squash.id not in forks and all(map(has_file, {path for commit in series for path in commit.paths}))


def _changed_lines(contents: Contents, before: str | None, after: str | None) -> Counter[bytes]:
    old, new = (Counter((contents.read(blob, MAX_SOURCE_BYTES) or b"").splitlines()) for blob in (before, after))
    return Counter(
        [*(b"-" + line for line in (old - new).elements()), *(b"+" + line for line in (new - old).elements())]
    )
