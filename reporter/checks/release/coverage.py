"""Whether the evidence covers what git says is in a release."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reporter.checks.catalogue import TEST_STALE, TEST_WEAKENED
from reporter.checks.release.release_log import ReleasedChange, ReleaseLog
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, Rule, first_few, quote

_RUN = (
    "Check out the tag, run the tests with `reporter capture -- COMMAND`, then `reporter report --branch` and "
    "`reporter push`."
)
RELEASE_UNCOVERED = Rule(
    "release.uncovered",
    "error",
    "A change in the release has no evidence",
    "Under `check --release`, a change to files that need evidence has none, or its evidence is of other code or shows "
    "no passing run. It is a warning if a passing run saw the tagged code.",
    f"Get what was pushed with `reporter fetch`. If there is no more: {_RUN[0].lower()}{_RUN[1:]}",
    since=2,
    waivable=False,
)
RELEASE_FAILED = Rule(
    "release.failed",
    "error",
    "Evidence in the release is inconsistent or failed",
    "Under `check --release`, a change's evidence is inconsistent, unreadable or rejected, or its tests or those of "
    "the tagged code failed. A change's failed tests are a warning once a passing run saw the tagged code.",
    "Mend what failed, and test the tagged code. Inconsistent evidence counts until its change is reverted, or the "
    "bundle is superseded or taken back with `reporter withdraw`.",
    since=2,
    waivable=False,
)
RELEASE_UNTESTED = Rule(
    "release.untested",
    "warning",
    "No passing run saw the release as a whole",
    "Under `check --release`, every change has the evidence that it needs, but no passing run saw the tagged code.",
    _RUN,
    since=2,
    waivable=False,
)
RELEASE_INCOMPLETE = Rule(
    "release.incomplete",
    "warning",
    "The clone may lack part of the release",
    "Under `check --release`, this clone has never fetched the stored evidence, or it has no tag for the release.",
    "Run `git fetch --tags` and `reporter fetch`.",
    since=2,
    waivable=False,
)

ChangeState = Literal[
    "tested", "no evidence", "other code", "not tested", "failed", "inconsistent", "reverted", "needs none"
]
_UNCOVERED = ("no evidence", "other code", "not tested")
_NAMED = 3


@dataclass(frozen=True)
class ChangeStanding:
    change: ReleasedChange
    summary: Summary | None
    state: ChangeState
    why: str
    """What is wrong with it, as the end of a sentence about the change."""
    finding: Finding | None

    @property
    def blocks(self) -> bool:
        return self.finding is not None and self.finding.severity == "error"

    @property
    def _shipped_findings(self) -> list[Finding]:
        is_own = self.summary and self.change.fit != "other code"
        recorded = self.summary.called_out if self.summary and is_own else ()
        found = {finding.message: finding for finding in (*self.change.weakened, *recorded)}
        return [] if self.state == "reverted" else list(found.values())

    @property
    def weakened(self) -> list[Finding]:
        return [finding for finding in self._shipped_findings if finding.rule == TEST_WEAKENED.id]

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in self._shipped_findings if finding.waived]


@dataclass(frozen=True)
class Coverage:
    log: ReleaseLog
    summaries: Mapping[str, Summary]

    @cached_property
    def run(self) -> Summary | None:
        """Give the verdict on the code as a whole. A committed failure stands, as its bundle can be superseded."""
        whole = (summary for name in self.log.runs if (summary := self.summaries.get(name)) and summary.saw_the_whole)
        decided = (summary for summary in whole if summary.outcome == "fail" or summary.passes)
        return max(decided, key=lambda summary: (summary.stored, summary.outcome == "fail"), default=None)

    @property
    def is_tested(self) -> bool:
        return self.run is not None and self.run.passes

    @property
    def is_settled(self) -> bool:
        """Whether each change that is wrong in some way was made good by a passing run of the whole."""
        return not any(change.why and (change.state == "inconsistent" or not self.is_tested) for change in self.changes)

    @cached_property
    def changes(self) -> list[ChangeStanding]:
        return [self._standing(change) for change in self.log.changes]

    @cached_property
    def findings(self) -> list[Finding]:
        return [*self.of_the_whole, *(change.finding for change in self.changes if change.finding)]

    @cached_property
    def of_the_whole(self) -> list[Finding]:
        return list(self._of_the_whole())

    @property
    def subject(self) -> str:
        return "the tagged code" if self.log.tagged else "the unreleased code"

    @property
    def own_run_commands(self) -> list[str]:
        """Give the commands that get the release a run of its own."""
        log = self.log
        report = f"reporter report --branch --against {shlex.quote(log.start)}" if log.start else None
        return [
            f"git switch --detach {shlex.quote(log.name) if log.tagged else (log.commit or '')[:12]}",
            "reporter capture -- YOUR TEST COMMAND" if report else "reporter capture -o run.json -- YOUR TEST COMMAND",
            *([report, "reporter push"] if report else ["reporter report run.json -o evidence/first-release"]),
        ]

    @property
    def cures(self) -> list[str]:
        """List the cures for a terminal. The page says the same at more length."""
        commands = " && ".join(self.own_run_commands)
        cures = ["To get evidence that was pushed since: reporter fetch"] * (self.needs_a_run and self.may_be_unfetched)
        cures += [f"To test {self.subject} itself: {commands}"] * self.needs_a_run
        return cures + [f"To set evidence aside: {command}" for command in self.withdrawals[:_NAMED]]

    @property
    def needs_a_run(self) -> bool:
        return not self.is_tested and any(finding.rule != RELEASE_INCOMPLETE.id for finding in self.findings)

    @property
    def may_be_unfetched(self) -> bool:
        return not self.log.doubts and any(change.why and change.state in _UNCOVERED for change in self.changes)

    @property
    def has_inconsistent(self) -> bool:
        return any(change.state == "inconsistent" for change in self.changes)

    @property
    def withdrawals(self) -> list[str]:
        unsound = (covered for covered in self.changes if covered.state == "inconsistent" and covered.change.evidence)
        stored = (str(covered.change.evidence) for covered in unsound if not covered.summary or covered.summary.stored)
        return [f"reporter withdraw {name.replace('+', ' ')}" for name in dict.fromkeys(stored)]

    def _of_the_whole(self) -> Iterator[Finding]:
        log = self.log
        if log.lack:
            yield RELEASE_INCOMPLETE.broken(log.lack, severity="error")
        yield from map(RELEASE_INCOMPLETE.broken, log.doubts)
        if self.run and not self.is_tested:
            yield RELEASE_FAILED.broken(f"The tests failed on {self.subject}, as {quote(self.run.name)} shows.")
        elif (
            not self.run
            and (log.changes or (log.tagged and log.commit))
            and not any(row.finding for row in self.changes)
        ):
            yield RELEASE_UNTESTED.broken(f"No passing run saw {self.subject} as a whole.")

    def _standing(self, change: ReleasedChange) -> ChangeStanding:
        summary = self.summaries.get(change.evidence or "")
        state, why = _state(change, summary)
        if state in _UNCOVERED and not change.required:
            state, why = "needs none", ""
        finding = None
        if why:
            is_mended = self.is_tested and state != "inconsistent"
            mended = f" A passing run saw {self.subject}." if is_mended else ""
            what = "The merge" if change.kind == "resolution" else "The change"
            message = f"{what} {quote(change.subject)} ({change.commit[:8]}) {why}.{mended}"
            rule = RELEASE_UNCOVERED if state in _UNCOVERED else RELEASE_FAILED
            finding = rule.broken(message, severity="warning" if is_mended else "error")
        return ChangeStanding(change, summary, state, why, finding)


def _state(change: ReleasedChange, summary: Summary | None) -> tuple[ChangeState, str]:
    if change.reverted_by or (change.reverts and change.fit != "same change"):
        return "reverted", ""
    if not change.evidence:
        return "no evidence", f"has no evidence for {first_few(change.required, _NAMED, 'file')}"
    if change.fit == "other code":
        return "other code", f"has evidence only of other code: {first_few(change.differing, _NAMED, 'file')} changed"
    if not summary:
        return "inconsistent", f"has evidence that cannot be read, in {quote(change.evidence)}"
    errors = [finding for finding in summary.findings if finding.standing == "error"]
    if other := next((finding for finding in errors if finding.rule != TEST_STALE.id), None):
        return "inconsistent", f"has inconsistent evidence ({other.rule}): {other.message.removesuffix('.')}"
    if summary.acceptance == "rejected":
        return "inconsistent", "was rejected in its review"
    if summary.outcome == "fail":
        return "failed", "has evidence that its tests failed"
    if stale := errors[0].message.removesuffix(".") if errors else summary.stale:
        return "other code", f"has evidence only of other code: {stale}"
    if summary.passes or summary.passes_on_its_own_base:
        return "tested", ""
    return ("reverted", "") if change.reverts else ("not tested", "has evidence in which no passing run saw it")
