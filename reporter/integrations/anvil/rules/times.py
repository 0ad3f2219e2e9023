"""Causes come before their effects, and each act lies within its window."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TIME_WINDOW
from reporter.checks.rule import Observation, quote, sentence, span
from reporter.checks.times import Moment, cause_precedes_effect
from reporter.integrations.anvil.records import Decision, Lease, Submission
from reporter.integrations.anvil.rules.work import Work, was_running, works
from reporter.model.events import Event

_LEASE_ENDINGS = {"claim.released": "was released", "claim.stale": "went stale"}


def act_name(record: Lease | Submission | Decision) -> str:
    match record:
        case Lease():
            return f"claim {quote(record.id)}"
        case Submission():
            return f"evidence {quote(record.id)}"
    return f"the review of {quote(record.task)}"


def _moment(record: Lease | Submission | Decision) -> Moment:
    return act_name(record), record.at, record.ref


@check
def work_happens_in_order(case: Case) -> Iterator[Observation]:
    for work in works(case):
        claimed = _moment(work.lease.record) if work.lease else None
        for act in work.submissions:
            submitted = _moment(act.record)
            yield from cause_precedes_effect(case, claimed, submitted)
            for proof in act.record.proofs:
                captured = f"the proof of {quote(proof.command)}", proof.at, proof.ref
                yield from cause_precedes_effect(case, claimed, captured)
                yield from cause_precedes_effect(case, captured, submitted)
            for decision in work.decisions:
                yield from cause_precedes_effect(case, submitted, _moment(decision.record))


@check
def submissions_lie_within_the_lease(case: Case) -> Iterator[Observation]:
    for work in works(case):
        if work.lease and work.lease.logged:  # Only the log shows renewals.
            for act in work.submissions:
                yield from _within_the_lease(case, work, work.lease.logged, act.record)


def _within_the_lease(case: Case, work: Work, lease: Lease, submission: Submission) -> Iterator[Observation]:
    grants: list[Lease | Event] = [lease, *work.events]
    leases = [(grant.lease_expires_at, grant.ref) for grant in grants if grant.lease_expires_at]
    endings = [(at, ref, "the lease of", "ended") for at, ref in sorted(leases, key=lambda expiry: expiry[0])[-1:]]
    endings += [(row.at, row.ref, "the", verb) for row in work.events if (verb := _LEASE_ENDINGS.get(row.action))]
    for end, ref, subject, verb in endings:
        if submission.at and not case.damaged(lease.ref.source):
            late = span((submission.at - end).total_seconds())
            message = sentence(f"{act_name(submission)} was submitted {late} after {subject} {act_name(lease)} {verb}")
            yield TIME_WINDOW.expect(case.in_order(submission.at, end), message, submission.ref, ref)


@check
def acts_lie_within_their_commands(case: Case) -> Iterator[Observation]:
    for work in works(case):
        for act in work.acts:
            record, command = act.record, act.command
            if record.at and command and command.at and command.ended_at and command.at <= command.ended_at:
                early = record.at < command.at
                gap = span((record.at - (command.at if early else command.ended_at)).total_seconds())
                side = "before the command that made it began" if early else "after the command that made it ended"
                message = sentence(f"{act_name(record)} is dated {gap} {side}")
                yield TIME_WINDOW.expect(was_running(case, command, record.at), message, record.ref, command.ref)
