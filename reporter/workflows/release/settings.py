"""The reporter.yaml by which releases are judged, the same for `check`, `render` and `site`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reporter.git.base import Base
from reporter.git.program import Repository
from reporter.model.config import CONFIG_FILE, Release
from reporter.model.errors import ReporterError
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.settings import ConfigFile, ConfigFiles
from reporter.workflows.release.clone import trunk_tip
from reporter.workflows.release.signoff_dates import dated


def release_settings(
    repository: Repository | None, folder: Path | None, chosen: Path | None, note: Callable[[str], None]
) -> tuple[ConfigFiles, ConfigFile | None]:
    """With no folder, the releases that the usual folder of evidence lists count too. Sign-offs get their dates."""
    base = _trunk_beyond_a_tag(repository) if repository and not chosen else None
    files = ConfigFiles(chosen, base)
    places = [folder] if folder else [Path(), *(default_folders(repository.root) if repository else ())]
    found = list({setting.file: setting for setting in map(files.at, places) if setting}.values())
    if not found:
        return files, None
    if base:
        note(f"A tag is checked out, so the default branch's {CONFIG_FILE} applies: it has the later decisions.")
    releases: dict[str, Release] = {}
    for setting in found:
        for release in dated(setting, repository, base.tip if base else "HEAD"):
            if releases.setdefault(release.name, release) is not release:
                problem = f"{found[0].file} and {setting.file} both list the release {release.name}."
                raise ReporterError(problem, "Keep its terms in one of them.")
    return files, replace(found[0], config=found[0].config.model_copy(update={"releases": list(releases.values())}))


def _trunk_beyond_a_tag(repository: Repository) -> Base | None:
    """What is decided about a tag is written after it. An edit of the settings that is not committed still counts."""
    if repository.line("branch", "--show-current") or not repository.line("tag", "--points-at", "HEAD"):
        return None
    if repository.line("status", "--porcelain", "--", f":(top,glob)**/{CONFIG_FILE}"):
        return None
    tip = trunk_tip(repository)
    fork = tip and repository.merge_base(tip, "HEAD")
    base = Base(repository, tip[:12], tip, fork) if tip and fork and fork != tip else None
    return base if base and base.config_for(repository.name_of(Path()) or ".") else None
