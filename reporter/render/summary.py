"""A bundle and its verdict, reduced to what indexes and releases show."""

from dataclasses import replace

from reporter.checks.repository.releases import Summary
from reporter.checks.verdict import Verdict
from reporter.model.bundle import Bundle
from reporter.render import wording

_FINDINGS_KEPT = 10


def summarise(name: str, bundle: Bundle, verdict: Verdict) -> Summary:
    declared, records = bundle.declarations, bundle.evidence.records
    times = wording.period(records)
    # Waivers come last, and a release page must show them however many other findings there are.
    findings = [*verdict.errors, *verdict.warnings][:_FINDINGS_KEPT] + verdict.waived[:_FINDINGS_KEPT]
    return Summary(
        name=name,
        title=wording.title(bundle),
        subject=wording.subject(records),
        task=wording.task(bundle),
        release=declared.release,
        supersedes=declared.supersedes,
        date=wording.date(bundle),
        ended_at=times[1] if times else None,
        consistent=verdict.consistent,
        outcome=verdict.outcome,
        acceptance=verdict.acceptance,
        findings=tuple(replace(each, citations=()) for each in findings),
        tally=tuple(wording.tally(verdict)),
        tests=verdict.counts.tests,
        versions=tuple((each.tool, each.version) for each in records.versions),
        amended=bool(declared.errata),
    )
