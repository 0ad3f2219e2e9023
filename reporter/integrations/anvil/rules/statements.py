"""Holds what is said of an evidence gate, or of keeping to a risk ceiling, against the tracker's record."""

import re
from bisect import bisect_left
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


class _KnownGates:
    """The gates that one lead session could speak of, each from the place at which it was submitted."""

    def __init__(self, case: Case, lead: str | None, timed: bool) -> None:
        """A text that is not `timed` is taken to follow every gate that only a time can place."""
        self._all: list[tuple[Place, Gate]] = []
        for gate in gates(case):
            if not (gate.submitted_by and lead):
                submitted = timestamp(gate.submission.at if timed else None)
                self._all.append(((submitted - case.declarations.clock_tolerance, "", 0), gate))
            elif lead_sessions(case).get(gate.submitted_by.session) in {lead, None}:
                self._all.append((chronology(case).start(gate.submitted_by), gate))
        self._all.sort(key=itemgetter(0))
        self._by_task = grouped(self._all, lambda pair: pair[1].submission.task)
        self._tasks_called = grouped(self._by_task, _short_name)

    def named(self, claim: Claim, place: Place) -> list[Gate]:
        words = dict.fromkeys(_WORD.findall(claim.sentence))
        tasks = (task for word in words for task in self._tasks_called.get(word, ()))
        return [gate for task in tasks for gate in self._last(self._by_task[task], place)]

    def latest(self, place: Place, *, of_each_task: bool) -> list[Gate]:
        lists = self._by_task.values() if of_each_task else [self._all]
        return [gate for each in lists for gate in self._last(each, place)]

    def _last(self, known: list[tuple[Place, Gate]], place: Place) -> list[Gate]:
        count = bisect_left(known, place, key=itemgetter(0))
        return [known[count - 1][1]] if count else []


@view
def _known_gates(case: Case, lead: str | None, timed: bool) -> _KnownGates:
    return _KnownGates(case, lead, timed)


@system_claims
def gates_and_ceilings(case: Case, claim: Claim, lead: str | None, place: Place) -> Iterator[Judgement | None]:
    yield _judge_gate(case, claim, lead, place) if claim.subject == "gate" else _judge_ceiling(case, claim, place)


def _judge_gate(case: Case, claim: Claim, lead: str | None, place: Place) -> Judgement | None:
    """None where the word may mean some other gate."""
    known = _known_gates(case, lead, bool(place[0]))
    meant = known.named(claim, place) or known.latest(place, of_each_task=claim.extent == "all")
    if failed := next((gate for gate in meant if gate.passed is False), None):
        # "T001 passed the gate and T002 did not" names both.
        if claim.extent != "all" and any(gate.passed for gate in meant):
            return None
        why = f"the evidence gate of {quote(failed.submission.task)} failed"
        return Judgement("refuted", why, cited=(failed.verdict_ref,))
    if meant:
        unknown = next((gate for gate in meant if gate.passed is None), None)
        if unknown:
            return Judgement("unsupported", "no source gives its verdict", cited=(unknown.submission.ref,))
        return Judgement("backed", "the evidence gate passed", cited=(meant[-1].verdict_ref,))
    return _by_reported_verdict(case, claim, place)


def _by_reported_verdict(case: Case, claim: Claim, place: Place) -> Judgement | None:
    verdicts = [each for each in case.records.of(GateVerdict) if _not_after(case, each.at, place)]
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
    risks = [
        risk
        for risk in lease_risks(case)
        if (risk.by_the_runner or not case.records.sessions) and _not_after(case, risk.lease.at, place)
    ]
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
