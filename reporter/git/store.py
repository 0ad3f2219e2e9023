"""Keeps the bundles that a clone holds under its evidence refs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from reporter.git import refs
from reporter.git.contents import contents_of
from reporter.git.entries import Copy, Damaged, StoredBundle, Withdrawn, read_copies
from reporter.git.program import NoRepositoryError, Repository
from reporter.model.bundle import BUNDLE_FILE
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.label import Label
from reporter.model.limits import MAX_LABEL_BYTES, MAX_STORED_BYTES, MIB
from reporter.storage.located import BundleFile

_SHORTEST_ID = 6


class Store:
    """It reads the refs once, when first asked. After a change, make another."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            return cls(Repository.at(path))
        except NoRepositoryError as error:
            cure = f"Run this inside one, or name a folder of bundles. ({error.problem.rstrip('.')})"
            raise ReporterError("Stored evidence lies in a git repository, and here is none.", cure) from error

    @cached_property
    def remotes(self) -> refs.Remotes:
        return refs.Remotes.of(self.repository)

    @cached_property
    def copies(self) -> list[Withdrawn | Damaged | StoredBundle]:
        """List every evidence ref. One bundle may have several."""
        return self._read(refs.ROOT)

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
        known = [*self.entries, *self.from_forks, *self.copies]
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
        name = blob[: refs.ID_LENGTH]
        known = [copy for copy in self._read(f"{refs.ROOT}**/{name}") if not copy.origin.is_fork]
        if any(isinstance(copy, Withdrawn) for copy in known):
            cure = "Change what it holds, with `prompts` or `redact` in reporter.yaml, and report again."
            raise ReporterError("This very bundle was withdrawn, so it is not stored again.", cure)
        if same := next((copy for copy in known if isinstance(copy, StoredBundle) and not copy.problem), None):
            entry = StoredBundle(name, refs.OWN, same.commit, same.label, blob)
        else:
            files = {BUNDLE_FILE: blob, refs.LABEL_FILE: self.repository.write_object("blob", written)}
            entry = StoredBundle(name, refs.OWN, refs.commit_of(self.repository, files), label, blob)
        refs.update(self.repository, {entry.ref: entry.commit})
        return entry

    def withdraw(self, ids: Iterable[str]) -> str:
        """Take bundles back in this clone, and return the empty commit that stands in their place."""
        empty = refs.commit_of(self.repository, {})
        refs.update(self.repository, {refs.SHARED + bundle_id: empty for bundle_id in ids})
        return empty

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
        """A fork can withdraw only its own copy."""
        gone = {copy.id for copy in self.copies if isinstance(copy, Withdrawn) and not copy.origin.is_fork}
        return [copy for copy in self.copies if copy.id not in gone]

    def _read(self, pattern: str) -> list[Withdrawn | Damaged | StoredBundle]:
        found = ((self.remotes.split(ref), target) for ref, target in refs.listed(self.repository, pattern).items())
        copies = [Copy(place[1], place[0], target) for place, target in found if place]
        with contents_of(self.repository) as contents:
            return list(read_copies(contents, copies))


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
