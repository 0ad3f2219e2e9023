"""Causes come before their effects, and each act lies within its window."""

from collections.abc import Iterator
from datetime import datetime

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TIME_ORDER, TIME_WINDOW
from reporter.checks.rule import Observation, quote, sentence, span
from reporter.integrations.anvil.records import Decision, Lease, Submission
from reporter.integrations.anvil.rules.work import Work, timestamp, was_running, works
from reporter.model.base import Ref
from reporter.model.events import Event

Moment = tuple[str, datetime | None, Ref]
"""What happened, when, and where that is written."""

_CLAIM_ENDINGS = {"claim.released": "was released", "claim.stale": "went stale"}


def act_name(record: Lease | Submission | Decision) -> str:
    match record:
        case Lease():
            return f"claim {quote(record.id)}"
        case Submission():
            return f"evidence {quote(record.id)}"
    return f"the review of {quote(record.task)}"


def _in_order(case: Case, cause: Moment | None, effect: Moment | None) -> Iterator[Observation]:
    if cause and effect and cause[1] and effect[1]:
        gap = span((cause[1] - effect[1]).total_seconds())
        message = sentence(f"{effect[0]} is dated {gap} before {cause[0]}")
        yield TIME_ORDER.expect(case.in_order(cause[1], effect[1]), message, effect[2], cause[2])


def _moment(record: Lease | Submission | Decision) -> Moment:
    return act_name(record), record.at, record.ref


@check
def work_happens_in_order(case: Case) -> Iterator[Observation]:
    for work in works(case):
        claimed = _moment(work.claim.record) if work.claim else None
        for act in work.submissions:
            submitted = _moment(act.record)
            yield from _in_order(case, claimed, submitted)
            for proof in act.record.proofs:
                captured = f"the proof of {quote(proof.command)}", proof.at, proof.ref
                yield from _in_order(case, claimed, captured)
                yield from _in_order(case, captured, submitted)
            for decision in work.decisions:
                yield from _in_order(case, submitted, _moment(decision.record))


@check
def runs_end_after_they_start(case: Case) -> Iterator[Observation]:
    sessions = {each.id: each for each in case.records.sessions}
    for run in case.records.runs:
        name = f"run {quote(run.id)}"
        yield from _in_order(
            case, ("its start", run.started_at, run.ref), (f"the end of {name}", run.ended_at, run.end_ref or run.ref)
        )
        session = sessions.get(run.session)
        if session and session.started_at and run.ended_at:
            # A run may come after the last row, if it failed before it wrote one, but never before the first.
            message = sentence(
                f"{name} ended {span(timestamp(session.started_at) - timestamp(run.ended_at))} before its session began"
            )
            yield TIME_WINDOW.expect(
                case.in_order(session.started_at, run.ended_at), message, run.end_ref or run.ref, session.ref
            )
    # A session's own rows may run backwards, which is `time.skew`; a capture reads one clock.
    for command in (each for each in case.records.commands if each.by == "capture"):
        ended = f"the end of {quote(command.text)}", command.ended_at, command.result_ref or command.ref
        yield from _in_order(case, ("its start", command.at, command.ref), ended)


@check
def submissions_lie_within_the_lease(case: Case) -> Iterator[Observation]:
    for work in works(case):
        if work.claim and work.claim.logged:  # Only the log shows renewals.
            for act in work.submissions:
                yield from _within_the_lease(case, work, work.claim.logged, act.record)


def _within_the_lease(case: Case, work: Work, claim: Lease, submission: Submission) -> Iterator[Observation]:
    grants: list[Lease | Event] = [claim, *work.events]
    leases = [(each.lease_expires_at, each.ref) for each in grants if each.lease_expires_at]
    endings = [(at, ref, "the lease of", "ended") for at, ref in sorted(leases, key=lambda each: each[0])[-1:]]
    endings += [(e.at, e.ref, "the", _CLAIM_ENDINGS[e.action]) for e in work.events if e.action in _CLAIM_ENDINGS]
    for end, ref, subject, verb in endings:
        if submission.at and not case.damaged(claim.ref.source):
            late = span((submission.at - end).total_seconds())
            message = sentence(f"{act_name(submission)} was submitted {late} after {subject} {act_name(claim)} {verb}")
            yield TIME_WINDOW.expect(case.in_order(submission.at, end), message, submission.ref, ref)


@check
def acts_lie_within_their_commands(case: Case) -> Iterator[Observation]:
    for work in works(case):
        for act in work.acts:
            record, command = act.record, act.command
            if record.at and command and command.at and command.ended_at and command.at <= command.ended_at:
                early = record.at < command.at
                gap = span((record.at - (command.at if early else command.ended_at)).total_seconds())
                when = "before the command that made it began" if early else "after the command that made it ended"
                message = sentence(f"{act_name(record)} is dated {gap} {when}")
                yield TIME_WINDOW.expect(was_running(case, command, record.at), message, record.ref, command.ref)
