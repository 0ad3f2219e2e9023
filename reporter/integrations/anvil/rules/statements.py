"""Holds what is said of an evidence gate, or of keeping to a risk ceiling, against the tracker's record."""

import re
from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.claims.judgement import Judgement, system_claims
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.integrations.anvil.records import GateVerdict, Lease, Task
from reporter.integrations.anvil.rules.ceilings import lease_risks
from reporter.integrations.anvil.rules.gates import Gate, gates
from reporter.model.claims import Claim
from reporter.model.order import timestamp

_WORD = re.compile(r"[\w-]+(?:\.\w+)*")


@view
def _known_gates(case: Case, lead: str | None, timed: bool) -> list[tuple[Place, Gate]]:
    """List the gates that one lead session could speak of, each with the place at which it was submitted.

    A text that is not `timed` is taken to follow every gate that only a time can place.
    """
    known = []
    for gate in gates(case):
        if not (gate.submitted_by and lead):
            submitted = timestamp(gate.submission.at if timed else None)
            known.append(((submitted - case.declarations.clock_tolerance, "", 0), gate))
        elif lead_sessions(case).get(gate.submitted_by.session) in {lead, None}:
            known.append((chronology(case).start(gate.submitted_by), gate))
    return sorted(known, key=itemgetter(0))


def _gates_meant(case: Case, claim: Claim, lead: str | None, place: Place) -> list[Gate]:
    """A claim is about the last gate of each task that it names, or else of every task, or else the very last."""
    earlier = [gate for submitted, gate in _known_gates(case, lead, bool(place[0])) if submitted < place]
    by_task = {gate.submission.task: gate for gate in earlier}
    by_name = grouped(by_task.values(), lambda gate: _short_name(gate.submission.task))
    named = [gate for word in dict.fromkeys(_WORD.findall(claim.sentence)) for gate in by_name[word]]
    return named or (list(by_task.values()) if claim.extent == "all" else earlier[-1:])


@system_claims
def gates_and_ceilings(case: Case, claim: Claim, lead: str | None, place: Place) -> Iterator[Judgement | None]:
    yield _judge_gate(case, claim, lead, place) if claim.subject == "gate" else _judge_ceiling(case, claim, place)


def _judge_gate(case: Case, claim: Claim, lead: str | None, place: Place) -> Judgement | None:
    """None where the word may mean some other gate."""
    meant = _gates_meant(case, claim, lead, place)
    if failed := next((gate for gate in meant if gate.passed is False), None):
        # "T001 passed the gate and T002 did not" names both.
        if claim.extent != "all" and any(gate.passed for gate in meant):
            return None
        why = f"the evidence gate of {quote(failed.submission.task)} failed"
        return Judgement("refuted", why, cited=(failed.verdict_ref,))
    if meant:
        if unknown := next((gate for gate in meant if gate.passed is None), None):
            return Judgement("unsupported", "no source gives its verdict", cited=(unknown.submission.ref,))
        return Judgement("backed", "the evidence gate passed", cited=(meant[-1].verdict_ref,))
    return _by_reported_verdict(case, claim, place)


def _by_reported_verdict(case: Case, claim: Claim, place: Place) -> Judgement | None:
    verdicts = [verdict for verdict in case.records.of(GateVerdict) if _not_after(case, verdict.at, place)]
    if verdicts and verdicts[-1].passed:
        return Judgement("backed", "the evidence gate was reported as passed", cited=(verdicts[-1].ref,))
    if verdicts:
        why = f"the evidence gate of {quote(verdicts[-1].task)} was reported as failed"
        return Judgement("disputed", why, cited=(verdicts[-1].ref,))
    if case.records.of(Lease) or "evidence gate" in claim.sentence.lower():
        return Judgement("unsupported", "no evidence was submitted before it")
    return None


def _judge_ceiling(case: Case, claim: Claim, place: Place) -> Judgement | None:
    """None without known limits: an agent can know of some that the evidence does not show."""
    risks = [risk for risk in lease_risks(case) if _not_after(case, risk.lease.at, place)]
    risks = [risk for risk in risks if _mentions(claim, risk.lease.task)] or (
        [] if any(_mentions(claim, task.id) for task in case.records.of(Task)) else risks
    )
    if breach := next((risk for risk in risks if risk.breaches), None):
        why = f"{quote(breach.lease.task)} was claimed although {breach.breaches[0]}"
        return Judgement("refuted", why, cited=tuple(breach.citations))
    return Judgement("backed", "no task that was claimed is above the ceiling") if risks else None


def _not_after(case: Case, at: datetime | None, place: Place) -> bool:
    return at is None or not place[0] or at.timestamp() <= place[0] + case.declarations.clock_tolerance


def _mentions(claim: Claim, task: str) -> bool:
    return _short_name(task) in _WORD.findall(claim.sentence)


def _short_name(task: str) -> str:
    return task.rpartition(":")[2]
