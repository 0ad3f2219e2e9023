"""A release in words: for its page and its notes, for a terminal, and as JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from reporter.checks.release.coverage import ChangeStanding, ChangeState, Coverage
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding, first_few, plural, quote
from reporter.render import wording
from reporter.render.escape import one_line
from reporter.render.templating import environment
from reporter.render.verdict_json import finding_json

MAX_NOTES = 125_000
"""The most characters that GitHub takes as the body of a release."""

_FINDINGS_SHOWN = 50
_TALLIED: dict[ChangeState, str] = {
    "tested": "tested",
    "no evidence": "with no evidence",
    "other code": "with evidence of other code",
    "not tested": "with no passing run",
    "failed": "failed",
    "inconsistent": "inconsistent",
    "reverted": "reverted or reverting",
    "needs none": "with no need of evidence",
}


class Share(NamedTuple):
    """Those of a release's changes that are in one state."""

    label: str
    tone: Literal["good", "wait", "bad", "plain"]
    count: int  # type: ignore[assignment]


@dataclass(frozen=True)
class ReleaseView:
    release: ReleaseStanding

    @property
    def shares(self) -> list[Share]:
        states = Counter(standing.state for standing in self.changes)
        return [
            Share(words, "good" if state == "tested" else "bad", states[state])
            for state, words in _TALLIED.items()
            if state in states
        ]

    @property
    def title(self) -> str:
        coverage = self.release.coverage
        return self.release.name if coverage and not coverage.log.tagged else f"Release {self.release.name}"

    @property
    def gist(self) -> str:
        """Give the sentences that follow the answer."""
        coverage, states = self.release.coverage, Counter(task.state for task in self.release.tasks)
        parts = list(_of_changes(coverage)) if coverage else []
        if states or not coverage:
            ready = states["ready"]
            parts.append(f"{ready} of {plural(states.total(), 'task')} {'is' if ready == 1 else 'are'} ready.")
        if awaited := states["awaiting review"]:
            parts.append(f"{plural(awaited, 'review is', 'reviews are')} still awaited.")
        return " ".join(parts)

    @property
    def changes(self) -> list[ChangeStanding]:
        return self.release.coverage.changes if self.release.coverage else []

    @property
    def tally(self) -> str:
        states = Counter(standing.state for standing in self.changes)
        return ", ".join(f"{states[state]:,} {words}" for state, words in _TALLIED.items() if state in states)

    @property
    def obstacles(self) -> list[tuple[Finding, Summary | None]]:
        """List what stands between the release and a Yes, gravest first, each with the report to read."""
        coverage = self.release.coverage
        found: list[tuple[Finding, Summary | None]] = [(finding, None) for finding in self.release.task_findings]
        if coverage:
            failed = coverage.run if not coverage.is_tested else None
            found += [(flaw, failed if flaw.rule == "release.failed" else None) for flaw in coverage.of_the_whole]
            open_changes = (standing for standing in coverage.changes if standing.blocks or not coverage.is_settled)
            found += [(standing.finding, standing.summary) for standing in open_changes if standing.finding]
        return sorted(found, key=lambda pair: pair[0].severity)

    @property
    def weakened(self) -> list[tuple[ChangeStanding, Finding]]:
        return [(standing, finding) for standing in self.changes for finding in standing.weakened]

    @property
    def waivers(self) -> list[tuple[ChangeStanding, str, str, list[Finding]]]:
        """List each change's waivers with the rule, the reason and what it covers."""
        found = []
        for standing in (standing for standing in self.changes if standing.state != "reverted"):
            given = [*standing.change.waivers, *((finding.rule, str(finding.waiver)) for finding in standing.waived)]
            for rule, reason in dict.fromkeys(given):
                found.append((standing, rule, reason, [finding for finding in standing.waived if finding.rule == rule]))
        return found

    def remark(self, standing: ChangeStanding) -> str:
        """Say what the evidence of a change does and does not cover."""
        change, coverage = standing.change, self.release.coverage
        files = first_few(change.differing, 3, "file")
        if other := change.reverted_by or change.reverts:
            return f"{'Reverted by' if change.reverted_by else 'Reverts'} `{other[:8]}`."
        if coverage and standing.why and not standing.blocks and coverage.is_tested:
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
        return "pass" if standing.state == "tested" else "unknown"


def _of_changes(coverage: Coverage) -> Iterator[str]:
    log, changes = coverage.log, coverage.changes
    if not log.commit:
        yield "This clone does not show what is in it."
        return
    since = f" since {quote(log.previous)}" if log.previous else ""
    if not changes:
        yield f"Nothing has changed{since}."
    elif blocking := sum(change.blocks for change in changes):
        yield f"{blocking:,} of {plural(len(changes), 'change')}{since} {'blocks' if blocking == 1 else 'block'} it."
    elif gaps := sum(bool(change.why) for change in changes):
        lacks = "lacks" if gaps == 1 else "lack"
        yield f"{gaps:,} of {plural(len(changes), 'change')}{since} {lacks} passing evidence of its own."
    else:
        yield f"{plural(len(changes), 'change')}{since}, with all the evidence that is needed."
    if run := coverage.run:
        counts = f": {wording.totals(run.tests)}" if run.tests else ""
        result = "passed" if coverage.is_tested else "failed"
        yield f"{quote(run.run) if run.run else 'The tests'} {result} on {coverage.subject}{counts}."
    elif changes or log.tagged:
        yield f"No passing run saw {coverage.subject} as a whole."
    if weakening := sum(bool(change.weakened) for change in changes):
        yield f"{plural(weakening, 'change weakens', 'changes weaken')} tests."
    if waiving := sum(bool(change.waived) for change in changes):
        yield f"{plural(waiving, 'change has', 'changes have')} a waiver."


def release_notes(release: ReleaseStanding, limit: int = MAX_NOTES) -> str:
    """Write the release notes, listing fewer changes if they would not fit."""
    template, view = environment().get_template("release/notes.md.j2"), ReleaseView(release)
    rows = max(len(view.changes), _FINDINGS_SHOWN)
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
        yield f"{finding_line(finding)} ({standing.change.commit[:8]})"
    for standing, rule, reason, _ in view.waivers[:_FINDINGS_SHOWN]:
        yield f"  waiver of {rule}: {one_line(reason, 300)} ({standing.change.commit[:8]})"
    yield from (f"  {one_line(cure)}" for cure in (release.coverage.cures if release.coverage else ()))


def finding_line(finding: Finding) -> str:
    return f"  {finding.standing} {finding.rule}: {one_line(finding.message)}"


def release_json(release: ReleaseStanding) -> dict[str, Any]:
    coverage = release.coverage
    log = coverage.log if coverage else None
    return {
        "name": release.name,
        "answer": release.answer,
        "commit": log.commit if log else None,
        "previous": log.previous if log else None,
        "same_commit": list(log.twins) if log else [],
        "run": _evidence_json(coverage.run) if coverage else None,
        "changes": [_change_json(standing) for standing in coverage.changes] if coverage else [],
        "tasks": [
            {"task": task.task, "required": task.required, "state": task.state, "evidence": _evidence_json(task.latest)}
            for task in release.tasks
        ],
    }


def _change_json(standing: ChangeStanding) -> dict[str, Any]:
    change = standing.change
    return {
        "commit": change.commit,
        "subject": change.subject,
        "date": change.date.isoformat(),
        "kind": change.kind,
        "series": [{"commit": commit, "subject": subject} for commit, subject in change.series],
        "state": standing.state,
        "blocks": standing.blocks,
        "needs_evidence": list(change.required),
        "evidence": _evidence_json(standing.summary),
        "fit": change.fit,
        "differing": list(change.differing),
        "reverted_by": change.reverted_by,
        "reverts": change.reverts,
        "weakened": [finding_json(finding) for finding in standing.weakened],
        "waivers": [{"rule": rule, "reason": reason} for rule, reason in change.waivers],
    }


def _evidence_json(summary: Summary | None) -> dict[str, Any] | None:
    if not summary:
        return None
    tests = asdict(summary.tests) if summary.tests else None
    return {"path": summary.name, "consistent": summary.consistent, "outcome": summary.outcome, "tests": tests}
