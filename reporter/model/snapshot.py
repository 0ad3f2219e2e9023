"""Some code, known by its content: what a run saw, what a claim was about, and what is being judged.

Invariant: two pieces of code are compared by `Target.compare`, and by nothing else.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from pydantic import Field

from reporter.model.base import Record
from reporter.model.change import BranchChange
from reporter.model.code import ChangedFile, CodeState, DriftKind
from reporter.model.packages import Package
from reporter.model.roles import needs_testing
from reporter.model.session import Statement
from reporter.model.weakening import Excerpt

UNNAMED = ""
"""Stands for the path of a file that is known to differ, where nothing says which."""
BEHIND_NAMED = 3

_UNKNOWN = "unknown"


class CodeSeen(Record):
    """A snapshot as it is stored. `ref` and `step` are those of a command that ran checks, or of a closing message."""

    step: int
    base: str
    observed: bool = False
    """A hook or a capture noted the working tree. Otherwise it is inferred from edits, commits and file times."""
    folders: list[str] = Field(default_factory=list)
    """Where each of the command's runs took place, from the repository's root."""
    behind: list[str] = Field(default_factory=list)
    continues: bool = False
    """It has the files of the record before it, but for `files` and `restored`."""
    files: list[ChangedFile] = Field(default_factory=list)
    restored: list[str] = Field(default_factory=list)
    """The digests of the paths that are as on the base again."""


class Alike(Record):
    """Contents that a parse shows to differ only in comments and layout."""

    blobs: list[str]


class Revised(Record):
    """How a file changed after a run saw it. `before` and `after` are the ids of its two contents."""

    path_digest: str
    before: str | None = None
    after: str | None = None
    was_committed: bool = False
    """The branch's history has `before`, so the lines that were removed are no secret."""
    hunk: Excerpt | None = None
    contents: tuple[bytes, bytes] = Field(default=(b"", b""), exclude=True, repr=False)
    """What `hunk` is made from, if a report needs it. Raw, and never stored."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A base commit, and the files that differ from it, by the digests of their paths."""

    base: str
    files: Mapping[str, ChangedFile]
    behind: Sequence[str] = ()
    """If it lay on an older base, a few of the other files in which that differs."""

    @classmethod
    def of(cls, code: BranchChange | CodeState) -> Self:
        """Take the code of a change, without the names of untracked files: they may never be committed."""
        if isinstance(code, CodeState):
            return cls(code.base or code.commit, {file.path_digest: file for file in code.files})
        files = (
            ChangedFile(
                path_digest=file.path_digest,
                path=None if file.untracked else file.path,
                blob=file.blob,
                only_tests=file.only_tests,
            )
            for file in code.files
        )
        return cls(code.base, {file.path_digest: file for file in files})


def packed(snapshots: Iterable[tuple[CodeSeen, Snapshot]]) -> Iterator[CodeSeen]:
    """Store each snapshot as it differs from the one before, so that the whole grows with the edits alone."""
    last: Mapping[str, ChangedFile] = {}
    for record, snapshot in snapshots:
        files = [file for digest, file in sorted(snapshot.files.items()) if last.get(digest) != file]
        content = {"files": files, "restored": sorted(last.keys() - snapshot.files.keys()), "continues": bool(last)}
        yield record.model_copy(update=content | {"base": snapshot.base, "behind": list(snapshot.behind)})
        last = snapshot.files


def unpacked(records: Iterable[CodeSeen]) -> Iterator[tuple[CodeSeen, Snapshot]]:
    """Neighbours that saw the same code share one snapshot."""
    last = Snapshot("", {})
    for record in records:
        is_same_base = (record.base, record.behind) == (last.base, last.behind)
        if record.files or record.restored or not (record.continues and is_same_base):
            kept = {digest: file for digest, file in last.files.items() if digest not in record.restored}
            files = (kept if record.continues else {}) | {file.path_digest: file for file in record.files}
            last = Snapshot(record.base, files, record.behind)
        yield record, last


class BaseChange(NamedTuple):
    """A file that differs between two bases. None means absent."""

    path: str
    before: str | None
    after: str | None


class FileDifference(NamedTuple):
    path: str
    digest: str
    kind: DriftKind
    seen: ChangedFile | None = None
    """The file in the snapshot. None if it was as on the target's base."""


@dataclass(frozen=True)
class Target:
    """The code that is judged, with what it takes to compare other code with it."""

    code: BranchChange | CodeState
    packages: Sequence[Package] = ()
    alike: Sequence[Alike] = ()
    base_files: Mapping[str, str] = field(default_factory=dict)
    """The content of the base's files, by the digests of their paths, as far as it was looked up."""
    other_bases: Mapping[str, Mapping[str, BaseChange]] = field(default_factory=dict)
    """For each commit on which some evidence rests, how the base differs from it."""
    statements: Sequence[Statement] | None = None
    """What its description and its last commit say now, in place of what the evidence recorded of them."""
    revised: Sequence[Revised] = ()

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(Snapshot.of(self.code).base, {file.path_digest: file for file in self.code.files})

    def compare(self, seen: Snapshot, now: Snapshot | None = None) -> list[FileDifference]:
        """List the files in which a snapshot is not this code, or not another snapshot on this base."""
        now = now or self.snapshot
        moved = self.other_bases.get(seen.base, {})
        found = [self._difference(digest, seen, now, moved.get(digest)) for digest in {*seen.files, *now.files, *moved}]
        behind = list(seen.behind) if seen.behind != now.behind else []
        if seen.base != now.base and seen.base not in self.other_bases:
            behind.append(UNNAMED)
        return [*sorted(filter(None, found)), *(FileDifference(path, "", "base") for path in behind)]

    def rebased(self, seen: Snapshot) -> Snapshot:
        """Give the same code, told from this base."""
        files, behind = dict(Snapshot.of(self.code).files), []
        for difference in self.compare(seen):
            if difference.kind == "base":
                behind += [difference.path] if needs_testing(difference.path) else []
            elif difference.kind == "layout" and difference.digest not in files:
                continue
            elif difference.seen:
                files[difference.digest] = difference.seen
            else:
                del files[difference.digest]
        return Snapshot(self.snapshot.base, files, behind[:BEHIND_NAMED])

    def _difference(
        self, digest: str, seen: Snapshot, now: Snapshot, moved: BaseChange | None
    ) -> FileDifference | None:
        old, new = seen.files.get(digest), now.files.get(digest)
        path = (new and new.path) or (old and old.path) or (moved and moved.path)
        if not path and not (old and new):
            return None  # An untracked file that only one side has is no part of the work.
        if moved and not old:
            old = ChangedFile(path_digest=digest, path=path, blob=moved.before)
        on_base = moved.after if moved else self._on_base.get(digest, _UNKNOWN)
        before, after = old.blob if old else on_base, new.blob if new else on_base
        if before == after:
            return None
        kind: DriftKind = "base" if moved and not new else "unsure" if old and old.unsure else "code"
        if before in self._likeness and self._likeness[before] == self._likeness.get(after):
            kind = "layout"
        return FileDifference(path or UNNAMED, digest, kind, old)

    @cached_property
    def _on_base(self) -> dict[str, str]:
        return {file.path_digest: file.before for file in self.code.files if file.before} | dict(self.base_files)

    @cached_property
    def _likeness(self) -> dict[str | None, frozenset[str]]:
        groups: dict[str | None, frozenset[str]] = {}
        for alike in self.alike:
            group = frozenset(alike.blobs).union(*(groups.get(blob, ()) for blob in alike.blobs))
            groups |= dict.fromkeys(group, group)
        return groups
