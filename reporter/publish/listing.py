"""How the site lists and counts its reports. Every figure, mark and filter asks here how one stands."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from reporter.checks.case import Acceptance
from reporter.checks.grouping import grouped
from reporter.checks.release.release_log import NOT_MERGED
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.checks.release.superseding import successors


class Listing:
    """A report that a later one retells shares that one's row, unless it alone is inconsistent."""

    def __init__(
        self,
        summaries: Sequence[Summary],
        releases: Sequence[ReleaseStanding],
        doubted: Collection[str],
        retold: Mapping[str, str],
    ) -> None:
        consistent = {report.name: report.consistent for report in summaries}
        pairs = ((name, later) for name, later in retold.items() if name in consistent and later in consistent)
        folded = {name: later for name, later in pairs if consistent[name] or not consistent[later]}
        listed = (report for report in summaries if report.name not in folded)
        tasks = (task for release in releases for task in release.tasks)
        self.reports = sorted(listed, key=lambda report: report.age, reverse=True)
        self.earlier = grouped(folded, folded.__getitem__)
        self.successors = successors(summaries)
        self.signed_off = {task.latest.name: task.acceptance for task in tasks if task.latest and task.signoff}
        self.settled = {name: (how, release.name) for release in releases for name, how in release.settled.items()}
        self.kept_by = {name: release.name for release in releases for name in release.counted & self.successors.keys()}
        """The earlier release that still rests on a superseded report."""
        self._doubted = doubted

    def review(self, report: Summary) -> Acceptance | None:
        return self.signed_off.get(report.name, report.acceptance)

    def outcome(self, report: Summary) -> str:
        """Keep the word "pass" for a pass of tests about which the report's headline has no reservations."""
        if report.passes_under(self.review(report)) and report.name not in self._doubted:
            return "pass" if report.tests or report.run else "no test"
        return "doubted" if report.outcome == "pass" else report.outcome

    def state(self, report: Summary) -> str:
        """Give its three answers in one word."""
        if not report.consistent:
            return "inconsistent"
        return "rejected" if self.review(report) == "rejected" else self.outcome(report)

    @property
    def totals(self) -> Counter[str]:
        """Count each row once."""
        return Counter(map(self._counted_as, self.reports))

    def _counted_as(self, report: Summary) -> str:
        if report.name in self.successors:
            return "superseded"
        return NOT_MERGED if report.place == NOT_MERGED else self.state(report)
