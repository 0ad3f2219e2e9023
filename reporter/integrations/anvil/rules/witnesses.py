"""The tracker's log and its replies tell of the same acts in the same terms."""

from collections.abc import Iterator
from itertools import pairwise

from reporter.checks.case import Case, check
from reporter.checks.catalogue import CROSS_MISMATCH, CROSS_UNWITNESSED
from reporter.checks.rule import Observation, Severity, quote, sentence, span
from reporter.integrations.anvil.records import Decision, Lease, Receipt, Submission
from reporter.integrations.anvil.rules.times import act_name
from reporter.integrations.anvil.rules.work import Work, log_sources, works
from reporter.model.base import Ref

_SHARED_FIELDS = {
    Lease: {"task": "task", "actor": "actor"},
    Submission: {"task": "task", "claim": "claim", "actor": "submitter", "commands": "commands", "files": "files"},
    Decision: {"reviewer": "reviewer", "accepted": "decision"},
}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "accepted" if value else "rejected"
    return quote(", ".join(value) if isinstance(value, list) else value)


@check
def the_log_has_what_the_replies_saw(case: Case) -> Iterator[Observation]:
    if not (logs := log_sources(case)):
        return
    severity: Severity | None = "warning" if any(map(case.damaged, logs)) else None
    for work in works(case):
        nearest = work.events[-1].ref if work.events else Ref(source=logs[0])
        for act in work.acts:
            if act.replied:
                message = f"Anvil's reply reports {act_name(act.replied)}, which the event log does not have."
                yield CROSS_UNWITNESSED.expect(act.logged, message, act.replied.ref, nearest, severity=severity)
        accepted = any(act.logged and act.logged.accepted for act in work.decisions)
        for receipt in work.receipts:
            message = f"A signed proof says that claim {quote(receipt.claim)} was accepted, and the event log does not."
            yield CROSS_UNWITNESSED.expect(accepted, message, receipt.ref, nearest, severity=severity)


@check
def replies_agree_with_the_log(case: Case) -> Iterator[Observation]:
    for work in works(case):
        for act in work.acts:
            if not ((logged := act.logged) and (replied := act.replied)):
                continue
            name = act_name(logged)
            for field, label in _SHARED_FIELDS[type(logged)].items():
                ours, theirs = getattr(logged, field), getattr(replied, field)
                message = f"For the {label} of {name} the log has {_shown(ours)}, and Anvil's reply {_shown(theirs)}."
                yield CROSS_MISMATCH.expect(ours == theirs, message, logged.ref, replied.ref)
            # With a command to compare it to, a wrong time is `time.window`.
            if logged.at and replied.at and not act.command:
                same = case.in_order(logged.at, replied.at) and case.in_order(replied.at, logged.at)
                message = (
                    f"The log and Anvil's reply date {name} {span((logged.at - replied.at).total_seconds())} apart."
                )
                yield CROSS_MISMATCH.expect(same, message, logged.ref, replied.ref)


@check
def submissions_belong_to_their_lease(case: Case) -> Iterator[Observation]:
    for work in works(case):
        yield from _owned(work)
        logged = [act.logged for act in work.submissions if act.logged]
        for first, second in pairwise(logged):
            message = f"Claim {quote(work.lease_id)} has two submissions, {quote(first.id)} and {quote(second.id)}."
            yield CROSS_MISMATCH.broken(message, first.ref, second.ref)
        for decision in (act.logged for act in work.decisions if act.logged):
            if logged and decision.submission:
                message = (
                    f"The review names {quote(decision.submission)}, but the submission is {quote(logged[-1].id)}."
                )
                yield CROSS_MISMATCH.expect(decision.submission == logged[-1].id, message, decision.ref, logged[-1].ref)


def _owned(work: Work) -> Iterator[Observation]:
    if not work.lease:
        return
    lease = work.lease.record
    held = f"{act_name(lease)} is by {quote(lease.actor)} for {quote(lease.task)}"
    later: list[tuple[str, Submission | Receipt]] = [(act_name(act.record), act.record) for act in work.submissions]
    later += [("its signed proof", receipt) for receipt in work.receipts]
    for name, record in later:
        message = sentence(f"{held}, but {name} is by {quote(record.actor)} for {quote(record.task)}")
        yield CROSS_MISMATCH.expect(
            (record.actor, record.task) == (lease.actor, lease.task), message, lease.ref, record.ref
        )
    if replied := work.lease.replied:
        for event in (event for event in work.events if event.action in {"claim.created", "evidence.submitted"}):
            message = sentence(f"{held}, but the log's {quote(event.action)} row has the actor {quote(event.actor)}")
            yield CROSS_MISMATCH.expect(event.actor == lease.actor, message, event.ref, replied.ref)
