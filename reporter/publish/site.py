"""From bundles to a built site, or to pages for a site that the user has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import TemplateError

from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.summary import Summary
from reporter.checks.release.superseding import replacements, successors, supersedes_nothing
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError, describe, full_disk
from reporter.publish import build, folder
from reporter.publish.cache import Cache
from reporter.publish.pages import Look, Pages
from reporter.storage.files import find_bundles
from reporter.storage.located import BundleFile

_OWN_FOLDER = "Write the site to a folder of its own."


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
        names, loose = (
            {report.name for report in self.reports},
            (new for new, old in replacements(self.reports) if not old),
        )
        return [supersedes_nothing(report.name, report.supersedes, names).message for report in loose]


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
    files = bundles_for(evidence, target)
    if look.standalone:
        folder.require_ours(target)
    cache = Cache(target, look.templates)
    with folder.workspace(target) as project:
        pages = Pages(project / build.DOCS_FOLDER, config, look, cache)
        left_out = []
        for done, each in enumerate(files):
            progress(f"Rendering report {done + 1:,} of {len(files):,}")
            try:
                pages.add(each)
            except Exception as error:
                if not each.stored or isinstance(error, OSError | TemplateError) or full_disk(error):
                    raise
                left_out.append(describe(error, Path(each.name)))
        releases = pages.releases(logs)
        excused = {*successors(pages.summaries), *(each.name for each in files if each.stored)}
        excused |= {name for release in releases for name in release.settled}
        refused = [each for each in pages.summaries if not each.consistent and each.name not in excused]
        if refused and not allow_inconsistent:
            return Published([], refused, left_out)
        pages.finish(releases, retold or {})
        if look.standalone:
            progress(f"Building the site of {len(files):,} reports")
            build.build(project, look, cache)
        folder.deliver(project / (build.SITE_FOLDER if look.standalone else build.DOCS_FOLDER), target)
    cache.prune()
    return Published(pages.summaries, [], left_out)


def bundles_for(evidence: Path | Sequence[BundleFile], target: Path) -> list[BundleFile]:
    """Each bundle by the name of its folder."""
    if not isinstance(evidence, Path):
        committed = (each for each in evidence if not each.stored)
        if inside := next((each for each in committed if each.file.resolve().is_relative_to(target.resolve())), None):
            raise ReporterError(f"{inside.name} lies inside {target}.", _OWN_FOLDER)
        return list(evidence)
    found = find_bundles([evidence])
    if evidence.resolve().is_relative_to(target.resolve()):
        raise ReporterError(f"{evidence} lies inside {target}.", _OWN_FOLDER)
    return list({_name(file, evidence): BundleFile(_name(file, evidence), file) for file in found}.values())


def _name(file: Path, tree: Path) -> str:
    return file.parent.relative_to(tree).as_posix() if tree in file.parent.parents else file.resolve().parent.name
