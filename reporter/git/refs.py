"""Defines where stored evidence lies in git.

    refs/reporter/bundles/ID-HINT         made in this clone; and on a remote, all that was pushed to it
    refs/reporter/bundles/ID-withdrawn    the notice that it was taken back
    refs/reporter/remotes/NAME/…          fetched from a remote, or pushed to it
    refs/reporter/forks/DIGEST/…          the same for a URL that is no remote's

Invariants: each bundle has a ref of its own, so two pushes never meet. ID begins the git id of the bundle's bytes, so
no other bytes can take its name. A name may lack its hint. The ref is a commit with no parent, author or date, whose
tree holds the bundle and its label. A withdrawn bundle keeps its ref, which then names an empty commit: a deleted ref
would be pushed again.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from reporter.git import hints
from reporter.git.program import Repository
from reporter.model.bundle import BUNDLE_FILE

ROOT = "refs/reporter/"
SHARED = f"{ROOT}bundles/"
ID_LENGTH = 20
LABEL_FILE = "label.json"
CHOSEN = "reporter"
"""The key in git's config that marks the remote which `enable` chose."""

_NOBODY = "reporter <reporter@invalid> 0 +0000"
_MAIN_REMOTES = ("origin", "upstream")
_HINTED = re.compile(f"([0-9a-f]{{{ID_LENGTH}}})-({hints.PATTERN})")
_HOST = re.compile(r"^(?:\w+://(?:[^/]*@)?([^/]*)|(?:[^/:]*@)?([^/:]{2,}):)/*")


@dataclass(frozen=True)
class Origin:
    """This is where a copy of a bundle came from."""

    prefix: str
    name: str
    is_fork: bool = False
    """Anyone may have written it."""


OWN = Origin(SHARED, "this clone")


@dataclass(frozen=True)
class Remotes:
    """These are a repository's remotes.

    The main ones are `origin` and `upstream` or, with neither, all; and the chosen one. Others are forks.
    """

    urls: Mapping[str, str]
    chosen: str | None = None
    """The one that gets evidence along with a push. Only a clone that ran `enable` has it."""

    @classmethod
    def of(cls, repository: Repository) -> Self:
        listed = repository.lookup("config", "-z", "--get-regexp", rf"^remote\..*\.(url|{CHOSEN})$") or ""
        urls: dict[str, str] = {}
        marks = {}
        for key, _, value in (entry.partition("\n") for entry in listed.split("\0")[:-1]):
            name, _, setting = key.removeprefix("remote.").rpartition(".")
            if setting == CHOSEN:
                marks[name] = value
            else:
                urls.setdefault(name, value)
        return cls(urls, next((name for name in urls if marks.get(name) == "true"), None))

    @property
    def main(self) -> list[str]:
        usual = [name for name in _MAIN_REMOTES if name in self.urls] or list(self.urls)
        return [*usual, self.chosen] if self.chosen and self.chosen not in usual else usual

    def origin(self, remote: str) -> Origin:
        """Give the origin of what a remote holds, given its name or any URL."""
        named = [name for name in (*self.main, *self.urls) if plain(self.urls[name]) == plain(remote)]
        if remote not in self.urls and not named:
            digest = hashlib.sha256(os.fsencode(plain(remote))).hexdigest()[:12]
            return Origin(f"{ROOT}forks/{digest}/", "a fork", is_fork=True)
        name = remote if remote in self.urls else named[0]
        return Origin(f"{ROOT}remotes/{quote(os.fsencode(name), safe='')}/", name, name not in self.main)

    def split(self, ref: str) -> tuple[Origin, str] | None:
        """Give a ref's origin, and the rest of its name. None if it lies elsewhere."""
        if ref.startswith(SHARED):
            return OWN, ref.removeprefix(SHARED)
        kind, _, rest = ref.removeprefix(ROOT).partition("/")
        place, _, rest = rest.partition("/")
        if kind not in ("remotes", "forks"):
            return None
        name = unquote(place) if kind == "remotes" else "a fork"
        return Origin(f"{ROOT}{kind}/{place}/", name, kind == "forks" or name not in self.main), rest


def parts(name: str) -> tuple[str, str]:
    """Split the last part of a ref's name into the bundle's id and its hint."""
    found = _HINTED.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")


def listed(repository: Repository, *patterns: str) -> dict[str, str]:
    """Give the object that each ref names."""
    text = repository.line("for-each-ref", "--format=%(objectname) %(refname)", *patterns)
    return {ref: target for target, _, ref in (line.partition(" ") for line in text.split("\n") if line)}


def update(repository: Repository, targets: Mapping[str, str | None]) -> None:
    """Point refs at objects, or with None delete them: all or none."""
    lines = (f"update {ref} {target}\n" if target else f"delete {ref}\n" for ref, target in targets.items())
    if targets:
        repository.run("update-ref", "--no-deref", "--stdin", stdin=os.fsencode("".join(lines)))


def commit_of(repository: Repository, blobs: Mapping[str, str]) -> str:
    """Write it by hand, so that no setting of the user's puts a name, a time zone or a signature into it."""
    rows = "".join(f"100644 blob {blob}\t{name}\n" for name, blob in blobs.items())
    tree = repository.run("mktree", stdin=rows.encode()).decode().strip()
    title = "Evidence" if BUNDLE_FILE in blobs else "Withdrawn evidence"
    text = f"tree {tree}\nauthor {_NOBODY}\ncommitter {_NOBODY}\n\n{title}\n"
    return repository.write_object("commit", text.encode())


def plain(url: str) -> str:
    """Leave out what differs between two addresses of one repository: the protocol, the user and the ending."""
    return _HOST.sub(r"\1\2/", url).rstrip("/").removesuffix(".git")
