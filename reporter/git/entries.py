"""Reads what the evidence refs name.

Invariants: the number of git processes does not grow with the refs. Anyone may have written an object, so its kind and
size are known before it is read.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pydantic import ValidationError

from reporter.git.objects import Header, contents, headers
from reporter.git.program import Repository
from reporter.git.refs import ID_LENGTH, LABEL_FILE, Origin
from reporter.model.bundle import BUNDLE_FILE
from reporter.model.label import Label
from reporter.model.limits import MAX_FORK_LABEL_BYTES, MAX_LABEL_BYTES, MAX_STORED_BYTES, MIB

_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")
_TREE_LINE = re.compile(rb"tree ([0-9a-f]{40}|[0-9a-f]{64})\n")
_UNSAFE = re.compile(r"[^A-Za-z0-9._]+")
_MAX_WRAPPER_BYTES = 4096


@dataclass(frozen=True)
class Copy:
    """An evidence ref."""

    id: str
    origin: Origin
    commit: str

    @property
    def ref(self) -> str:
        return self.origin.prefix + self.id


@dataclass(frozen=True)
class Withdrawn(Copy):
    """What is left of a bundle that was taken back."""


@dataclass(frozen=True)
class Damaged(Copy):
    """A ref of which not even the label can be read."""

    problem: str


@dataclass(frozen=True)
class StoredBundle(Copy):
    """A stored bundle."""

    label: Label
    blob: str
    problem: str | None = None
    """Why its bytes will not be read."""

    @property
    def name(self) -> str:
        """What people call it. It is safe as a folder's name."""
        branch = _UNSAFE.sub("-", self.label.branch or "")[:60].strip(".-")
        return f"{branch or 'stored'}-{self.id[:8]}"


def read_copies(repository: Repository, copies: list[Copy]) -> Iterator[Withdrawn | Damaged | StoredBundle]:
    trees = _trees(repository, {each.commit for each in copies})
    names = (f"{tree.id}:{name}" for tree in trees.values() for name in (LABEL_FILE, BUNDLE_FILE))
    files = {name: each for name, each in headers(repository, names).items() if each.kind == "blob"}
    waiting: dict[str, list[tuple[Copy, Header]]] = {}
    spent: Counter[Origin] = Counter()
    for copy in copies:
        tree = trees.get(copy.commit)
        label, bundle = (files.get(f"{tree.id}:{name}") if tree else None for name in (LABEL_FILE, BUNDLE_FILE))
        if tree and not tree.size:
            yield Withdrawn(copy.id, copy.origin, copy.commit)
        elif not _ID.fullmatch(copy.id):
            yield _damaged(copy, "its name is no bundle's id")
        elif not label or not bundle:
            yield _damaged(copy, f"it is no small commit of a {BUNDLE_FILE} and a {LABEL_FILE}")
        elif label.size > MAX_LABEL_BYTES:
            yield _damaged(copy, f"its label is larger than {MAX_LABEL_BYTES // MIB} MiB")
        elif copy.origin.is_fork and spent[copy.origin] > MAX_FORK_LABEL_BYTES:
            yield _damaged(copy, f"the fork's labels are larger than {MAX_FORK_LABEL_BYTES // MIB} MiB in all")
        else:
            spent[copy.origin] += label.size
            waiting.setdefault(label.id, []).append((copy, bundle))
    yield from _labelled(repository, waiting)


def _trees(repository: Repository, commits: set[str]) -> dict[str, Header]:
    """The tree of each commit, where both are what they should be."""
    small = _small(headers(repository, commits), "commit")
    lines = {commit: _TREE_LINE.match(data) for commit, data in contents(repository, small)}
    ids = {commit: line[1].decode() for commit, line in lines.items() if line}
    trees = _small(headers(repository, ids.values()), "tree")
    return {commit: trees[tree] for commit, tree in ids.items() if tree in trees}


def _small(found: Mapping[str, Header], kind: str) -> dict[str, Header]:
    return {name: each for name, each in found.items() if each.kind == kind and each.size <= _MAX_WRAPPER_BYTES}


def _labelled(
    repository: Repository, waiting: Mapping[str, list[tuple[Copy, Header]]]
) -> Iterator[Damaged | StoredBundle]:
    for blob, data in contents(repository, waiting):
        try:
            label = Label.model_validate_json(data)
        except (ValidationError, OverflowError):
            yield from (_damaged(copy, "its label is not valid") for copy, _ in waiting[blob])
            continue
        for copy, bundle in waiting[blob]:
            entry = StoredBundle(copy.id, copy.origin, copy.commit, label, bundle.id)
            if bundle.size > MAX_STORED_BYTES:
                entry = replace(entry, problem=f"it is larger than {MAX_STORED_BYTES // MIB} MiB")
            elif not bundle.id.startswith(copy.id):
                entry = replace(entry, problem="its bytes are not those that were stored under its id")
            yield entry


def _damaged(copy: Copy, problem: str) -> Damaged:
    return Damaged(copy.id, copy.origin, copy.commit, problem)
