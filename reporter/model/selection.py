"""Which evidence is about a change. Only labels are asked: no bundle is read, and no git process runs."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from reporter.model.label import Label, veil


class Labelled(Protocol):
    @property
    def label(self) -> Label: ...


Entry = TypeVar("Entry", bound=Labelled)


@dataclass(frozen=True)
class SoughtChange:
    """A change, as far as it takes to know its evidence."""

    label: Label
    names: Collection[str]
    """The branches that end at it."""
    commits: Collection[str] = ()
    base_files: Mapping[str, str] = field(default_factory=dict)
    """Evidence that was measured from an older base also lists what has since become part of this one."""

    def is_code_of(self, other: Label) -> bool:
        """Whether that evidence was collected for this very code."""
        files, wanted = self.label.files, self.label.code or self.label.others
        rest = ((digest, blob) for digest, blob in other.code.items() if digest not in files)
        has_it_all = bool(wanted) and wanted.items() <= other.files.items()
        return has_it_all and all(self.base_files.get(digest) == blob for digest, blob in rest)

    def grew_from(self, other: Label) -> bool:
        """Whether that evidence is of an earlier state. A name alone does not show it: people use one again."""
        if other.commit in self.commits:
            return True
        files, has_landed = self.label.files, bool(other.code) and other.code.items() <= self.base_files.items()
        if has_landed or (self.names and other.branch not in self.names) or files.keys().isdisjoint(other.files):
            return False
        shares_content = any(blob and files.get(digest) == blob for digest, blob in other.code.items())
        was_rebased = not set(self.label.authored).isdisjoint(other.authored)
        return shares_content or was_rebased or (bool(self.names) and other.base == self.label.base)

    def was_subject_of(self, veiled: Label) -> bool:
        """Say whether withdrawn evidence was of this code, or of an earlier state."""
        return self.is_code_of(veiled) or replace(self, names=set(map(veil, self.names))).grew_from(veiled)


def select(entries: Iterable[Entry], change: SoughtChange) -> list[Entry]:
    """Choose what is judged together: the newest evidence of this very code, and all that adds a witness to it."""
    related = [(change.is_code_of(entry.label), entry) for entry in entries]
    related = [(is_current, entry) for is_current, entry in related if is_current or change.grew_from(entry.label)]
    related.sort(key=lambda pair: (pair[0], pair[1].label.stored_at), reverse=True)
    newest = related[0][1].label.stored_at if related else None
    # Later evidence of other code, on no commit of the change, is of work that was dropped.
    return without_repeats(
        entry
        for is_current, entry in related
        if is_current or entry.label.commit in change.commits or (newest and entry.label.stored_at <= newest)
    )


def without_repeats(entries: Iterable[Entry]) -> list[Entry]:
    """Keep the first, and each that has a session or a capture which those before it lack."""
    kept: list[Entry] = []
    witnesses: set[str] = set()
    for entry in entries:
        if not kept or not witnesses.issuperset(entry.label.witnesses):
            kept.append(entry)
            witnesses.update(entry.label.witnesses)
    return kept


def latest(entries: Sequence[Entry]) -> list[Entry]:
    """Leave out what a later report on the same work replaced. Both lists are oldest first.

    A later bundle replaces one only if it has all its sessions, so nobody's report hides another's. A push of the
    trunk is measured against another ref, so its report leaves that of the merged branch in place.
    """
    later: dict[Hashable, set[frozenset[str]]] = {}
    kept = []
    for entry in reversed(entries):
        label, witnesses = entry.label, frozenset(entry.label.witnesses)
        marks: list[Hashable] = [(label.against, frozenset((label.code or label.others).items()) or label.commit)]
        marks += [(label.branch, label.base), *((label.branch, *file) for file in label.code.items())]
        if not any(witnesses <= other for mark in marks for other in later.get(mark, ())):
            kept.append(entry)
        for mark in marks:
            later.setdefault(mark, set()).add(witnesses)
    return kept[::-1]


def retells(later: Label, earlier: Label) -> bool:
    """Tell whether a report has all the sessions and the work of another branch's, as that of a pushed merge does."""
    has_files = (earlier.code or earlier.others).items() <= later.files.items()
    has_commits = bool(earlier.authored) and set(earlier.authored) <= set(later.authored)
    has_sessions = bool(earlier.witnesses) and set(earlier.witnesses) <= set(later.witnesses)
    return later.branch != earlier.branch and has_sessions and (has_files or has_commits)
