"""Keeps the bundles that a clone holds under its evidence refs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from reporter.git import hints, refs
from reporter.git.contents import contents_of
from reporter.git.entries import Copy, Damaged, StoredBundle, Withdrawn, read_copies
from reporter.git.program import NoRepositoryError, Repository
from reporter.git.run_notes.worktree import worktree_at
from reporter.model.bundle import BUNDLE_FILE
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.label import Label, veil
from reporter.model.limits import MAX_LABEL_BYTES, MAX_STORED_BYTES, MIB
from reporter.storage.located import BundleFile

_SHORTEST_ID = 6


class Store:
    """It reads the refs that are wanted once, when first asked. After a change, make another."""

    def __init__(self, repository: Repository, wanted: hints.Wanted = hints.everything) -> None:
        self.repository, self._wanted = repository, wanted

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            return cls(Repository.at(path))
        except NoRepositoryError as error:
            raise ReporterError(error.problem, f"{error.cure} Or name a folder of bundles.") from error

    @cached_property
    def remotes(self) -> refs.Remotes:
        return refs.Remotes.of(self.repository)

    @cached_property
    def copies(self) -> list[Withdrawn | Damaged | StoredBundle]:
        """List every evidence ref. One bundle may have several."""
        copies = []
        for ref, target in refs.listed(self.repository, refs.ROOT).items():
            if place := self.remotes.split(ref):
                bundle_id, hint = refs.parts(place[1])
                copies += [Copy(bundle_id, place[0], target, hint=hint)] if self._wanted(hint) else []
        with contents_of(self.repository) as contents:
            return list(read_copies(contents, copies))

    @cached_property
    def withdrawals(self) -> list[Withdrawn]:
        return [copy for copy in self.copies if isinstance(copy, Withdrawn)]

    @cached_property
    def entries(self) -> list[StoredBundle]:
        """List each bundle of this clone and of its main remotes, once, and oldest first. None is read."""
        return _distinct(copy for copy in self._standing if not copy.origin.is_fork)

    @cached_property
    def from_forks(self) -> list[StoredBundle]:
        """List the bundles that only forks have."""
        taken = {copy.id for copy in self.copies if not copy.origin.is_fork}
        return _distinct(copy for copy in self._standing if copy.id not in taken)

    @property
    def damaged(self) -> list[Damaged]:
        return [copy for copy in self._standing if isinstance(copy, Damaged)]

    def named(self, name: str) -> Copy:
        """Find the bundle, sound or not, with this name, or whose id begins so."""
        start = name.rpartition("-")[2].lower()
        is_id = len(start) >= _SHORTEST_ID
        known = [*self.entries, *self.from_forks, *self.withdrawals, *self.copies]
        found = [copy for copy in known if copy.id == name or (is_id and copy.id.startswith(start))]
        found = [copy for copy in found if not copy.origin.is_fork] or found
        if not found:
            cure = did_you_mean(name, (entry.name for entry in self.entries)) or "`reporter check` lists them."
            raise ReporterError(f"No stored bundle is called `{name}`.", cure)
        if len(ids := {copy.id for copy in found}) > 1:
            raise ReporterError(f"`{name}` fits several stored bundles.", f"Give one of {', '.join(sorted(ids)[:5])}.")
        return found[0]

    def keep(self, data: bytes, label: Label) -> StoredBundle:
        """Store a bundle's bytes as this clone's own. Twice is the same as once."""
        written = label.model_dump_json(exclude_defaults=True).encode()
        if len(data) > MAX_STORED_BYTES or len(written) > MAX_LABEL_BYTES:
            problem = f"The bundle is too large to store in git: the limit is {MAX_STORED_BYTES // MIB} MiB."
            raise ReporterError(problem, "Split the branch, or write the bundle to a folder with -o.")
        blob = self.repository.write_object("blob", data)
        name, hint = blob[: refs.ID_LENGTH], hints.hint_of(label)
        alike = Store(self.repository, lambda other: other in (hint, hints.NOTICE))
        entry = StoredBundle(name, refs.OWN, "", label, blob, hint=hint)
        if alike.is_withdrawn(entry):
            cure = "Run the tests in a new session, or with `reporter capture`, and report on that."
            raise ReporterError("This bundle, or a session in it, was withdrawn, so it is not stored.", cure)
        if same := next((copy for copy in alike.entries if copy.id == name and not copy.problem), None):
            entry = replace(same, origin=refs.OWN)
        else:
            files = {BUNDLE_FILE: blob, refs.LABEL_FILE: self.repository.write_object("blob", written)}
            entry = replace(entry, commit=refs.commit_of(self.repository, files))
        refs.update(self.repository, {entry.ref: entry.commit})
        return entry

    def is_withdrawn(self, copy: Copy, at: refs.Origin = refs.OWN) -> bool:
        """Say whether a bundle, or a witness in it, was taken back. A fork's word holds only for that fork."""
        marks = {copy.id, *(map(veil, copy.label.witnesses) if isinstance(copy, StoredBundle) else ())}
        return any(not marks.isdisjoint(self._taken_back[origin]) for origin in (refs.OWN, copy.origin, at))

    def withholds(self, witness: str) -> bool:
        """Say whether a session or a capture was withdrawn."""
        return veil(witness) in self._taken_back[refs.OWN]

    def withdraw(self, chosen: Iterable[Copy] = ()) -> list[Copy]:
        """Take back these bundles in this clone, and all that hold a withdrawn witness. Return those that are new.

        Only the chosen bundles' witnesses are withdrawn, so the other sessions of such a copy can be shared again.
        """
        chosen = list(chosen)
        named = (key for copy in chosen if isinstance(copy, StoredBundle) for key in copy.label.witnesses)
        self._taken_back[refs.OWN].update((copy.id for copy in chosen), map(veil, named))
        done = {copy.id for copy in self.withdrawals if copy.origin == refs.OWN}
        left = [copy for copy in self.copies if not isinstance(copy, Withdrawn) and copy.id not in done]
        gone = [copy for copy in left if self.is_withdrawn(replace(copy, origin=refs.OWN))]
        gone.sort(key=lambda copy: isinstance(copy, StoredBundle))
        if not gone:
            return []
        targets = dict.fromkeys((refs.SHARED + copy.tail for copy in gone), refs.commit_of(self.repository, {}))
        distinct: dict[str, Copy] = {copy.id: copy for copy in gone}
        for copy in distinct.values():
            if isinstance(copy, StoredBundle):
                text = copy.label.veiled(self._taken_back[refs.OWN]).model_dump_json(exclude_defaults=True)
                files = {refs.LABEL_FILE: self.repository.write_object("blob", text.encode())}
                targets[f"{refs.SHARED}{copy.id}-{hints.NOTICE}"] = refs.commit_of(self.repository, files)
        refs.update(self.repository, targets)
        return list(distinct.values())

    @contextmanager
    def unpacked(self, entries: Iterable[StoredBundle]) -> Iterator[list[BundleFile]]:
        """Unpack the bundles as files, in the same order, until the block ends."""
        wanted = list(entries)
        names = Counter(entry.name for entry in wanted)
        with TemporaryDirectory(prefix="reporter-") as folder:
            files = [
                BundleFile(entry.name, Path(folder, _own_folder(entry, names), BUNDLE_FILE), True, entry.problem)
                for entry in wanted
            ]
            with contents_of(self.repository) as contents:
                for entry, unpacked in zip(wanted, files, strict=True):
                    if not entry.problem:
                        unpacked.file.parent.mkdir(parents=True, exist_ok=True)
                        unpacked.file.write_bytes(contents.whole(entry.blob))
            yield files

    @cached_property
    def _standing(self) -> list[Withdrawn | Damaged | StoredBundle]:
        return [copy for copy in self.copies if not self.is_withdrawn(copy)]

    @cached_property
    def _taken_back(self) -> defaultdict[refs.Origin, set[str]]:
        """Give the ids and the veiled witnesses that each fork withdrew, and under `OWN` those of everyone else."""
        marks: defaultdict[refs.Origin, set[str]] = defaultdict(set)
        for copy in self.withdrawals:
            witnesses = copy.label.witnesses if copy.label else ()
            marks[copy.origin if copy.origin.is_fork else refs.OWN].update((copy.id, *witnesses))
        # The withdrawals of 0.2.0 left no notice, but this list.
        if worktree := worktree_at(self.repository.root):
            marks[refs.OWN].update(map(veil, (worktree.read("withheld") or "").splitlines()))
        return marks


def _own_folder(entry: StoredBundle, names: Counter[str]) -> Path:
    """A bundle goes by its folder's name. A second level would double the time to unpack it."""
    return Path(entry.name) if names[entry.name] == 1 else Path(entry.id, entry.name)


def _distinct(copies: Iterable[Copy]) -> list[StoredBundle]:
    """Of a bundle's copies, a sound one counts, and this clone's own before a fetched one."""
    entries = [copy for copy in copies if isinstance(copy, StoredBundle)]
    best = {
        entry.id: entry for entry in sorted(entries, key=lambda entry: (not entry.problem, entry.origin == refs.OWN))
    }
    return sorted(best.values(), key=lambda entry: (entry.label.stored_at, entry.id))
