"""Reads what the evidence refs name.

Invariants: the number of git processes does not grow with the refs. Anyone may have written an object, so its kind and
size are known before it is read.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from pydantic import ValidationError

from reporter.git.contents import Contents, Header
from reporter.git.hints import NOTICE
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
    """This is an evidence ref."""

    id: str
    origin: Origin
    commit: str
    hint: str = field(default="", kw_only=True)

    @property
    def tail(self) -> str:
        """This is the part of the ref's name that is the same in every repository."""
        return f"{self.id}-{self.hint}" if self.hint else self.id

    @property
    def ref(self) -> str:
        return self.origin.prefix + self.tail


@dataclass(frozen=True)
class Withdrawn(Copy):
    """This is what is left of a bundle that was taken back: its emptied ref, or the notice beside that."""

    label: Label | None = None
    """A notice has one, which is veiled."""


@dataclass(frozen=True)
class Damaged(Copy):
    """This is a ref of which not even the label can be read."""

    problem: str


@dataclass(frozen=True)
class StoredBundle(Copy):
    """This is a ref whose label could be read."""

    label: Label
    blob: str
    problem: str | None = None
    """Why its bytes will not be read."""

    @property
    def name(self) -> str:
        """This is what people call it. It is safe as a folder's name."""
        branch = _UNSAFE.sub("-", self.label.branch or "")[:60].strip(".-")
        return f"{branch or 'stored'}-{self.id[:8]}"


def read_copies(contents: Contents, copies: list[Copy]) -> Iterator[Withdrawn | Damaged | StoredBundle]:
    spent: Counter[Origin] = Counter()
    read_label = cache(partial(_label, contents))
    for copy in copies:
        tree = _tree(contents, copy.commit)
        label, bundle = (tree and _file(contents, tree, name) for name in (LABEL_FILE, BUNDLE_FILE))
        if tree and not tree.size:
            yield Withdrawn(copy.id, copy.origin, copy.commit, hint=copy.hint)
        elif not _ID.fullmatch(copy.id):
            yield _damaged(copy, "its name is no bundle's id")
        elif not label or not (bundle or copy.hint == NOTICE):
            yield _damaged(copy, f"it is no small commit of a {BUNDLE_FILE} and a {LABEL_FILE}")
        elif label.size > MAX_LABEL_BYTES:
            yield _damaged(copy, f"its label is larger than {MAX_LABEL_BYTES // MIB} MiB")
        elif copy.origin.is_fork and spent[copy.origin] > MAX_FORK_LABEL_BYTES:
            yield _damaged(copy, f"the fork's labels are larger than {MAX_FORK_LABEL_BYTES // MIB} MiB in all")
        else:
            spent[copy.origin] += label.size
            valid = read_label(label.id)
            yield _stored(copy, valid, bundle) if valid else _damaged(copy, "its label is not valid")


def _tree(contents: Contents, commit: str) -> Header | None:
    """Find a commit's tree, where both are what they should be."""
    line = _small(contents, commit, "commit") and _TREE_LINE.match(contents.whole(commit))
    return _small(contents, line[1].decode(), "tree") if line else None


def _small(contents: Contents, name: str, kind: str) -> Header | None:
    found = contents.header(name)
    return found if found and found.kind == kind and found.size <= _MAX_WRAPPER_BYTES else None


def _file(contents: Contents, tree: Header, name: str) -> Header | None:
    found = contents.header(f"{tree.id}:{name}")
    return found if found and found.kind == "blob" else None


def _label(contents: Contents, blob: str) -> Label | None:
    try:
        return Label.model_validate_json(contents.whole(blob))
    except (ValidationError, OverflowError):
        return None


def _stored(copy: Copy, label: Label, bundle: Header | None) -> StoredBundle | Withdrawn:
    if not bundle:
        return Withdrawn(copy.id, copy.origin, copy.commit, label, hint=copy.hint)
    problem = None
    if bundle.size > MAX_STORED_BYTES:
        problem = f"it is larger than {MAX_STORED_BYTES // MIB} MiB"
    elif not bundle.id.startswith(copy.id):
        problem = "its bytes are not those that were stored under its id"
    return StoredBundle(copy.id, copy.origin, copy.commit, label, bundle.id, problem, hint=copy.hint)


def _damaged(copy: Copy, problem: str) -> Damaged:
    return Damaged(copy.id, copy.origin, copy.commit, problem, hint=copy.hint)
