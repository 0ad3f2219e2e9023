"""A bundle, as indexes and releases know it."""

import datetime
from dataclasses import dataclass

from reporter.checks.case import Acceptance, Outcome
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.counts import TestTotals
from reporter.checks.release.whole_run import Suite
from reporter.checks.rule import Finding
from reporter.model.order import timestamp


@dataclass(frozen=True)
class Summary:
    """What indexes and releases need of a bundle. It is small, so thousands can be held."""

    name: str
    title: str
    subject: str
    task: str | None
    release: str | None
    supersedes: str | None
    date: datetime.date | None
    ended_at: datetime.datetime | None
    consistent: bool
    outcome: Outcome
    acceptance: Acceptance | None
    findings: tuple[Finding, ...]
    """Every error, and the first few others."""
    tally: tuple[str, ...]
    tests: TestTotals | None
    versions: tuple[tuple[str, str], ...]
    amended: bool
    called_out: tuple[Finding, ...] = ()
    """Weakened tests, and what was waived."""
    hollow: bool = False
    """Its pass tested nothing."""
    is_tied: bool = False
    """It says on which code its runs were made."""
    saw_this_code: bool = False
    """The run that decides it saw the files that the change did not touch as they are, too."""
    suites: tuple[Suite, ...] = ()
    """What passed on that code."""
    is_disputed: bool = False
    """Tests failed on that code in one clone, and passed in another."""
    failures: tuple[str, ...] = ()
    """The tests that it leaves failing, as far as they are named."""
    false_passes: tuple[Finding, ...] = ()
    """Those of its errors that set a statement or a gate against a test run that did not pass."""
    stale: str | None = None
    """What became of the change's own files after their last passing run."""
    passes_on_its_own_base: bool = False
    """Only what a merge or a rebase brought keeps it from a pass, and that is a matter for the release as a whole."""
    run: str | None = None
    """That run's command."""
    stored: bool = False
    place: str | None = None
    """The release that git shows it in, or that it is not merged."""
    only_for: str | None = None
    """The release under whose waivers it was judged again, where those are not all that the bundle has."""

    @property
    def shows_a_failure(self) -> bool:
        return self.outcome == "fail" or self.is_disputed

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.standing == "error"]

    @property
    def lasting_errors(self) -> list[Finding]:
        """List those that are not cleared just by running the tests on later code."""
        return [error for error in self.errors if error.rule != TEST_STALE.id]

    @property
    def passes(self) -> bool:
        return self.passes_under(self.acceptance)

    def passes_under(self, review: Acceptance | None) -> bool:
        """A sign-off may take the place of its own review."""
        return self.consistent and self.outcome == "pass" and not self.hollow and review != "rejected"

    @property
    def age(self) -> tuple[datetime.date, float, str]:
        """Give a key that sorts the oldest first."""
        return self.date or datetime.date.min, timestamp(self.ended_at), self.name
