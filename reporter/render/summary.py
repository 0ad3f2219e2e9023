"""A bundle and its verdict, reduced to what indexes and releases show."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.checks.catalogue import STATEMENT_CONTRADICTED, TEST_MASKED, TEST_WEAKENED
from reporter.checks.change.witness import deciding_state
from reporter.checks.release.summary import Summary
from reporter.checks.release.whole_run import passing_suites
from reporter.checks.rule import Finding
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import runs_of_tests, standing
from reporter.checks.verdict import Verdict
from reporter.model.bundle import Bundle
from reporter.render import wording
from reporter.storage.located import BundleFile

_FINDINGS_KEPT = 10


def summarise(located: BundleFile, bundle: Bundle, verdict: Verdict) -> Summary:
    declared, records = bundle.declarations, bundle.evidence.records
    times = wording.period(records)
    # Waivers come last, and a release page must show them however many other findings there are.
    findings = [*verdict.errors, *verdict.warnings[:_FINDINGS_KEPT], *verdict.waived[:_FINDINGS_KEPT]]
    called_out = [finding for finding in verdict.findings if finding.waived or finding.rule == TEST_WEAKENED.id]
    found, state = standing(verdict.case), deciding_state(records)
    run, outdated = found.telling_run, [stale for stale in found.outdated if stale.run.snapshot]
    own = [stale for stale in outdated if stale.changes[0].kind != "base"]
    doubts = sum(signal.state == "unknown" for signal in verdict.outcome_signals)
    is_tied = bool(records.snapshots) or (state is not None and state.when == "run")
    return Summary(
        name=located.name,
        title=located.title or wording.title(bundle),
        subject=wording.subject(records),
        task=wording.task(bundle),
        release=declared.release,
        supersedes=declared.supersedes,
        date=wording.date(bundle),
        ended_at=times[1] if times else None,
        consistent=verdict.consistent,
        outcome=verdict.outcome,
        acceptance=verdict.acceptance,
        findings=tuple(replace(finding, citations=()) for finding in findings),
        tally=tuple(wording.tally(verdict)),
        tests=verdict.counts.tests,
        versions=tuple((version.tool, version.version) for version in records.versions),
        amended=bool(declared.errata),
        called_out=tuple(replace(finding, citations=()) for finding in called_out),
        hollow=verdict.outcome == "pass" and replace(verdict, acceptance_signals=[]).short_of_a_pass is not None,
        is_tied=is_tied,
        saw_this_code=is_tied and (bool(found.failing) or not outdated),
        suites=tuple(dict.fromkeys(passing_suites(verdict.case))),
        is_disputed=bool(found.disputed),
        failures=tuple(sorted({name for failed in found.open_failures for name in _failures_of(failed)})),
        false_passes=tuple(replace(error, citations=()) for error in _false_passes(verdict)),
        stale=own[0].clause if own and not found.failing else None,
        passes_on_its_own_base=verdict.outcome == "unknown" and 0 < doubts <= len(outdated) - len(own),
        run=run.verification.text if run else None,
        stored=located.stored,
        place=located.place,
        only_for=located.only_for,
    )


def _failures_of(run: Run) -> list[str]:
    """An empty name stands for tests that the run does not name."""
    summary = run.verification.summary
    return [*summary.failures, *[""] * (len(summary.failures) < summary.broken)] if summary else [""]


def _false_passes(verdict: Verdict) -> Iterator[Finding]:
    for error in (error for error in verdict.errors if error.rule in (STATEMENT_CONTRADICTED.id, TEST_MASKED.id)):
        if any(run.result != "passed" and run.ref in error.refs for run in runs_of_tests(verdict.case)):
            yield error
