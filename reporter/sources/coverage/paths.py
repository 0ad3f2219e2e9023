"""Finds the file that a coverage tool meant by a name.

Invariant: a name that could be two files is neither.

A name is read by dropping a start that only the tool knows, and putting a folder of ours in its place. All the names of
a listing were written from a few such places, so the reading that explains the other names settles a doubtful one.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from reporter.model.packages import MANIFESTS, WORKSPACE_MEMBER, language_of
from reporter.model.roles import is_under_test
from reporter.sources.coverage.listing import Listing

_ABSOLUTE = re.compile(r"_?/|[A-Za-z]:/|file:")
_UPWARDS = re.compile(r"(?:\.\./)*")
_INSTALLED = re.compile(r"(?:.*/)?(?:site|dist)-packages/")
_FOREIGN = re.compile(r"(?:^|/)(?:node_modules|\.cargo/(?:registry|git)|go/pkg/mod|lib/python3[\d.]*)/|^/rustc/")
_SOURCE_FOLDER = re.compile(r"(?<![^/])(?:src/\w+/(?:java|kotlin|scala|groovy)|src|lib|python)/$")


class Anchor(NamedTuple):
    """Each part is empty, or ends with a slash."""

    dropped: str
    folder: str

    def path(self, name: str) -> str:
        return self.folder + name[len(self.dropped) :]


class Tree:
    """These are the repository's files. `root` is where it lies here, and `modules` has the name in each go.mod."""

    def __init__(self, paths: Iterable[str], root: str, modules: Mapping[str, str]) -> None:
        self.root = root
        self._named: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._named[path.rpartition("/")[2]].append(path)
        self._packages = {"", *(path.removesuffix(name) for name in MANIFESTS for path in self._named[name])}
        self._modules = [Anchor(f"{name}/", path.removesuffix("go.mod")) for path, name in modules.items()]
        self._endings = cache(self._endings_of)

    def is_package(self, folder: str) -> bool:
        """One among the tests' data is none."""
        is_member = (member := WORKSPACE_MEMBER.match(folder)) and f"{member[0]}/" == folder
        return bool(is_member or folder in self._packages) and is_under_test(f"{folder}file")

    def candidates(self, name: str, roots: Iterable[str]) -> set[str]:
        """List every file that the name could mean, whatever the other names are."""
        return {way.path(full) for full in {_joined(root, name) for root in ("", *roots)} for way in self.anchors(full)}

    def anchors(self, name: str) -> list[Anchor]:
        """List each way in which the name leads to a file of ours."""
        endings = self._endings(name.rpartition("/")[2])

        def after(dropped: str) -> list[Anchor]:
            return [Anchor(dropped, folder) for folder in endings.get(name[len(dropped) :], ())]

        if installed := _INSTALLED.match(name):
            return [found for found in after(installed[0]) if self.is_package(_home(found.folder))]
        if _FOREIGN.search(name.removeprefix(self.root)):
            return []
        is_go = name.endswith(".go")
        imported = (module for module in self._modules if is_go and name.startswith(module.dropped))
        if found := [module for module in imported if module in after(module.dropped)]:
            return found
        if name.startswith(self.root):
            return [way for way in after(self.root) if not way.folder]
        if not (_ABSOLUTE.match(name) or (is_go and not self._modules and name not in endings)):
            return after(upwards[0] if (upwards := _UPWARDS.match(name)) else "")
        # Another machine had the whole repository somewhere or, as a container does, one package of it.
        ways = list(filter(None, (after(name[: slash.end()]) for slash in re.finditer("/", name))))
        whole = [way[0] for way in ways if not way[0].folder]
        return whole + [found for way in ways[:1] for found in way if found.folder and self.is_package(found.folder)]

    def _endings_of(self, name: str) -> dict[str, list[str]]:
        """Map each ending of the paths with this last part to the folders that it lies in, the root first."""
        endings = defaultdict(list)
        for path in sorted(self._named.get(name, ()), key=len):
            for start in (0, *(slash.end() for slash in re.finditer("/", path))):
                endings[path[start:]].append(path[:start])
        return endings


class Resolver:
    """`place` is the coverage file's own path, from the repository's root if it lies there."""

    def __init__(self, tree: Tree, listing: Listing, place: str) -> None:
        self._tree, self._listing, self._place = tree, listing, place
        # If the roots lead nowhere, they were the folders of a container, and the names must do by themselves.
        for roots in (listing.roots or [""], [root if _is_foreign(root) else "" for root in listing.roots]):
            self._spellings = {name: {_joined(root, name) for root in roots} for name in listing.entries}
            self._anchors = {full: tree.anchors(full) for names in self._spellings.values() for full in names}
            if any(self._anchors.values()):
                break
        self._explained: dict[Anchor, set[str]] = defaultdict(set)
        for full, anchors in self._anchors.items():
            for anchor in anchors:
                self._explained[anchor].add(full)
        self._support: dict[str, int] = defaultdict(int)
        for anchor, names in self._explained.items():
            weight = sum(1 + ("/" in name[len(anchor.dropped) :]) for name in names)  # A bare name shows less.
            self._support[anchor.dropped] = max(self._support[anchor.dropped], weight)
        self._most_support = max(self._support.values(), default=0)
        self._near = {anchor.folder for anchor in self._explained if self._is_near(anchor.folder)}

    def path_of(self, name: str) -> str | None:
        is_several = self._listing.entries[name].is_several
        paths = {
            anchor.path(full)
            for full in self._spellings[name]
            for anchor in self._likeliest(self._possible(full), is_several)
        }
        return paths.pop() if len(paths) == 1 else None

    def _possible(self, name: str) -> list[Anchor]:
        """A file that git does not have, such as a built one, must not be taken for its namesake elsewhere."""
        anchors = self._anchors[name]
        if anchors and _ABSOLUTE.match(name) and not _INSTALLED.match(name):
            checkout = max((name[: slash.end()] for slash in re.finditer("/", name)), key=self._support.__getitem__)
            is_chance = "/" not in name[len(checkout) :] and self._support[checkout] < self._most_support
            return [anchor for anchor in anchors if anchor.dropped == checkout and not is_chance]
        if self._near and language_of(name) != "jvm":  # A class has its package in its name, and may be any module's.
            return [anchor for anchor in anchors if anchor.dropped or not anchor.folder or anchor.folder in self._near]
        return anchors

    def _likeliest(self, anchors: list[Anchor], is_several: bool) -> list[Anchor]:
        if len(anchors) < 2 or (is_several and any(self._tree.is_package(way.folder) for way in anchors[1:])):
            return anchors
        most = max((self._explained[anchor] for anchor in anchors), key=len)
        anchors = [anchor for anchor in anchors if not self._explained[anchor] < most]
        if near := [anchor for anchor in anchors if anchor.folder in self._near]:
            deepest = max(len(_home(anchor.folder)) for anchor in near)
            return [anchor for anchor in near if len(_home(anchor.folder)) == deepest]
        if posixpath.dirname(self._place) in (".", "./coverage") and not anchors[0].folder:
            return anchors[:1]
        return [anchor for anchor in anchors if self._tree.is_package(anchor.folder)] or anchors

    def _is_near(self, folder: str) -> bool:
        """Tell whether the coverage file lies in this folder's package, or is named after it."""
        home = _home(folder)
        return bool(home) and (f"/{home}" in self._place or f"/{home}".endswith(f"/{self._listing.title}/"))


def _home(folder: str) -> str:
    """Give the package of a folder such as `cart/src/main/java/`."""
    return _SOURCE_FOLDER.sub("", folder)


def _is_foreign(root: str) -> bool:
    return bool(_INSTALLED.match(f"{root}/") or _FOREIGN.search(f"{root}/"))


def _joined(root: str, name: str) -> str:
    return posixpath.normpath(name if _ABSOLUTE.match(name) else posixpath.join(root, name))
