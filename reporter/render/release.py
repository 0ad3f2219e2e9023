"""A release in words: for its page and its notes, and for a terminal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reporter.checks.release.changes import UNCOVERED, ChangeStanding
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.release_log import GrantedWaiver
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.rules import RELEASE_INCOMPLETE, RELEASE_UNMATCHED
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, first_few, plural, quote
from reporter.render import wording
from reporter.render.escape import one_line
from reporter.render.release_cures import Cure, cures
from reporter.render.templating import environment

MAX_NOTES = 125_000
"""The most characters that GitHub takes as the body of a release."""

_FINDINGS_SHOWN = 50
_NOT_JUDGED = "`releases_after` in reporter.yaml leaves it out."
ShareTone = Literal["good", "wait", "bad", "plain"]
_SHARES: dict[str, ShareTone] = {
    "tested": "good",
    "mended": "good",
    "waived": "wait",
    "without evidence": "wait",
    "with evidence withdrawn": "wait",
    "failed": "wait",
    "inconsistent": "wait",
    "reverted or reverting": "plain",
    "with no need of evidence": "plain",
}
_SHARE_OF = dict.fromkeys(UNCOVERED, "without evidence") | {
    "withdrawn": "with evidence withdrawn",
    "reverted": "reverted or reverting",
    "needs none": "with no need of evidence",
}


@dataclass(frozen=True)
class Share:
    """Those of a release's changes that stand alike."""

    label: str
    tone: ShareTone
    count: int


@dataclass(frozen=True)
class ReleaseView:
    release: ReleaseStanding

    @property
    def title(self) -> str:
        log = self.release.log
        return self.release.name if log and not log.tagged else f"Release {self.release.name}"

    @property
    def gist(self) -> str:
        """Give the sentences that follow the answer."""
        release, states = self.release, Counter(task.state for task in self.release.tasks)
        parts = [*_of_signoffs(release), *(_of_changes(release.coverage) if release.coverage else ())]
        if states or not release.coverage:
            ready = states["ready"]
            parts.append(f"{ready} of {plural(states.total(), 'task')} {'is' if ready == 1 else 'are'} ready.")
        if awaited := states["awaiting review"]:
            parts.append(f"{plural(awaited, 'review is', 'reviews are')} still awaited.")
        if unsettled := len(release.unsettled):
            parts.append(f"{plural(unsettled, 'earlier report is', 'earlier reports are')} inconsistent.")
        return " ".join(parts)

    @cached_property
    def shares(self) -> list[Share]:
        labels = [(_share_of(standing), standing.blocks) for standing in self.release.changes]
        counts, blocking = Counter(label for label, _ in labels), {label for label, blocks in labels if blocks}
        return [
            Share(label, "bad" if label in blocking else tone, counts[label])
            for label, tone in _SHARES.items()
            if label in counts
        ]

    @property
    def tally(self) -> str:
        return ", ".join(f"{share.count:,} {share.label}" for share in self.shares)

    @cached_property
    def obstacles(self) -> list[tuple[Finding, Summary | None]]:
        """List what stands between the release and a Yes, gravest first, each with the report to read."""
        reports = {standing.finding: standing.summary for standing in self.release.changes}
        if coverage := self.release.coverage:
            run = coverage.run or coverage.doubted_run or next(iter(coverage.runs), None)
            reports |= {finding: run for finding in coverage.of_the_whole if finding.rule != RELEASE_INCOMPLETE.id}
        return [(finding, reports.get(finding)) for finding in self.release.obstacles]

    @cached_property
    def remarks(self) -> list[Finding]:
        """List what holds nothing up, and is told in no change's row."""
        told = {*self.release.obstacles, *(standing.finding for standing in self.release.changes)}
        return [finding for finding in self.release.findings if finding not in told]

    @cached_property
    def cures(self) -> list[Cure]:
        return cures(self.release) if self.obstacles else []

    @cached_property
    def weakened(self) -> list[tuple[ChangeStanding, Finding]]:
        return [(standing, finding) for standing in self.release.changes for finding in standing.weakened]

    @cached_property
    def waivers(self) -> list[tuple[ChangeStanding, GrantedWaiver, list[Finding]]]:
        """List each change's waivers, with what they cover. A committed bundle may have some of its own."""
        found = []
        for standing in (standing for standing in self.release.changes if standing.state != "reverted"):
            given = {finding.rule: GrantedWaiver(finding.rule, str(finding.waiver)) for finding in standing.waived}
            for rule, waiver in (given | {waiver.rule: waiver for waiver in standing.change.waivers}).items():
                found.append((standing, waiver, [finding for finding in standing.waived if finding.rule == rule]))
        return found

    def remark(self, standing: ChangeStanding) -> str:
        """Say what the evidence of a change does and does not cover."""
        change, coverage = standing.change, self.release.coverage
        files = first_few(change.differing, 3, "file")
        if other := change.reverted_by or change.reverts:
            return f"{'Reverted by' if change.reverted_by else 'Reverts'} `{other[:8]}`."
        if standing.state == "mended":
            return "What was wrong with it was mended later in this release."
        if change.was_withdrawn and standing.state != "withdrawn":
            return "Some of its evidence was withdrawn."
        if coverage and standing.why and standing.state != "inconsistent" and coverage.is_tested:
            return f"Covered by the run of {coverage.subject}."
        if change.fit == "other code":
            return f"{files} changed after the evidence."
        if change.differing:
            return f"The same edit was tested, but without what others changed in {files}."
        if change.fit == "same files":
            return "These files were tested as they are, as part of another change."
        return f"Changes {first_few(change.required, 3, 'file')}." if standing.state == "no evidence" else ""

    def tone_of(self, standing: ChangeStanding) -> str:
        """A gap that a run has closed is no longer red."""
        if standing.why:
            return "error" if standing.blocks else "warning"
        return "pass" if standing.state in ("tested", "mended") else "unknown"


def _share_of(standing: ChangeStanding) -> str:
    return "waived" if standing.waived and not standing.blocks else _SHARE_OF.get(standing.state, standing.state)


def _of_signoffs(release: ReleaseStanding) -> Iterator[str]:
    if rejecting := [signoff.by for signoff in release.rejections]:
        yield f"Rejected by {first_few(rejecting)}."
    if release.awaited:
        yield f"It awaits the sign-off of {first_few(release.awaited)}."
    if slips := sum(finding.rule == RELEASE_UNMATCHED.id for finding in release.obstacles):
        yield f"{plural(slips, 'decision in reporter.yaml names', 'decisions in reporter.yaml name')} nothing."


def _of_changes(coverage: Coverage) -> Iterator[str]:
    log, changes = coverage.log, coverage.changes
    if not log.commit or not log.is_judged:
        yield "This clone does not show what is in it." if log.is_judged else _NOT_JUDGED
        return
    since = f" since {quote(log.previous)}" if log.previous else ""
    if not changes:
        yield f"Nothing has changed{since}."
    elif blocking := sum(change.blocks for change in changes):
        yield f"{blocking:,} of {plural(len(changes), 'change')}{since} {'blocks' if blocking == 1 else 'block'} it."
    elif gaps := sum(bool(change.why) for change in changes):
        lacks = "lacks passing evidence of its own" if gaps == 1 else "lack passing evidence of their own"
        yield f"{gaps:,} of {plural(len(changes), 'change')}{since} {lacks}."
    else:
        yield f"{plural(len(changes), 'change')}{since}, with all the evidence that is needed."
    if run := coverage.run:
        counts = f": {wording.totals(run.tests)}" if run.tests and not run.is_disputed else ""
        result = "passed" if coverage.is_tested else "failed"
        yield f"{quote(run.run) if run.run else 'The tests'} {result} on {coverage.subject}{counts}."
    elif coverage.needs_a_run:
        yield coverage.untested
    if log.run_was_withdrawn:
        yield f"A run of {coverage.subject} was withdrawn."
    withdrawn = sum(row.change.was_withdrawn for row in changes)
    for count, one, several in (
        (sum(bool(row.weakened) for row in changes), "weakens tests", "weaken tests"),
        (sum(row.state == "mended" for row in changes), "was mended later", "were mended later"),
        (sum(bool(row.waived) for row in changes), "has a waiver", "have a waiver"),
        (withdrawn, "lost evidence that was withdrawn", "lost evidence that was withdrawn"),
    ):
        if count:
            yield f"{plural(count, 'change')} {one if count == 1 else several}."


def release_notes(release: ReleaseStanding, limit: int = MAX_NOTES) -> str:
    """Write the release notes, listing fewer changes if they would not fit."""
    template, view = environment().get_template("release/notes.md.j2"), ReleaseView(release)
    rows = max(len(release.changes), _FINDINGS_SHOWN)
    while True:
        text = template.render(release=release, view=view, rows=rows, test_counts=wording.totals)
        if len(text) <= limit or not rows:
            return text
        rows = min(rows * 9 // 10, rows * limit // len(text))


def release_lines(release: ReleaseStanding, *, fails: bool) -> Iterator[str]:
    view, findings = ReleaseView(release), release.findings
    yield one_line(f"{view.title}: {'FAILS' if fails else 'in order'}")
    yield f"  Can we ship? {release.answer.capitalize()}. {one_line(view.gist)}"
    yield from map(finding_line, findings[:_FINDINGS_SHOWN])
    if more := findings[_FINDINGS_SHOWN:]:
        yield f"  … and {plural(len(more), 'more finding')}; `--format json` lists them all."
    for standing, finding in view.weakened[:_FINDINGS_SHOWN]:
        yield from () if finding in standing.errors else [f"{finding_line(finding)} ({standing.change.commit[:8]})"]
    for standing, (rule, reason, by), _ in view.waivers[:_FINDINGS_SHOWN]:
        yield "  " + one_line(
            f"waiver of {rule}{f' by {by}' if by else ''} ({standing.change.commit[:8]}): {reason}", 400
        )
    for cure in view.cures:
        yield from ("", one_line(cure.text), *cure.lines)  # Not indented, so that settings can be pasted.


def finding_line(finding: Finding) -> str:
    return f"  {finding.standing} {finding.rule}: {one_line(finding.message)}"
