"""Chooses among stored bundles by their labels alone. No git process runs here, and no bundle is read."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from reporter.git.entries import StoredBundle
from reporter.model.code import path_digest
from reporter.model.label import Label
from reporter.model.roles import needs_testing

File = tuple[str, str | None]
"""A path's digest, and the id of its content."""


class Finder:
    """Finds the bundles of a change by its content, in time that does not grow with the store."""

    def __init__(self, entries: Sequence[StoredBundle]) -> None:
        self._holding: dict[File, list[StoredBundle]] = {}
        for entry in entries:
            for file in entry.label.files.items():
                self._holding.setdefault(file, []).append(entry)

    def covering(self, changed: Mapping[str, str | None]) -> list[StoredBundle]:
        """The bundles that have each changed file of code as it is here, oldest first, but for repeats.

        One may also hold files that the change lacks: `BranchChange.moved` says whether it still stands.
        """
        code = [path for path in changed if needs_testing(path)]
        wanted = {(path_digest(path), changed[path]) for path in code or changed}
        rarest = min((self._holding.get(file, []) for file in wanted), key=len, default=[])
        return _unrepeated([each for each in rarest if wanted <= each.label.files.items()], same_content=True)


@dataclass(frozen=True)
class Lineage:
    """What ties a branch to the bundles of its earlier states."""

    changed: Mapping[str, str | None]
    base: str
    commits: Collection[str]
    names: Collection[str]
    """Empty on a detached head at which no branch ends."""

    def among(self, entries: Iterable[StoredBundle]) -> list[StoredBundle]:
        return latest([each for each in entries if self.holds(each.label)])

    @cached_property
    def _files(self) -> dict[str, str | None]:
        return {path_digest(path): blob for path, blob in self.changed.items()}

    def holds(self, label: Label) -> bool:
        files = self._files
        if label.commit in self.commits:
            return True
        # A name alone will not do: people use one again.
        shares_content = any(blob and files.get(path) == blob for path, blob in label.code.items())
        if label.branch in self.names:
            return shares_content or (label.base == self.base and not files.keys().isdisjoint(label.files))
        return shares_content and not self.names


def latest(entries: Sequence[StoredBundle]) -> list[StoredBundle]:
    """Without those that a later report on the same work replaced. Both lists are oldest first."""
    return _unrepeated(entries, same_content=False)


def _unrepeated(entries: Sequence[StoredBundle], *, same_content: bool) -> list[StoredBundle]:
    """A later bundle replaces one only if it has all its sessions, so nobody's report hides another's."""
    later: dict[Hashable, set[frozenset[str]]] = {}
    kept = []
    for entry in reversed(entries):
        label, witnesses = entry.label, frozenset(entry.label.witnesses)
        marks: list[Hashable] = [frozenset((label.code or label.others).items()) or label.commit]
        if not same_content:
            marks += [(label.branch, label.base), *((label.branch, *file) for file in label.code.items())]
        if not any(witnesses <= other for mark in marks for other in later.get(mark, ())):
            kept.append(entry)
        for mark in () if entry.problem else marks:
            later.setdefault(mark, set()).add(witnesses)
    return kept[::-1]
