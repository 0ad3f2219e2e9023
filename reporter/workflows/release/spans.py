"""Which commits each release holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from reporter.git.graph import Graph, Tag, reachable

_PRE_RELEASE = re.compile(
    r"\d[-._]?(?:(?:a|b|m)\d|(?:rc|alpha|beta|pre|preview|dev|canary|nightly|next|snapshot)(?![a-z]))", re.IGNORECASE
)


@dataclass(frozen=True)
class ReleaseSpan:
    tip: str
    tag: Tag | None
    """None for what is not released."""
    previous: Tag | None
    commits: frozenset[str]
    twins: tuple[Tag, ...] = ()
    """The other releases of the same commit."""


def is_release(name: str, patterns: Sequence[str]) -> bool:
    """The last pattern that matches decides, as in a .gitignore."""
    matching = [glob for glob in patterns if fnmatchcase(name, glob.removeprefix("!").removeprefix("refs/tags/"))]
    return bool(matching) and not matching[-1].startswith("!")


class Spans:
    """A set of tags is an integer with a bit for each, so that a history is walked twice however many there are."""

    def __init__(self, graph: Graph, tags: Iterable[Tag]) -> None:
        self.graph = graph
        age = {commit: -index for index, commit in enumerate(graph)}
        self.tags = sorted(tags, key=lambda tag: (_version(tag.name), age[tag.commit], tag.name))
        self._bit = {tag: 1 << index for index, tag in enumerate(self.tags)}
        self._released_in: dict[str, int] = defaultdict(int)
        for tag, bit in self._bit.items():
            self._released_in[tag.commit] |= bit
        self._holds = defaultdict(int, self._released_in)
        for commit, parents in graph.items():
            for parent in parents:
                self._released_in[parent] |= self._released_in[commit]
        for commit, parents in reversed(graph.items()):
            for parent in parents:
                self._holds[commit] |= self._holds[parent]

    def of_tag(self, tag: Tag) -> ReleaseSpan:
        twins = tuple(other for other in self.tags if other.commit == tag.commit and other != tag)
        return self._span(tag.commit, tag, self._earlier(tag), twins)

    def unreleased(self, tip: str) -> ReleaseSpan:
        return self._span(tip, None, self.tags, ())

    def parent(self, commit: str) -> str | None:
        return next(iter(self.graph[commit]), None)

    def brings_a_release(self, merge: str) -> bool:
        return bool(self._holds[merge] & ~self._holds[self.graph[merge][0]] & ~self._released_in[merge])

    def _earlier(self, tag: Tag) -> list[Tag]:
        """The releases whose commits it does not list again: those beneath it, and lower ones on other branches."""
        others = [other for other in self.tags if not self._bit[other] & self._released_in[tag.commit]]
        beneath = [other for other in others if self._bit[other] & self._holds[tag.commit]]
        series = _version(tag.name)[0]
        alike = [other for other in others if _version(other.name)[0] == series]
        lower = [other for other in alike if self._bit[other] < self._bit[tag] and other.made_at <= tag.made_at]
        earlier = list({*lower, *set(beneath).intersection(alike)}) or beneath
        # A candidate was not shipped, so the release that follows it answers for its changes too.
        return [other for other in earlier if _PRE_RELEASE.search(tag.name) or not _PRE_RELEASE.search(other.name)]

    def _span(self, tip: str, tag: Tag | None, earlier: Sequence[Tag], twins: tuple[Tag, ...]) -> ReleaseSpan:
        released = sum(self._bit[other] for other in earlier)
        commits = frozenset(reachable(self.graph, tip, lambda commit: not self._released_in[commit] & released))
        start = tip
        while start in commits and self.graph[start]:
            start = self.graph[start][0]

        def nearness(other: Tag) -> tuple[bool, bool]:
            return bool(self._bit[other] & self._released_in[start]), bool(self._bit[other] & self._holds[tip])

        related = [other for other in earlier if any(nearness(other))]
        previous = max(related, key=lambda other: (nearness(other), self._bit[other]), default=None)
        return ReleaseSpan(tip, tag, previous, commits, twins)


def _version(name: str) -> tuple[str, tuple[int, ...], bool, tuple[str, ...]]:
    """The series, such as `api-v`, and then what sorts its tags: v1.9 before v1.10-rc.2, and that before v1.10."""
    found = re.fullmatch(r"(\D*)((?:\d+[-._]?)*)(.*)", name, re.DOTALL)
    assert found
    rest = tuple(word.zfill(12) if word.isdigit() else word for word in re.findall(r"\d+|[^\W\d]+", found[3]))
    return found[1], tuple(map(int, re.findall(r"\d+", found[2]))), not _PRE_RELEASE.search(name), rest
