"""Finds the stored evidence of the branch that is checked out."""

from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from reporter.checks.repository.joining import Part, adds_to, joined
from reporter.checks.rule import plural
from reporter.git import history
from reporter.git.base import Base
from reporter.git.choice import Finder, Lineage
from reporter.git.entries import Damaged, StoredBundle
from reporter.git.store import Store
from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.errors import ReporterError
from reporter.storage.files import write_files
from reporter.storage.located import BundleFile

_MOST_READ = 32
_NAMED = 5


@dataclass(frozen=True)
class Candidate:
    """A stored bundle that was read."""

    entry: StoredBundle
    file: BundleFile
    bundle: Bundle
    change: BranchChange
    moved: list[str]
    """The files that changed since it was made."""


@dataclass(frozen=True)
class StoredEvidence:
    counted: list[Candidate] = field(default_factory=list)
    """Each has a session or capture that those before it lack."""
    present: Candidate | None = None
    """The newest about the code as it is, or else the newest."""
    file: BundleFile | None = None
    """The counted bundles as one."""
    unsound: list[BundleFile] = field(default_factory=list)
    """They are labelled as about this code, and are damaged. One may be the run that failed."""


@dataclass
class StoredSearch:
    """What it unpacks lasts as long as `stack`."""

    store: Store
    base: Base
    stack: ExitStack
    note: Callable[[str], None]
    required: Collection[str] = ()
    _unsound: list[BundleFile] = field(default_factory=list)

    def run(self) -> StoredEvidence:
        note_damage(self.store.damaged, self.note)
        repository, base = self.store.repository, self.base
        branches = history.branches_at(repository, "HEAD")
        commits = set(history.commits(repository, base.merge_base, "HEAD"))
        lineage = Lineage(base.changed, base.merge_base, commits, {name for _, name in branches})
        found = self._among(self.store.entries, lineage)
        # A fork speaks only where the main repository is silent, and cannot make that one's branches fresh or stale.
        is_ours = any(remote in self.store.remotes.main for remote, _ in branches)
        if all(each.moved for each in found) and not self._unsound and not (found and is_ours):
            found += [each for each in self._among(self.store.from_forks, lineage) if not (is_ours and each.moved)]
        if not found:
            return StoredEvidence(unsound=self._unsound)
        present = max(found, key=lambda each: (not each.moved, each.entry.label.stored_at))
        counted: list[Candidate] = []
        for each in found:
            # A later bundle of other code, on no commit of the branch, is of work that was dropped.
            label = each.entry.label
            is_dropped = each.moved and label.commit not in commits and label.stored_at > present.entry.label.stored_at
            if each is present or (not is_dropped and adds_to(each.change, (other.change for other in counted))):
                counted.append(each)
        return StoredEvidence(counted, present, self._as_one(present, counted), self._unsound)

    def _among(self, entries: list[StoredBundle], lineage: Lineage) -> list[Candidate]:
        """Those about the code as it is come first, and of each kind the newest."""
        covering = {each.id: each for each in Finder(entries).covering(self.base.changed)[-_MOST_READ:]}
        related = {each.id: each for each in lineage.among(entries)[-_MOST_READ:]}
        wanted, found = list((covering | related).values()), []
        for entry, file in zip(wanted, self.stack.enter_context(self.store.unpacked(wanted)), strict=True):
            try:
                candidate = self._read(entry, file)
            except ReporterError as error:
                if entry.id in covering and not entry.origin.is_fork:
                    self._unsound.append(file)
                else:
                    self.note(f"{error.problem} It came from {entry.origin.name}, and does not count.")
                continue
            if not candidate.moved or lineage.holds(entry.label):
                found.append(candidate)
        return sorted(found, key=lambda each: (not each.moved, each.entry.label.stored_at), reverse=True)

    def _read(self, entry: StoredBundle, file: BundleFile) -> Candidate:
        bundle, base = file.load(), self.base
        if not bundle.intact:
            raise ReporterError(f"The stored bundle {file.name} was edited after it was written.")
        change = bundle.evidence.records.change
        assert change  # `load` refuses a stored bundle without one.
        recorded = {each.path_digest: each.blob for each in change.files}
        # Documentation counts where the settings ask for evidence of it.
        required = (each for each in self.required if recorded.get(path_digest(each), "") != base.changed[each])
        return Candidate(entry, file, bundle, change, sorted({*change.moved(base.changed, base.now), *required}))

    def _as_one(self, present: Candidate, counted: list[Candidate]) -> BundleFile:
        if len(counted) == 1:
            return present.file
        name = "+".join([present.file.name, *[each.entry.id[:8] for each in counted if each is not present][:_NAMED]])
        parts = (Part(each.bundle, () if each is present else each.moved) for each in counted)
        return joined_file(name, present.bundle, parts, self.stack)


def joined_file(name: str, present: Bundle, parts: Iterable[Part], stack: ExitStack) -> BundleFile:
    folder = Path(stack.enter_context(TemporaryDirectory(prefix="reporter-")), name)
    write_files(folder, {BUNDLE_FILE: joined(present, parts).data})
    return BundleFile(name, folder / BUNDLE_FILE, stored=True)


def _damage_of(ref: Damaged) -> str:
    return f"The stored evidence `{ref.id[:60]}` from {ref.origin.name} is not read: {ref.problem}."


def note_damage(damaged: list[Damaged], note: Callable[[str], None]) -> None:
    for each in damaged[:_NAMED]:
        note(_damage_of(each) + ("" if each.origin.is_fork else " `reporter withdraw` takes it back."))
    if more := damaged[_NAMED:]:
        note(f"Nor are {plural(len(more), 'more damaged ref')}.")
