"""From bundles to a built site, or to pages for a site that the user has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import TemplateError

from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.summary import Summary
from reporter.checks.release.superseding import loose_ends, successors
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError, describe, full_disk
from reporter.publish import build, folder
from reporter.publish.cache import Cache
from reporter.publish.pages import Look, Pages
from reporter.storage.files import find_bundles
from reporter.storage.located import BundleFile


@dataclass(frozen=True)
class Published:
    reports: list[Summary]
    refused: list[Summary]
    """The inconsistent bundles because of which nothing was written."""
    left_out: list[str]
    """Why some stored bundles have no page."""

    @property
    def loose_ends(self) -> list[str]:
        """Tell of each `supersedes` that names no bundle."""
        return [finding.message for finding in loose_ends(self.reports).values()]


def publish(
    evidence: Path | Sequence[BundleFile],
    target: Path,
    config: RepoConfig,
    look: Look,
    logs: Sequence[ReleaseLog] = (),
    retold: Mapping[str, str] | None = None,
    allow_inconsistent: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Published:
    """Write the built site into `target` or, if the look is not standalone, only the Markdown pages.

    A stored bundle never holds the site up: it may be anybody's work in progress. It is marked, or else left out.
    """
    files = bundles_in(evidence) if isinstance(evidence, Path) else evidence
    for bundle in files:
        if not bundle.stored and bundle.file.resolve().is_relative_to(target.resolve()):
            problem = f"The bundle {bundle.name} lies inside {target}."
            raise ReporterError(problem, "Write the site to a folder of its own.")
    if look.standalone:
        folder.require_ours(target)
    cache = Cache(target, look.templates)
    with folder.workspace(target) as project:
        pages = Pages(project / build.DOCS_FOLDER, config, look, cache)
        left_out = []
        for done, bundle in enumerate(files):
            progress(f"Rendering report {done + 1:,} of {len(files):,}")
            try:
                pages.add(bundle)
            except Exception as error:
                if not bundle.stored or isinstance(error, OSError | TemplateError) or full_disk(error):
                    raise
                left_out.append(describe(error, Path(bundle.name)))
        releases = pages.releases(logs)
        excused = {*successors(pages.summaries), *(bundle.name for bundle in files if bundle.stored)}
        excused |= {name for release in releases for name in release.settled}
        refused = [report for report in pages.summaries if not report.consistent and report.name not in excused]
        if refused and not allow_inconsistent:
            return Published([], refused, left_out)
        pages.finish(releases, retold or {})
        if look.standalone:
            progress(f"Building the site of {len(files):,} reports")
            build.build(project, look, cache)
        folder.deliver(project / (build.SITE_FOLDER if look.standalone else build.DOCS_FOLDER), target)
    cache.prune()
    return Published(pages.summaries, [], left_out)


def bundles_in(tree: Path) -> list[BundleFile]:
    """Give each bundle the name of its folder."""
    return list({_name(file, tree): BundleFile(_name(file, tree), file) for file in find_bundles([tree])}.values())


def _name(file: Path, tree: Path) -> str:
    return file.parent.relative_to(tree).as_posix() if tree in file.parent.parents else file.resolve().parent.name
