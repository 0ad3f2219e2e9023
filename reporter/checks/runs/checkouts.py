"""Which checkout of a project a path lies in, as far as paths and the commands that made checkouts tell."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from reporter.checks.runs.scopes import enclosing

TEMPORARY = re.compile(r"(?:/private)?(?:/tmp|/var/tmp|/var/folders|/dev)(?:/|$)")
OWN = ""
"""The project's own checkout, and any place that is not known to be another."""
SCRATCH = "/tmp"
"""Any temporary folder that git did not make."""

_HOME = re.compile(r"^(?:/home/[^/]+|/Users/[^/]+|/root)(?=/|$)|^/private(?=/)")
_WORKTREE = re.compile(r".*/[\w.-]*worktrees/[^/]+")


class Checkouts:
    def __init__(self, starts: Iterable[str], copies: Iterable[str]) -> None:
        """`starts` are the folders in which sessions began, and `copies` those that git was told to make."""
        self._copies = set(map(_plain, copies))
        self._starts = set(map(_plain, starts))
        self._names = {posixpath.basename(start) for start in self._starts}
        self.holding = cache(self._holding)

    def _holding(self, path: str) -> str:
        path = _plain(path)
        folders = enclosing(path)
        marked = _WORKTREE.match(path)
        if root := max(self._copies.intersection(folders) | ({marked[0]} if marked else set()), key=len, default=""):
            return root
        if "$" in path or any(start in folders or path in enclosing(start) for start in self._starts):
            return OWN
        if self._starts and TEMPORARY.match(path):
            return SCRATCH
        return next((folder for folder in folders[::-1] if self._is_namesake(folder)), OWN)

    def _is_namesake(self, folder: str) -> bool:
        """Tell whether the folder is named like a second checkout, as `shop-fix` is of `shop`."""
        name = posixpath.basename(folder)
        alike = any(name == own or name.startswith(f"{own}-") or own.startswith(f"{name}-") for own in self._names)
        return bool(name) and alike and not any(folder in enclosing(start) for start in self._starts)


def is_same_project(start: str, folder: str) -> bool:
    """One folder holds the other or, as with a container's copy, has the name of the one where the work began."""
    start, folder = _plain(start), _plain(folder)
    return folder in enclosing(start) or start in enclosing(folder) or posixpath.basename(start) in folder.split("/")


def _plain(path: str) -> str:
    return _HOME.sub(lambda found: "" if found[0] == "/private" else "~", path)
