"""Which commits each release holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from reporter.checks.release.release_log import UNRELEASED
from reporter.git.graph import Graph, Tag, reachable

_DOTTED, _NUMBERS = re.compile(r"(?:\d{4}-\d\d-)?\d+(?:\.\d+)+"), re.compile(r"\d+(?:[-_]\d+)*|$")
_LEADS_IN = re.compile(r"[\W_]*(?:(?<![a-z])v[\W_]*)?$")
_PRE_RELEASE = re.compile(r"[abm]\d|(?:rc|alpha|beta|pre|preview|dev|canary|nightly|next|snapshot)(?![a-z])")
BRANCH_MARKS = (".x", "-latest")
"""A tag such as `2.x` shows where a branch stands, and ships nothing."""


class Version(NamedTuple):
    prefix: str
    numbers: tuple[int, ...]
    suffix: str

    @classmethod
    def of(cls, name: str) -> "Version":
        """A package's name may have digits too, as in `oauth2-v1.4`."""
        found = _DOTTED.search(name) or _NUMBERS.search(name)
        assert found
        return cls(name[: found.start()], tuple(map(int, re.findall(r"\d+", found[0]))), name[found.end() :])

    @property
    def series(self) -> str:
        """Projects take up and drop the `v`, so `api-v1.0` and `api-1.1` are of one series."""
        return _LEADS_IN.sub("", self.prefix.lower(), count=1)

    @property
    def is_final(self) -> bool:
        return not _PRE_RELEASE.match(self.suffix.lower().lstrip("-._"))


@dataclass(frozen=True)
class ReleaseSpan:
    tip: str
    tag: Tag | None
    """None for what is not released."""
    previous: Tag | None
    commits: frozenset[str]
    twins: tuple[Tag, ...] = ()
    """The other releases of the same commit."""

    @property
    def name(self) -> str:
        return self.tag.name if self.tag else UNRELEASED


def is_release(name: str, patterns: Sequence[str]) -> bool:
    """The last pattern that matches decides, as in a .gitignore."""
    matching = [glob for glob in patterns if fnmatchcase(name, glob.removeprefix("!").removeprefix("refs/tags/"))]
    return bool(matching) and not matching[-1].startswith("!")


class Spans:
    """A set of tags is an integer with a bit for each, so that a history is walked twice however many there are."""

    def __init__(self, graph: Graph, tags: Iterable[Tag]) -> None:
        self.graph = graph
        self.position = {commit: -index for index, commit in enumerate(graph)}
        """A commit has a higher one than its ancestors."""
        self._versions = {tag: Version.of(tag.name) for tag in tags}
        self._series = {tag: version.series for tag, version in self._versions.items()}
        self.tags = sorted(self._versions, key=self._order)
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

    def line(self, tip: str | None) -> Iterator[str]:
        """Follow the first parents back from a commit, as far as the history was read."""
        while tip and tip in self.graph:
            yield tip
            tip = self.parent(tip)

    def is_above(self, tag: Tag, other: Tag) -> bool:
        return tag.commit != other.commit and bool(self._bit[other] & self._holds[tag.commit])

    def _order(self, tag: Tag) -> tuple[str, tuple[int, ...], bool, int, str]:
        """Put v1.9 before v1.10-rc.2, and that before v1.10."""
        version = self._versions[tag]
        return self._series[tag], version.numbers, version.is_final, self.position[tag.commit], tag.name

    def _earlier(self, tag: Tag) -> list[Tag]:
        """List the releases whose commits it leaves out: those beneath it, and lower ones on other branches."""
        bit, own = self._bit, self._versions[tag]
        others = [other for other in self.tags if not bit[other] & self._released_in[tag.commit]]
        others = [other for other in others if not _answers_for(own, self._versions[other])]
        beneath = [other for other in others if bit[other] & self._holds[tag.commit]]
        lower = [other for other in others if bit[other] < bit[tag] and other.made_at <= tag.made_at]
        return [other for other in (*beneath, *lower) if self._series[other] == self._series[tag]] or beneath

    def _span(self, tip: str, tag: Tag | None, earlier: Sequence[Tag], twins: tuple[Tag, ...]) -> ReleaseSpan:
        released = sum({self._bit[other] for other in earlier})
        commits = frozenset(reachable(self.graph, tip, lambda commit: not self._released_in[commit] & released))
        start = next((commit for commit in self.line(tip) if commit not in commits or not self.graph[commit]), tip)

        def nearness(other: Tag) -> tuple[bool, bool]:
            return bool(self._bit[other] & self._released_in[start]), bool(self._bit[other] & self._holds[tip])

        related = [other for other in earlier if any(nearness(other))]
        nearest = max(related, key=lambda other: (nearness(other), self.position[other.commit]), default=None)
        alike = [other for other in related if nearest and self._series[other] == self._series[nearest]]
        previous = max(alike, key=lambda other: (nearness(other), self._bit[other]), default=None)
        return ReleaseSpan(tip, tag, previous, commits, twins)


def _answers_for(release: Version, other: Version) -> bool:
    """A candidate was not shipped, so the release that follows it has its changes too."""
    # Any suffix makes a candidate of a tag that came before the plain one, as `v2.0-1` before `v2.0`.
    is_its_draft = other.suffix and not release.suffix and other._replace(suffix="") == release
    return other.suffix in BRANCH_MARKS or (release.is_final and bool(is_its_draft or not other.is_final))
