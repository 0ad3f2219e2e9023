"""From a tree of bundles to a built site, or to pages for a site that the user has."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reporter.checks.repository.releases import Summary, successors
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.publish import build, folder
from reporter.publish.pages import Look, Pages
from reporter.storage.files import find_bundles


@dataclass(frozen=True)
class Published:
    reports: list[Summary]
    refused: list[Summary]
    """The inconsistent bundles because of which nothing was written."""


def publish(
    evidence: Path,
    target: Path,
    config: RepoConfig,
    look: Look,
    *,
    allow_inconsistent: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Published:
    """Write the built site into `target` or, if the look is not standalone, only the Markdown pages."""
    files = _bundles(evidence, target)
    if look.standalone:
        folder.require_ours(target)
    with folder.workspace(target) as project:
        pages = Pages(project / build.DOCS_FOLDER, config, look)
        for done, (name, file) in enumerate(files.items()):
            progress(f"Rendering report {done + 1:,} of {len(files):,}")
            pages.add(name, file)
        replaced = successors(pages.summaries)
        refused = [each for each in pages.summaries if not each.consistent and each.name not in replaced]
        if refused and not allow_inconsistent:
            return Published([], refused)
        pages.finish()
        if look.standalone:
            progress(f"Building the site of {len(files):,} reports")
            build.write_config(project, look)
            build.build(project)
        folder.deliver(project / (build.SITE_FOLDER if look.standalone else build.DOCS_FOLDER), target)
    return Published(pages.summaries, [])


def _bundles(evidence: Path, target: Path) -> dict[str, Path]:
    """Each bundle by the name of its folder."""
    found, root, output = find_bundles([evidence]), evidence.resolve(), target.resolve()
    if root.is_relative_to(output):
        raise ReporterError(f"{evidence} lies inside {target}.", "Write the site to a folder of its own.")
    return {
        file.parent.relative_to(evidence).as_posix()
        if evidence in file.parent.parents
        else file.resolve().parent.name: file
        for file in found
    }
