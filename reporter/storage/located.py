"""A bundle, wherever it lies."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reporter.model.bundle import Bundle
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.storage.files import load_bundle

TAKE_IT_BACK = "Take it back with"


@dataclass(frozen=True)
class BundleFile:
    """A bundle in a folder, or one from git that is unpacked for a while. It can pass between processes."""

    name: str
    file: Path
    stored: bool = False
    problem: str | None = None
    """Why a stored bundle was not unpacked."""
    waivers: Mapping[str, str] = field(default_factory=dict)
    """The reason for each rule that the commits of its change waive."""
    place: str | None = None
    """The release that git shows it in, or that it is not merged."""
    title: str | None = None
    """It takes the place of the bundle's own, for the run of a whole release."""
    config: RepoConfig | None = None
    """The reporter.yaml nearest to it, where that is not the site's."""
    only_for: str | None = None
    """It is a second copy, with just the waivers of this release."""

    def load(self) -> Bundle:
        if not self.stored:
            return load_bundle(self.file)
        subject = f"The stored bundle {self.name}"
        cure = f"{TAKE_IT_BACK} `reporter withdraw {shlex.quote(self.name)}`, and report again."
        if self.problem:
            raise ReporterError(f"{subject} is not read: {self.problem}.", cure)
        try:
            bundle = Bundle.parse(self.file.read_bytes(), subject)
        except ReporterError as error:
            raise ReporterError(error.problem, error.cure if "upgrade" in error.cure.lower() else cure) from error
        if not bundle.evidence.records.change:
            raise ReporterError(f"{subject} is about no branch.", cure)
        return bundle
