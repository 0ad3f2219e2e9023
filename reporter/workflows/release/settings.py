"""The reporter.yaml by which releases are judged, the same for `check`, `render` and `site`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reporter.git.base import Base
from reporter.git.program import Repository
from reporter.model.config import CONFIG_FILE, Release
from reporter.workflows.check.committed import default_folders
from reporter.workflows.check.settings import ConfigFile, ConfigFiles
from reporter.workflows.release.clone import trunk_tip
from reporter.workflows.release.signoff_dates import dated


def settings_for_releases(
    repository: Repository | None, folder: Path | None, chosen: Path | None, note: Callable[[str], None]
) -> tuple[ConfigFiles, ConfigFile | None]:
    """With no folder, the releases that the usual folder of evidence lists count too. Sign-offs get their dates."""
    base = _trunk_beyond_a_tag(repository) if repository and not chosen else None
    places = [folder] if folder else [Path(), *(default_folders(repository.root) if repository else ())]
    readers = [ConfigFiles(None, base)] if base else []
    if not base or _is_edited(base.repository):
        readers.insert(0, ConfigFiles(chosen))
    found = {(files.base, at.file): at for files in readers for at in map(files.at, places) if at}
    if not found:
        return readers[0], None
    if base:
        note(f"A tag is checked out, so the default branch's {CONFIG_FILE} counts: it has the later decisions.")
    releases: dict[str, Release] = {}
    for (source, _), setting in found.items():
        for release in dated(setting, repository, source.tip if source else "HEAD"):
            releases[release.name] = _with_terms_of(releases.get(release.name, Release(name=release.name)), release)
    first = next(iter(found.values()))
    return readers[0], replace(first, config=first.config.model_copy(update={"releases": list(releases.values())}))


def _with_terms_of(release: Release, other: Release) -> Release:
    """Where two files list one release, neither's terms are lost."""
    lists = ((key, own, getattr(other, key)) for key, own in release if isinstance(own, list))
    return release.model_copy(update={key: own + [new for new in more if new not in own] for key, own, more in lists})


def _is_edited(repository: Repository) -> bool:
    return bool(repository.line("status", "--porcelain", "--", f":(top,glob)**/{CONFIG_FILE}"))


def _trunk_beyond_a_tag(repository: Repository) -> Base | None:
    """What is decided about a tag is written after it."""
    if repository.current_branch() or not repository.line("tag", "--points-at", "HEAD"):
        return None
    tip = trunk_tip(repository)
    fork = tip and repository.merge_base(tip, "HEAD")
    base = Base(repository, tip[:12], tip, fork) if tip and fork and fork != tip else None
    return base if base and base.config_for(repository.name_of(Path()) or ".") else None
