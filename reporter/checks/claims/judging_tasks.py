"""Holds what is said of an evidence gate, or of keeping to a risk ceiling, against the tracker's record."""

import re
from datetime import datetime

from reporter.checks.case import Case
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.claims.judging import Judgement
from reporter.checks.rule import quote
from reporter.checks.tracker.ceilings import claimed_risks
from reporter.checks.tracker.gates import Gate, gates
from reporter.model.claims import Claim

_WORD = re.compile(r"[\w-]+(?:\.\w+)*")


def judge_gate(case: Case, claim: Claim, lead: str | None, place: Place) -> Judgement | None:
    """None where the word may mean some other gate."""
    known = [gate for gate in gates(case) if _could_mean(case, gate, lead, place)]
    latest = list({gate.submission.task: gate for gate in known}.values())
    named = [gate for gate in latest if _mentions(claim, gate.submission.task)]
    meant = named or (latest if claim.extent == "all" else known[-1:])
    if failed := next((gate for gate in meant if gate.passed is False), None):
        # "T001 passed the gate and T002 did not" names both.
        certain = claim.extent == "all" or not any(gate.passed for gate in meant)
        if not certain:
            return None
        why = f"the evidence gate of {quote(failed.submission.task)} failed"
        return Judgement("refuted", why, cited=(failed.verdict_ref,))
    if meant:
        unknown = next((gate for gate in meant if gate.passed is None), None)
        cited = (unknown.submission.ref,) if unknown else ()
        return Judgement("unsupported", "no source gives its verdict", cited=cited) if unknown else Judgement("backed")
    return _by_reported_verdict(case, claim, place)


def _by_reported_verdict(case: Case, claim: Claim, place: Place) -> Judgement | None:
    verdicts = [each for each in case.records.gate_verdicts if _not_after(case, each.at, place)]
    if verdicts and verdicts[-1].passed:
        return Judgement("backed")
    if verdicts:
        why = f"the evidence gate of {quote(verdicts[-1].task)} was reported as failed"
        return Judgement("disputed", why, cited=(verdicts[-1].ref,))
    if case.records.claims or "evidence gate" in claim.sentence.lower():
        return Judgement("unsupported", "no evidence was submitted before it")
    return None


def judge_ceiling(case: Case, claim: Claim, place: Place) -> Judgement | None:
    """None without known limits: an agent can know of some that the evidence does not show."""
    risks = [
        risk
        for risk in claimed_risks(case)
        if (risk.by_the_runner or not case.records.sessions) and _not_after(case, risk.claim.at, place)
    ]
    risks = [risk for risk in risks if _mentions(claim, risk.claim.task)] or (
        [] if any(_mentions(claim, task.id) for task in case.records.tasks) else risks
    )
    if breach := next((risk for risk in risks if risk.breaches), None):
        why = f"{quote(breach.claim.task)} was claimed although {breach.breaches[0]}"
        return Judgement("refuted", why, cited=tuple(breach.citations))
    return Judgement("backed") if risks else None


def _could_mean(case: Case, gate: Gate, lead: str | None, place: Place) -> bool:
    if gate.submitted_by and lead:
        own = lead_sessions(case).get(gate.submitted_by.session) in {lead, None}
        return own and chronology(case).start(gate.submitted_by) < place
    return _not_after(case, gate.submission.at, place)


def _not_after(case: Case, at: datetime | None, place: Place) -> bool:
    return at is None or not place[0] or at.timestamp() <= place[0] + case.declarations.clock_tolerance


def _mentions(claim: Claim, task: str) -> bool:
    return task.rpartition(":")[2] in _WORD.findall(claim.sentence)
