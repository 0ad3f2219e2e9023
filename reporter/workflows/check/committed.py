"""The bundles that a branch commits in folders, and what the branch shows about each."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reporter.checks.repository.branch import BranchReview
from reporter.checks.repository.witness import Witness
from reporter.checks.rule import Observation
from reporter.git.base import Base
from reporter.model.branch import Branch
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, Bundle
from reporter.model.errors import ReporterError
from reporter.model.weakening import Weakening
from reporter.storage.files import load_bundle, missing_path
from reporter.workflows.check.settings import Setting, Settings

EVIDENCE_FOLDER = "evidence"


@dataclass(frozen=True)
class Committed:
    settings: dict[Path, Setting | None]
    """Each bundle that the branch added or changed, with the reporter.yaml that is nearest to it."""
    witnesses: dict[Path, Witness]
    """Those that are new."""
    branch: Branch
    review: BranchReview

    @classmethod
    def find(cls, paths: Sequence[Path], base: Base, settings: Settings, given: list[Setting | None]) -> Self:
        found = list({file.resolve(): file for path in paths for file in _bundles_at(path, base)}.values())
        own = {file: settings.at(file.parent) for file in found if _is_touched(file, base)}
        witnesses = _new_witnesses(list(own), base)
        branch = _branch(base, [*given, *own.values()], witnesses.values())
        return cls(own, witnesses, branch, BranchReview(branch, _bundle_folders(found, base), list(witnesses.values())))

    @property
    def is_tied(self) -> bool:
        return any(each.state for each in self.witnesses.values())

    @property
    def required(self) -> list[str]:
        return [path for path in self.review.diff if path in self.branch.required]

    @property
    def weakenings(self) -> list[Weakening]:
        return [each for witness in self.witnesses.values() for each in witness.weakenings]

    def observed(self, file: Path) -> Iterable[Observation]:
        return self.review.of_bundle(list(self.witnesses).index(file)) if file in self.witnesses else ()


def default_folders(root: Path) -> list[Path]:
    """Where bundles are committed, when no path is given: from here, and from the repository's root."""
    folders = {each.resolve(): each for each in (root / EVIDENCE_FOLDER, Path(EVIDENCE_FOLDER))}
    return [each for each in folders.values() if each.is_dir()]


def _bundles_at(path: Path, base: Base) -> list[Path]:
    """A branch may have no evidence at all, but a misspelt path must not hide the evidence that it has."""
    if path.exists():
        return sorted(path.rglob(BUNDLE_FILE)) if path.is_dir() else [path]
    if any(posixpath.basename(name) == BUNDLE_FILE and blob for name, blob in base.changed.items()):
        raise missing_path(path)
    return []


def _is_touched(file: Path, base: Base) -> bool:
    name_of = base.repository.name_of
    return not base.holds(name_of(file)) or name_of(file.with_name(REPORT_FILE)) in base.changed


def _new_witnesses(files: list[Path], base: Base) -> dict[Path, Witness]:
    """Evidence that the base already had is about earlier work, however it was amended or moved since."""
    inherited = {each.identity for each in _old_witnesses(base)}
    witnesses = {}
    for file in (each for each in files if not base.holds(base.repository.name_of(each))):
        with suppress(ReporterError, OSError):  # Its own check reports it as unreadable.
            witness = Witness.of(file.absolute().parent.name, load_bundle(file))
            if witness.identity not in inherited:
                witnesses[file] = witness
    return witnesses


def _old_witnesses(base: Base) -> Iterator[Witness]:
    for data in base.replaced_bundles():
        with suppress(ReporterError):
            yield Witness.of("", Bundle.parse(data))


def _branch(base: Base, settings: list[Setting | None], witnesses: Iterable[Witness]) -> Branch:
    distinct = {each.file: each for each in settings if each}.values()
    required = frozenset(name for each in distinct for name in each.requiring(base.repository.root, base.changed))
    states = [each.state for each in witnesses if each.state]
    trees = base.trees(commit for each in states for commit in (each.base, each.commit) if commit)
    return Branch(base.before, base.changed, required, trees)


def _bundle_folders(found: list[Path], base: Base) -> set[str]:
    names = [*base.before, *base.changed, *(base.repository.name_of(file) or "" for file in found)]
    return {posixpath.dirname(name) or "." for name in names if posixpath.basename(name) == BUNDLE_FILE}
