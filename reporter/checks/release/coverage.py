"""Whether the evidence covers what git says is in a release."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from reporter.checks.change.trailers import refusal
from reporter.checks.release.changes import UNCOVERED, ChangeStanding, standing_errors, state_of
from reporter.checks.release.release_log import ReleasedChange, ReleaseLog
from reporter.checks.release.rules import RELEASE_FAILED, RELEASE_INCOMPLETE, RELEASE_UNCOVERED, RELEASE_UNTESTED
from reporter.checks.release.summary import Summary
from reporter.checks.release.whole_run import shortfall
from reporter.checks.rule import RULES, Finding, quote


@dataclass(frozen=True)
class Coverage:
    log: ReleaseLog
    summaries: Mapping[str, Summary]
    superseded: Collection[str] = ()
    """The bundles that are replaced as far as this release goes."""
    unwaivable: Collection[str] = ()

    @property
    def subject(self) -> str:
        return "the tagged code" if self.log.tagged else "the unreleased code"

    @cached_property
    def runs(self) -> list[Summary]:
        """List the evidence whose runs saw this very code."""
        found = (self.summaries.get(name) for name in self.log.runs if name not in self.superseded)
        return [summary for summary in found if summary and summary.saw_this_code]

    @cached_property
    def run(self) -> Summary | None:
        """Give the verdict on the code as a whole: any failure counts, and only a pass of the whole suite."""
        decided = (run for run in self.runs if run.shows_a_failure or (run.passes and not self._shortfall(run)))
        # A committed failure is not outvoted by a committed pass, since its bundle can be superseded.
        return max(decided, key=lambda summary: (summary.stored, summary.shows_a_failure), default=None)

    @property
    def is_tested(self) -> bool:
        return self.run is not None and self.run.passes

    @property
    def needs_a_run(self) -> bool:
        log = self.log
        return log.is_judged and bool(log.changes or (log.tagged and log.commit)) and not self.is_tested

    @cached_property
    def doubted_run(self) -> Summary | None:
        """Give the pass of the whole suite that would count, if the errors of its evidence were waived."""
        doubted = (run for run in self.runs if run.lasting_errors and not self._shortfall(run))
        waivable = (run for run in doubted if all(self.may_waive(error.rule) for error in run.lasting_errors))
        return None if self.run else next(waivable, None)

    @property
    def untested(self) -> str:
        """Say, in a sentence, why no run decides."""
        if any(run.lasting_errors and run.suites for run in self.runs):
            return f"What passed on {self.subject} is in evidence that is inconsistent."
        if part := next((run for run in self.runs if run.passes), None):
            return f"{quote(part.run or 'A run')} passed on {self.subject}, but ran {self._shortfall(part)}."
        return f"No passing run saw {self.subject} as a whole."

    @cached_property
    def changes(self) -> list[ChangeStanding]:
        """Newest first, so that each is judged knowing what came after it."""
        found, lost_tests, is_followed = [], set[str](), False
        for change in self.log.changes:
            lost_tests.update(change.lost_tests)
            found.append(self._standing(change, lost_tests, is_followed=is_followed))
            is_followed |= change.has_code and found[-1].state != "reverted"
        return found

    @cached_property
    def findings(self) -> list[Finding]:
        return [*self.of_the_whole, *(change.finding for change in self.changes if change.finding)]

    @cached_property
    def of_the_whole(self) -> list[Finding]:
        """List the findings that are about no single change."""
        return list(self._of_the_whole()) if self.log.is_judged else []

    def may_waive(self, rule: str) -> bool:
        return not refusal(rule, self.unwaivable, by_a_release=True)

    def may_waive_all_of(self, errors: Collection[Finding]) -> bool:
        """A waiver of a change's whole failure must not get round a rule that the team lists as unwaivable."""
        ruled_out = any(RULES[error.rule].waivable and not self.may_waive(error.rule) for error in errors)
        return self.may_waive(RELEASE_FAILED.id) and not ruled_out

    def _shortfall(self, run: Summary) -> str | None:
        return shortfall(run.suites, self.log)

    def _of_the_whole(self) -> Iterator[Finding]:
        log = self.log
        if log.lack:
            yield RELEASE_INCOMPLETE.broken(log.lack, severity="error")
        yield from map(RELEASE_INCOMPLETE.broken, log.doubts)
        if self.run and not self.is_tested:
            where = " in one clone, though they passed in another" * self.run.is_disputed
            yield RELEASE_FAILED.broken(f"The tests failed on {self.subject}{where}, as {quote(self.run.name)} shows.")
        elif not self.run and self.needs_a_run and not any(change.blocks for change in self.changes):
            errors = self.doubted_run.lasting_errors if self.doubted_run else []
            yield RELEASE_UNTESTED.broken(" ".join([self.untested, *(error.message for error in errors[:1])]))

    def _standing(self, change: ReleasedChange, lost_tests: Collection[str], *, is_followed: bool) -> ChangeStanding:
        if change.evidence in self.superseded:
            change = replace(change, evidence=None, fit=None, differing=())
        summary = self.summaries.get(change.evidence or "")
        errors = standing_errors(change, summary, lost_tests, is_tested=self.is_tested, is_followed=is_followed)
        state, why = state_of(change, summary, errors)
        if not why:
            return ChangeStanding(change, summary, state, why)
        is_made_good = self.is_tested and state != "inconsistent"
        what = "The merge" if change.kind == "resolution" else "The change"
        message = f"{what} {quote(change.subject)} ({change.commit[:8]}) {why}."
        message += f" A passing run saw {self.subject}." if is_made_good else ""
        rule = RELEASE_UNCOVERED if state in UNCOVERED else RELEASE_FAILED
        finding = rule.broken(message, severity="warning" if is_made_good else "error")
        if state != "inconsistent" or self.may_waive_all_of(errors):
            reasons = (waiver.reason for waiver in change.waivers if waiver.rule == rule.id)
            finding = replace(finding, waiver=next(reasons, None))
        return ChangeStanding(change, summary, state, why, errors, finding)
