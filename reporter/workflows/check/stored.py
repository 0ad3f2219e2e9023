"""Finds the stored evidence of the branch that is checked out."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from reporter.checks.change.joining import joined
from reporter.checks.rule import plural
from reporter.git import hints, history
from reporter.git.base import Base
from reporter.git.branch import logged_commits
from reporter.git.entries import Damaged, StoredBundle
from reporter.git.store import Store
from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from reporter.model.roles import needs_testing
from reporter.model.selection import SoughtChange, select
from reporter.model.snapshot import Target
from reporter.storage.files import write_files
from reporter.storage.located import BundleFile

_NAMED = 5


@dataclass(frozen=True)
class Candidate:
    """A stored bundle that was read."""

    entry: StoredBundle
    file: BundleFile
    bundle: Bundle
    change: BranchChange


@dataclass(frozen=True)
class StoredEvidence:
    counted: list[Candidate] = field(default_factory=list)
    """The first is the newest about the code as it is, or else the newest."""
    is_current: bool = False
    """The first is about the code as it is."""
    unsound: list[BundleFile] = field(default_factory=list)
    """They are labelled as about this code, and are damaged. One may be the run that failed."""
    withdrawn: int = 0
    """How many bundles of the branch were taken back."""
    unread_fork: bool = False
    """A fork holds something that may be about this code, and cannot be read."""


def sought_change(base: Base) -> SoughtChange:
    """Describe the branch that is checked out, as far as it takes to know its evidence."""
    repository = base.repository
    commits = logged_commits(repository, ["HEAD", f"^{base.merge_base}"])
    files = {path: blob for path, blob in base.changed.items() if needs_testing(path)}
    label = Label(
        stored_at=datetime.now(UTC),
        base=base.merge_base,
        authored=[commit.authored for commit in commits],
        code={path_digest(path): blob for path, blob in files.items()},
        others={path_digest(path): blob for path, blob in base.changed.items() if path not in files},
    )
    names = {name for _, name in history.branches_at(repository, "HEAD")}
    base_files = {path_digest(path): blob for path, blob in base.before.items()}
    return SoughtChange(label, names, {commit.id for commit in commits}, base_files)


@dataclass
class StoredSearch:
    """What it unpacks lasts as long as `stack`."""

    base: Base
    stack: ExitStack
    note: Callable[[str], None]
    _read: dict[str, Candidate | None] = field(default_factory=dict)
    _unsound: list[BundleFile] = field(default_factory=list)
    _has_unsound_fork: bool = False

    @cached_property
    def store(self) -> Store:
        """It holds just what `fetch --against` gets, so a clone that has more finds the same."""
        return Store(self.base.repository, hints.about(self._change))

    @cached_property
    def _change(self) -> SoughtChange:
        return sought_change(self.base)

    def run(self) -> StoredEvidence:
        change, store = self._change, self.store
        note_damage(store.damaged, self.note)
        found = self._selected(store.entries, change)
        # A fork speaks only where the main repository is silent, and cannot make that one's branches fresh or stale.
        is_ours = any(remote in store.remotes.main for remote, _ in history.branches_at(store.repository, "HEAD"))
        if not (self._unsound or (found and (is_ours or change.is_code_of(found[0].entry.label)))):
            forks = [entry for entry in store.from_forks if not is_ours or change.is_code_of(entry.label)]
            found = self._selected([*store.entries, *forks], change) if forks else found
        notices = (notice for notice in store.withdrawals if not (is_ours and notice.origin.is_fork))
        withdrawn = {notice.id for notice in notices if notice.label and change.was_subject_of(notice.label)}
        is_current = bool(found) and change.is_code_of(found[0].entry.label)
        has_stray = not is_current and any(ref.origin.is_fork for ref in store.damaged)
        unread_fork = not is_ours and (self._has_unsound_fork or has_stray)
        return StoredEvidence(found, is_current, self._unsound, len(withdrawn), unread_fork)

    def _selected(self, entries: list[StoredBundle], change: SoughtChange) -> list[Candidate]:
        """One that cannot be read must not stand in for others, so the choice is then made again without it."""
        while True:
            chosen = select((entry for entry in entries if self._read.get(entry.id, True)), change)
            if not (unread := [entry for entry in chosen if entry.id not in self._read]):
                return [candidate for entry in chosen if (candidate := self._read[entry.id])]
            for entry, file in zip(unread, self.stack.enter_context(self.store.unpacked(unread)), strict=True):
                self._read[entry.id] = self._candidate(entry, file, change)

    def _candidate(self, entry: StoredBundle, file: BundleFile, change: SoughtChange) -> Candidate | None:
        try:
            bundle = file.load()
            if not bundle.intact:
                raise ReporterError(f"The stored bundle {file.name} was edited after it was written.")
        except ReporterError as error:
            if change.is_code_of(entry.label) and not entry.origin.is_fork:
                self._unsound.append(file)
            else:
                self._has_unsound_fork |= change.is_code_of(entry.label)
                self.note(f"{error.problem} It came from {entry.origin.name}, and does not count.")
            return None
        assert bundle.evidence.records.change  # `load` refuses a stored bundle without one.
        own = Label.of(bundle.evidence.records.change, entry.label.stored_at)  # Anyone may have written the label.
        is_related = change.is_code_of(own) or change.grew_from(own)
        return Candidate(entry, file, bundle, bundle.evidence.records.change) if is_related else None


def as_one(files: Sequence[BundleFile], bundles: Sequence[Bundle], target: Target, stack: ExitStack) -> BundleFile:
    """Write several bundles as one that is about a target. It is named after those that are stored."""
    ends = (file.name.rpartition("-")[2] for file in files[1 : _NAMED + 1])
    name = "+".join([files[0].name, *ends]) if files else "this-change"
    folder = Path(stack.enter_context(TemporaryDirectory(prefix="reporter-")), name)
    write_files(folder, {BUNDLE_FILE: joined(bundles, target).data})
    return BundleFile(name, folder / BUNDLE_FILE, stored=True)


def note_damage(damaged: list[Damaged], note: Callable[[str], None]) -> None:
    for ref in damaged[:_NAMED]:
        cure = "" if ref.origin.is_fork else " `reporter withdraw` takes it back."
        note(f"The stored evidence `{ref.id[:60]}` from {ref.origin.name} is not read: {ref.problem}.{cure}")
    if more := damaged[_NAMED:]:
        note(f"Nor are {plural(len(more), 'more damaged ref')}.")
