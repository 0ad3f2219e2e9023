"""A bundle and its verdict, reduced to what indexes and releases show."""

from dataclasses import replace

from reporter.checks.branch import freshness
from reporter.checks.branch.rules import TEST_WEAKENED
from reporter.checks.repository.summary import Summary
from reporter.checks.repository.witness import deciding_state
from reporter.checks.runs.standing import telling_run
from reporter.checks.verdict import Verdict
from reporter.model.bundle import Bundle
from reporter.render import wording
from reporter.storage.located import BundleFile

_FINDINGS_KEPT = 10
_CALLED_OUT = 100


def summarise(located: BundleFile, bundle: Bundle, verdict: Verdict) -> Summary:
    declared, records = bundle.declarations, bundle.evidence.records
    times = wording.period(records)
    # Waivers come last, and a release page must show them however many other findings there are.
    findings = [*verdict.errors, *verdict.warnings][:_FINDINGS_KEPT] + verdict.waived[:_FINDINGS_KEPT]
    called_out = [each for each in verdict.findings if each.waived or each.rule == TEST_WEAKENED.id]
    run = telling_run(verdict.case)
    return Summary(
        name=located.name,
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
        called_out=tuple(replace(each, citations=()) for each in called_out[:_CALLED_OUT]),
        hollow=verdict.outcome == "pass" and verdict.short_of_a_pass is not None,
        saw_the_whole=_saw_the_whole(verdict),
        run=run.verification.text if run else None,
        stored=located.stored,
        place=located.place,
    )


def _saw_the_whole(verdict: Verdict) -> bool:
    case = verdict.case
    if not case.records.code_seen:
        state = deciding_state(case.records)
        return state is not None and state.when == "run"
    runs = freshness.fresh_passes(case) if verdict.outcome == "pass" else freshness.open_failures(case)
    seen = (freshness.code_seen(case, run) for run in runs if freshness.is_fresh(case, run))
    return any(each and not each.base_moved for each in seen)
