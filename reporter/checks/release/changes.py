"""How each change of a release stands, given the verdict on its evidence."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reporter.checks.catalogue import TEST_WEAKENED
from reporter.checks.release.release_log import ReleasedChange
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, first_few, quote

ChangeState = Literal[
    "tested",
    "mended",
    "no evidence",
    "withdrawn",
    "other code",
    "not tested",
    "failed",
    "inconsistent",
    "reverted",
    "needs none",
]
UNCOVERED = ("no evidence", "withdrawn", "other code", "not tested")
_NAMED = 3


@dataclass(frozen=True)
class ChangeStanding:
    change: ReleasedChange
    summary: Summary | None
    state: ChangeState
    why: str
    """What is wrong with it, as the end of a sentence about the change."""
    errors: tuple[Finding, ...] = ()
    """Those of its evidence that no run of the release clears, and that nothing has mended."""
    finding: Finding | None = None

    @property
    def blocks(self) -> bool:
        return self.finding is not None and self.finding.standing == "error"

    @property
    def can_be_mended(self) -> bool:
        false_passes = self.summary.false_passes if self.summary else ()
        are_mendable = (error.rule == TEST_WEAKENED.id or error in false_passes for error in self.errors)
        return bool(self.errors) and all(are_mendable)

    @cached_property
    def _shipped_findings(self) -> list[Finding]:
        recorded = self.summary.called_out if self.summary and self.change.fit != "other code" else ()
        found = {finding.message: finding for finding in (*self.change.weakened, *recorded)}
        return [] if self.state == "reverted" else list(found.values())

    @property
    def weakened(self) -> list[Finding]:
        """List the tests that it weakened, and that ship so."""
        found = (finding for finding in self._shipped_findings if finding.rule == TEST_WEAKENED.id)
        return [finding for finding in found if not _is_restored(finding, self.change)]

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in (*self._shipped_findings, self.finding) if finding and finding.waived]


def standing_errors(
    change: ReleasedChange, summary: Summary | None, lost_tests: Collection[str], *, is_tested: bool, is_followed: bool
) -> tuple[Finding, ...]:
    """Leave out what a later change mended, which takes a pass of the whole suite.

    `lost_tests` are those weakened from this change on: a failure that went away with its test was not mended.
    """
    if not summary:
        return ()
    is_lost = any(lost in name or not name for lost in lost_tests for name in summary.failures or [""])
    mended = summary.false_passes if is_followed and not is_lost else ()
    errors = summary.lasting_errors
    return tuple(error for error in errors if not (is_tested and (error in mended or _is_restored(error, change))))


def _is_restored(finding: Finding, change: ReleasedChange) -> bool:
    return finding.rule == TEST_WEAKENED.id and finding.message.startswith(change.restored)


def state_of(change: ReleasedChange, summary: Summary | None, errors: tuple[Finding, ...]) -> tuple[ChangeState, str]:
    state, why = _state(change, summary, errors)
    return ("needs none", "") if state in UNCOVERED and not change.required else (state, why)


def _state(change: ReleasedChange, summary: Summary | None, errors: tuple[Finding, ...]) -> tuple[ChangeState, str]:
    if change.reverted_by or (change.reverts and change.fit != "same change"):
        return "reverted", ""
    if change.was_withdrawn and change.fit in (None, "other code"):
        return "withdrawn", "had evidence, which was withdrawn"
    if not change.evidence:
        return "no evidence", f"has no evidence for {first_few(change.required, _NAMED, 'file')}"
    if change.fit == "other code":
        return "other code", f"has evidence only of other code: {first_few(change.differing, _NAMED, 'file')} changed"
    if not summary:
        return "inconsistent", f"has evidence that cannot be read, in {quote(change.evidence)}"
    if errors:
        return "inconsistent", f"has inconsistent evidence ({errors[0].rule}): {errors[0].message.removesuffix('.')}"
    if summary.acceptance == "rejected":
        return "inconsistent", "was rejected in its review"
    if summary.lasting_errors:
        return "mended", ""
    if summary.outcome == "fail":
        return "failed", "has evidence that its tests failed"
    if stale := summary.errors[0].message.removesuffix(".") if summary.errors else summary.stale:
        return "other code", f"has evidence only of other code: {stale}"
    if summary.passes or summary.passes_on_its_own_base:
        return "tested", ""
    return ("reverted", "") if change.reverts else ("not tested", "has evidence in which no passing run saw it")
