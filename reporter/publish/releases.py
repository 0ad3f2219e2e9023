"""The pages that look across reports: the home page, the releases and the tasks."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from reporter.checks.grouping import grouped
from reporter.checks.release.release_log import NOT_MERGED
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.publish.addresses import Addresses
from reporter.publish.changes import changes
from reporter.render.release import ReleaseView


def overview_pages(
    summaries: Sequence[Summary], releases: Sequence[ReleaseStanding], replaced: Collection[str], addresses: Addresses
) -> Iterator[tuple[str, str, dict[str, object]]]:
    """Give the address, the template and the variables of each. The releases are oldest first."""
    reports = sorted(summaries, key=lambda report: report.age, reverse=True)
    totals = _totals([report for report in reports if report.name not in replaced and report.place != NOT_MERGED])
    tasks = grouped((report for report in reports if report.task), lambda report: str(report.task))
    yield "", "index", {"reports": reports, "totals": totals, "any_tasks": bool(tasks), "newest": _newest(releases)}
    if releases:
        yield "releases", "releases", {"views": [ReleaseView(release) for release in reversed(releases)]}
    named = {release.name: release for release in releases}
    for before, release in zip([None, *releases], releases, strict=False):
        if release.coverage and release.coverage.log.commit:
            before = named.get(release.coverage.log.previous or "")
        changed = list(changes(before, release)) if before else []
        variables = {"release": release, "view": ReleaseView(release), "before": before, "changes": changed}
        yield addresses.folder("releases", release.name), "release", variables
    if tasks:
        yield "tasks", "tasks", {"tasks": sorted(tasks.items())}
    for task, history in tasks.items():
        yield addresses.folder("tasks", task), "task", {"task": task, "reports": history}


def _newest(releases: Sequence[ReleaseStanding]) -> list[ReleaseStanding]:
    """The last release, and before it what is unreleased, if anything is."""
    unreleased = [release for release in releases if release.coverage and not release.coverage.log.tagged]
    named = [release for release in releases if not release.coverage or release.coverage.log.tagged]
    return [*(release for release in unreleased if release.answer != "nothing new" or not named), *named[-1:]]


def _totals(current: list[Summary]) -> Counter[str]:
    totals = Counter(reports=len(current))
    for report in current:
        totals["passed"] += report.consistent and report.outcome == "pass"
        totals["failed"] += report.consistent and report.outcome == "fail"
        totals["inconsistent"] += not report.consistent
    return totals
