"""`check --against`: which bundles a branch brings, and under which settings they are checked."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reporter.checks.repository.branch import BranchReview
from reporter.checks.repository.witness import Witness
from reporter.checks.rule import Finding
from reporter.model.branch import Branch
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, Bundle
from reporter.model.errors import ReporterError
from reporter.render.results import Result
from reporter.storage.files import load_bundle, missing_path
from reporter.storage.git.base import Base
from reporter.workflows.check.bundle_check import Job, Terms
from reporter.workflows.check.settings import Setting, Settings, configs_of


def plan_branch(
    paths: Sequence[Path], terms: Terms, config: Path | None, against: str
) -> tuple[list[Job], list[Result]]:
    """The bundles that the branch added or changed, with what it shows about each; and what belongs to no bundle."""
    base = Base.find(paths[0], against)
    settings = Settings(config, base)
    found = list({file.resolve(): file for path in paths for file in _bundles_at(path, base)}.values())
    files = [file for file in found if _is_touched(file, base)]
    # The paths given count beside a bundle's own folder, since its author chooses that folder.
    given = [settings.at(path) for path in paths]
    own = {file: settings.at(file.parent) for file in files}

    witnesses = _new_witnesses(files, base)
    branch = _branch(base, [*given, *own.values()], witnesses.values())
    review = BranchReview(branch, _bundle_folders(found, base), list(witnesses.values()))
    observed = {file: tuple(review.of_bundle(index)) for index, file in enumerate(witnesses)}
    jobs = [Job(file, terms, configs_of([*given, own[file]]), observed.get(file, ())) for file in files]

    findings = [each for each in review.of_no_bundle() if isinstance(each, Finding)]
    file = next((each.file for each in given if each), paths[0])
    return jobs, [Result(name="This branch", file=file, findings=findings, fails=True)] if findings else []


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
