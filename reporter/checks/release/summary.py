"""A bundle, as indexes and releases know it."""

import datetime
from dataclasses import dataclass

from reporter.checks.case import Acceptance, Outcome
from reporter.checks.counts import TestTotals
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
    """The first few, gravest first."""
    tally: tuple[str, ...]
    tests: TestTotals | None
    versions: tuple[tuple[str, str], ...]
    amended: bool
    called_out: tuple[Finding, ...] = ()
    """Weakened tests, and what was waived."""
    hollow: bool = False
    """Its pass tested nothing, or was rejected."""
    saw_the_whole: bool = False
    """The run that decides it saw the files that the change did not touch as they are, too."""
    stale: str | None = None
    """What became of the change's own files after their last passing run."""
    passes_on_its_own_base: bool = False
    """Only what a merge or a rebase brought keeps it from a pass, and that is a matter for the release as a whole."""
    run: str | None = None
    """That run's command."""
    stored: bool = False
    place: str | None = None
    """The release that git shows it in, or that it is not merged."""

    @property
    def passes(self) -> bool:
        return self.consistent and self.outcome == "pass" and not self.hollow

    @property
    def age(self) -> tuple[datetime.date, float, str]:
        """Give a key that sorts the oldest first."""
        return self.date or datetime.date.min, timestamp(self.ended_at), self.name
