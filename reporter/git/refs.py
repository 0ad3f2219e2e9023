"""Defines where stored evidence lies in git.

    refs/reporter/bundles/ID         made in this clone; and on a remote, all that was pushed to it
    refs/reporter/remotes/NAME/ID    fetched from a remote, or pushed to it
    refs/reporter/forks/DIGEST/ID    the same for a URL that is no remote's

Invariants: each bundle has a ref of its own, so two pushes never meet. ID begins the git id of the bundle's bytes, so
no other bytes can take its name. The ref is a commit with no parent, author or date, whose tree holds the bundle and
its label. A withdrawn bundle keeps its ref, which then names an empty commit: a deleted ref would be pushed again.
"""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from reporter.git.program import Repository

ROOT = "refs/reporter/"
SHARED = f"{ROOT}bundles/"
ID_LENGTH = 20
LABEL_FILE = "label.json"

_NOBODY = "reporter <reporter@invalid> 0 +0000"
_MAIN_REMOTES = ("origin", "upstream")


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

    The main ones are `origin` and `upstream` or, with neither, all. Others are forks.
    """

    urls: Mapping[str, str]

    @classmethod
    def of(cls, repository: Repository) -> Self:
        listed = repository.lookup("config", "-z", "--get-regexp", r"^remote\..*\.url$") or ""
        pairs = (entry.partition("\n") for entry in listed.split("\0")[:-1])
        return cls({key.removeprefix("remote.").removesuffix(".url"): url for key, _, url in pairs})

    @property
    def main(self) -> list[str]:
        return [name for name in _MAIN_REMOTES if name in self.urls] or list(self.urls)

    def origin(self, remote: str) -> Origin:
        """Give the origin of what a remote holds, given its name or any URL."""
        named = [name for name in (*self.main, *self.urls) if _plain(self.urls[name]) == _plain(remote)]
        if remote not in self.urls and not named:
            digest = hashlib.sha256(os.fsencode(_plain(remote))).hexdigest()[:12]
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
    text = f"tree {tree}\nauthor {_NOBODY}\ncommitter {_NOBODY}\n\n{'Evidence' if blobs else 'Withdrawn evidence'}\n"
    return repository.write_object("commit", text.encode())


def _plain(url: str) -> str:
    return url.rstrip("/").removesuffix(".git")
