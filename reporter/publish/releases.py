"""The pages that look across reports: the home page, the list of releases, and each release."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reporter.checks.release.release_log import NOT_MERGED
from reporter.checks.release.releases import ReleaseStanding, successors
from reporter.checks.release.summary import Summary
from reporter.publish.addresses import Addresses
from reporter.publish.changes import changes
from reporter.render.release import ReleaseView


def overview_pages(
    newest_first: Sequence[Summary], releases: Sequence[ReleaseStanding], addresses: Addresses
) -> Iterator[tuple[str, str, dict[str, object]]]:
    """The address, the template and the variables of each. The releases are oldest first."""
    replaced = successors(newest_first)
    totals = _totals([each for each in newest_first if each.name not in replaced and each.place != NOT_MERGED])
    any_tasks = any(each.task for each in newest_first)
    yield "", "index", {"reports": newest_first, "totals": totals, "any_tasks": any_tasks, "newest": _newest(releases)}
    if releases:
        yield "releases", "releases", {"views": [ReleaseView(each) for each in reversed(releases)]}
    named = {each.name: each for each in releases}
    for before, release in zip([None, *releases], releases, strict=False):
        if release.coverage and release.coverage.log.commit:
            before = named.get(release.coverage.log.previous or "")
        changed = list(changes(before, release)) if before else []
        variables = {"release": release, "view": ReleaseView(release), "before": before, "changes": changed}
        yield addresses.folder("releases", release.name), "release", variables


def _newest(releases: Sequence[ReleaseStanding]) -> list[ReleaseStanding]:
    """The last release, and before it what is unreleased, if anything is."""
    unreleased = [each for each in releases if each.coverage and not each.coverage.log.tagged]
    named = [each for each in releases if not (each.coverage and not each.coverage.log.tagged)]
    return [*(each for each in unreleased if each.answer != "nothing new" or not named), *named[-1:]]


def _totals(current: list[Summary]) -> Counter[str]:
    totals = Counter(reports=len(current))
    for each in current:
        totals["passed"] += each.consistent and each.outcome == "pass"
        totals["failed"] += each.consistent and each.outcome == "fail"
        totals["inconsistent"] += not each.consistent
    return totals
