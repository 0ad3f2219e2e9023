"""The bundles that a branch commits in folders."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reporter.checks.change.witness import Witness
from reporter.git.base import Base
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, Bundle
from reporter.model.change import BranchChange
from reporter.model.code import CodeState
from reporter.model.errors import ReporterError
from reporter.storage.files import load_bundle, missing_path
from reporter.workflows.check.settings import ConfigFile, ConfigFiles

EVIDENCE_FOLDER = "evidence"


@dataclass(frozen=True)
class Committed:
    settings: dict[Path, ConfigFile | None]
    """Each bundle that the branch added or changed, with the reporter.yaml that is nearest to it."""
    witnesses: dict[Path, Witness]
    """Those that are new."""
    folders: set[str]
    """The folder of every bundle on the branch."""

    @classmethod
    def find(cls, paths: Sequence[Path], base: Base, settings: ConfigFiles) -> Self:
        found = list({file.resolve(): file for path in paths for file in _bundles_at(path, base)}.values())
        own = {file: settings.at(file.parent) for file in found if _is_touched(file, base)}
        return cls(own, _new_witnesses(list(own), base), _bundle_folders(found, base))

    @property
    def states(self) -> list[BranchChange | CodeState]:
        return [witness.state for witness in self.witnesses.values() if witness.state]


def default_folders(root: Path) -> list[Path]:
    """List the usual folders of committed bundles, from here and from the repository's root."""
    folders = {folder.resolve(): folder for folder in (root / EVIDENCE_FOLDER, Path(EVIDENCE_FOLDER))}
    return [folder for folder in folders.values() if folder.is_dir()]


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
    inherited = {witness.identity for witness in _old_witnesses(base)}
    witnesses = {}
    for file in (file for file in files if not base.holds(base.repository.name_of(file))):
        with suppress(ReporterError, OSError):  # Its own check reports it as unreadable.
            witness = Witness.of(base.repository.name_of(file.parent) or file.parent.as_posix(), load_bundle(file))
            if witness.identity not in inherited:
                witnesses[file] = witness
    return witnesses


def _old_witnesses(base: Base) -> Iterator[Witness]:
    for data in base.replaced_bundles():
        with suppress(ReporterError):
            yield Witness.of("", Bundle.parse(data))


def _bundle_folders(found: list[Path], base: Base) -> set[str]:
    names = [*base.before, *base.changed, *(base.repository.name_of(file) or "" for file in found)]
    return {posixpath.dirname(name) or "." for name in names if posixpath.basename(name) == BUNDLE_FILE}
