"""Whether a release can ship, from the summaries of its bundles, reporter.yaml and what git shows.

Invariants: the answer follows from the findings alone, and no other release's evidence or decisions have a part in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from reporter.checks.case import Acceptance
from reporter.checks.release import unmatched
from reporter.checks.release.changes import ChangeStanding
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.release_log import ReleaseLog
from reporter.checks.release.rules import (
    RELEASE_AWAITING,
    RELEASE_FAILED,
    RELEASE_INCOMPLETE,
    RELEASE_MISSING,
    RELEASE_REJECTED,
    RELEASE_UNTESTED,
)
from reporter.checks.release.signoffs import Decision, decisions, standing_on
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, gravest_first, quote
from reporter.model.config import Release, Signoff

Answer = Literal["yes", "not yet", "no", "cannot tell", "nothing new", "not judged"]
TaskState = Literal["missing", "inconsistent", "not passed", "rejected", "awaiting review", "ready"]
_OBSTACLES = {
    "missing": "has no evidence",
    "inconsistent": "has inconsistent evidence",
    "not passed": "has no passing evidence",
    "rejected": "was rejected",
}
_LEFT_TO_DO = (RELEASE_AWAITING.id, RELEASE_INCOMPLETE.id, RELEASE_UNTESTED.id)


@dataclass(frozen=True)
class TaskStanding:
    """A task within a release. A bundle that names no task stands for itself."""

    task: str
    required: bool
    latest: Summary | None
    signoffs: list[Signoff]
    """Those that count."""

    @property
    def rejections(self) -> list[Signoff]:
        return _rejections(self.signoffs)

    @property
    def signoff(self) -> Signoff | None:
        """Give the one that decides."""
        return next(reversed(self.rejections or self.signoffs), None)

    @property
    def acceptance(self) -> Acceptance | None:
        return self.signoff.decision if self.signoff else self.latest.acceptance if self.latest else None

    @property
    def state(self) -> TaskState:
        if not self.latest:
            return "missing"
        if not self.latest.consistent:
            return "inconsistent"
        if self.latest.outcome != "pass":
            return "not passed"
        if self.acceptance == "rejected":
            return "rejected"
        return "awaiting review" if self.acceptance == "pending" else "ready"


@dataclass(frozen=True)
class ReleaseStanding:
    terms: Release
    current: list[Summary]
    """The bundles that name it, oldest first."""
    superseded: list[Summary]
    coverage: Coverage | None = None
    """None if it is only listed by hand."""
    around: list[Finding] = field(default_factory=list)
    """What only the other bundles and releases show."""
    listed: Literal["alone", "beside others", "itself"] = "alone"
    """What reporter.yaml has already: no releases, some others, or this one."""

    @property
    def name(self) -> str:
        return self.terms.name

    @property
    def log(self) -> ReleaseLog | None:
        return self.coverage.log if self.coverage else None

    @property
    def changes(self) -> list[ChangeStanding]:
        return self.coverage.changes if self.coverage else []

    @cached_property
    def decisions(self) -> list[Decision]:
        return decisions(self.terms.signoffs, self._latest, self.log)

    @cached_property
    def tasks(self) -> list[TaskStanding]:
        required, latest = self.terms.required_tasks, self._latest
        return [
            TaskStanding(task, task in required, latest.get(task), standing_on(task, self.decisions))
            for task in dict.fromkeys([*required, *sorted(latest)])
        ]

    @property
    def rejections(self) -> list[Signoff]:
        return _rejections(standing_on(None, self.decisions))

    @property
    def awaited(self) -> list[str]:
        """List who must sign off the whole, and has not."""
        decided = {signoff.by.casefold() for signoff in standing_on(None, self.decisions)}
        return [name for name in self.terms.required_signoffs if name.casefold() not in decided]

    @property
    def counted(self) -> set[str]:
        """Name the bundles on which its answer rests."""
        shipped = self.coverage.log.evidence.difference(self.coverage.superseded) if self.coverage else ()
        return {*shipped, *(summary.name for summary in self.current)}

    @cached_property
    def settled(self) -> dict[str, Literal["mended", "waived"]]:
        """Name the inconsistent evidence that no longer blocks it, and why."""
        return {
            standing.change.evidence: "mended" if standing.state == "mended" else "waived"
            for standing in self.changes
            if standing.change.evidence and standing.state in ("mended", "inconsistent") and not standing.blocks
        }

    @cached_property
    def unsettled(self) -> list[Summary]:
        """List the inconsistent bundles that later evidence has followed, and that still block it."""
        settled = {*self.settled, *(summary.name for summary in self._latest.values())}
        return [summary for summary in self.current if not summary.consistent and summary.name not in settled]

    @cached_property
    def findings(self) -> list[Finding]:
        coverage = self.coverage
        return gravest_first(
            [
                *self._of_signoffs(),
                *self._of_tasks(),
                *self.around,
                *unmatched.unmatched_signoffs(self.terms, [row.task for row in self.tasks], self.log),
                *unmatched.unmatched_waivers(self.terms, coverage),
                *([*coverage.findings, *unmatched.idle_waivers(coverage)] if coverage else ()),
            ]
        )

    @property
    def obstacles(self) -> list[Finding]:
        """List what stands between the release and a Yes."""
        return [finding for finding in self.findings if finding.standing == "error" or finding.rule in _LEFT_TO_DO]

    @cached_property
    def answer(self) -> Answer:
        """Say whether the release can ship."""
        if errors := {finding.rule for finding in self.findings if finding.standing == "error"}:
            return "cannot tell" if RELEASE_INCOMPLETE.id in errors else "no"
        if self.obstacles:
            return "not yet"
        if (log := self.log) and not log.is_judged and not self.tasks:
            return "not judged"
        return "nothing new" if log and not log.tagged and not log.changes else "yes"

    @cached_property
    def _latest(self) -> dict[str, Summary]:
        return {summary.task or summary.name: summary for summary in self.current}

    def _of_signoffs(self) -> Iterator[Finding]:
        for signoff in self.rejections:
            note = f": {quote(signoff.note.rstrip('.'))}" if signoff.note else ""
            yield RELEASE_REJECTED.broken(f"{quote(signoff.by)} rejected the release{note}.")
        lapses = {given.signoff.by.casefold(): given.lapse for given in self.decisions if not given.signoff.task}
        for name in self.awaited:
            lapse = f" The last one has lapsed: {why}." if (why := lapses.get(name.casefold())) else ""
            yield RELEASE_AWAITING.broken(f"The sign-off of {quote(name)} is still awaited.{lapse}")

    def _of_tasks(self) -> Iterator[Finding]:
        for row in self.tasks:
            task = f"{'The required task' if row.required else 'The task'} {quote(row.task)}"
            if obstacle := _OBSTACLES.get(row.state):
                yield RELEASE_MISSING.broken(f"{task} {obstacle} in release {quote(self.name)}.")
            elif row.state == "awaiting review":
                yield RELEASE_AWAITING.broken(f"{task} passed, and its review is still awaited.")
        for summary in self.unsettled:
            yield RELEASE_FAILED.broken(f"{quote(summary.name)} is inconsistent, and no bundle supersedes it.")
        if not self.tasks and not (self.log and (self.log.commit or self.log.lack)):
            yield RELEASE_MISSING.broken(f"Release {quote(self.name)} has no evidence.")


def _rejections(signoffs: Sequence[Signoff]) -> list[Signoff]:
    return [signoff for signoff in signoffs if signoff.decision == "rejected"]
