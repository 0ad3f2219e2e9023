"""The pages that look across reports: the home page, the releases and the tasks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from reporter.checks.grouping import grouped
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.publish.addresses import Addresses
from reporter.publish.changes import changes
from reporter.publish.listing import Listing
from reporter.render.release import ReleaseView

TaskStates = dict[str, dict[str, tuple[str, Summary | None]]]
"""For each task and release, the oldest release first: its state there, and the report that decides it."""


def overview_pages(
    listing: Listing, releases: Sequence[ReleaseStanding], addresses: Addresses
) -> Iterator[tuple[str, str, dict[str, object]]]:
    """Give the address, the template and the variables of each. The releases are oldest first."""
    oldest_first = list(map(ReleaseView, releases))
    views, states = oldest_first[::-1], _task_states(releases)
    histories = grouped((report for report in listing.reports if report.task), lambda report: str(report.task))
    tasks = sorted(histories.keys() | states.keys())
    yield "", "index", {"reports": listing.reports, "views": views, "tasks": tasks}
    if releases:
        yield "releases", "releases", {"views": views}
    named = {release.name: release for release in releases}
    for before, view in zip([None, *releases], oldest_first, strict=False):
        release = view.release
        if release.log and release.log.commit:
            before = named.get(release.log.previous or "")
        changed = list(changes(before, release)) if before else []
        variables = {"release": release, "view": view, "before": before, "changes": changed}
        yield addresses.folder("releases", release.name), "release", variables
    if tasks:
        yield "tasks", "tasks", {"tasks": tasks, "histories": histories, "states": states}
    for task, history in histories.items():
        yield addresses.folder("tasks", task), "task", {"task": task, "reports": history, "states": states}


def _task_states(releases: Sequence[ReleaseStanding]) -> TaskStates:
    """Take each release's own answer. Where it has several for a task, one that blocks it prevails."""
    states: TaskStates = defaultdict(dict)
    for release in releases:
        found: list[tuple[bool, str | None, str, Summary | None]]
        found = [(row.blocks, row.summary.task, row.state, row.summary) for row in release.changes[::-1] if row.summary]
        found += [(True, report.task, "inconsistent", report) for report in release.unsettled]
        for row in (row for row in release.tasks if not row.latest or row.latest.task):
            found.append((row.state not in ("ready", "awaiting review"), row.task, row.state, row.latest))
        for _, task, state, report in sorted(found, key=lambda answer: answer[0]):
            if task:
                states[task][release.name] = state, report
    return states
