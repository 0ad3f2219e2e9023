"""Narrows a tracker's log to the work that the bundle is about. Integrity checks are kept for the whole log."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

from reporter.collect.hooks import narrowing
from reporter.integrations.anvil.records import Decision, GateVerdict, Lease, Proof, Receipt, Score, Submission, Task
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.evidence import Records
from reporter.model.provenance import Limit

_CLAIMING = re.compile(r"""\b(?:claim|submit)\s+(?:--?[\w-]+(?:[= ]\S+)??\s+){0,8}?["']?((?:[\w.-]+:)?T\d[\w.]*)""")
_HOOK_DELAY = timedelta(seconds=10)


@narrowing
def narrow(records: Records, scope: Sequence[str]) -> Iterator[Limit]:
    """Keep the tasks in `scope` or, without one, the claims that the sessions worked on."""
    if not records.events:
        return
    if scope:
        tasks = _tasks_in_scope(records, scope)
        claims = {claim.id for claim in records.of(Lease) if claim.task in tasks}
    elif records.sessions:
        claims = _claims_of_sessions(records)
        tasks = {claim.task for claim in records.of(Lease) if claim.id in claims}
    else:
        return
    yield _keep(records, tasks, claims, by_scope=bool(scope))


def _tasks_in_scope(records: Records, scope: Sequence[str]) -> set[str]:
    known = {event.task for event in records.events if event.task} | {task.id for task in records.of(Task)}
    tasks: set[str] = set()
    for pattern in scope:
        if not (matched := {task for task in known if fnmatchcase(task, pattern)}):
            cure = did_you_mean(pattern, known) or "Name a task of the log."
            raise ReporterError(f"The manifest's scope names `{pattern}`, and the event log has no such task.", cure)
        tasks |= matched
    return tasks


def _claims_of_sessions(records: Records) -> set[str]:
    replied = [lease for lease in records.of(Lease) if lease.witness == "reply"]
    submitted = [sent for sent in records.of(Submission) if sent.witness == "reply"]
    claims = {lease.id for lease in replied} | {sent.claim for sent in submitted}
    answered = {lease.task for lease in replied} | {sent.task for sent in submitted}
    # Without --json there is no reply to give the claim's id, so the task and the time must do.
    named = {
        task for command in records.commands if "anvil" in command.programs for task in _CLAIMING.findall(command.text)
    }
    logged = [lease for lease in records.of(Lease) if lease.witness == "log"]
    meanwhile = [lease for lease in logged if _during_a_session(records, lease.at)]
    claims |= {lease.id for lease in meanwhile if lease.task in named}
    unplaced = named - answered - {lease.task for lease in meanwhile}
    claims |= {lease.id for lease in logged if lease.task in unplaced}
    if claims or named:
        return claims
    # No command shows a claim: it was made through another tool, or before the session.
    if meanwhile:
        return {lease.id for lease in meanwhile}
    return {lease.id for lease in logged} if len({lease.task for lease in logged}) == 1 else set()


def _during_a_session(records: Records, at: datetime | None) -> bool:
    spans = ((session.started_at, session.ended_at) for session in records.sessions)
    return any(at and start and end and start - at <= _HOOK_DELAY and at - end <= _HOOK_DELAY for start, end in spans)


def _keep(records: Records, tasks: set[str], claims: set[str], *, by_scope: bool) -> Limit:
    first, rows = records.events[0], len(records.events)
    others = {lease.task for lease in records.of(Lease) if lease.id not in claims} - tasks
    dropped = {sent.id for sent in records.of(Submission) if sent.claim not in claims}
    records.events = [row for row in records.events if (row.claim in claims if row.claim else row.task in tasks)]
    records.keep(Task, lambda task: task.id in tasks or task.witness == "reply")
    records.keep(Score, lambda score: score.task in tasks or score.witness == "reply")
    records.keep(Lease, lambda lease: lease.id in claims)
    records.keep(Submission, lambda sent: sent.claim in claims)
    records.keep(Receipt, lambda receipt: receipt.claim in claims)
    records.keep(Decision, lambda review: review.task in tasks and review.submission not in dropped)
    records.keep(GateVerdict, lambda verdict: verdict.task in tasks and verdict.submission not in dropped)
    commands = {command for sent in records.of(Submission) for command in sent.commands}
    records.keep(Proof, lambda proof: proof.claim in claims or not proof.claim)
    records.keep(Proof, lambda proof: proof.claim or _during_a_session(records, proof.at) or proof.command in commands)
    basis = "the manifest's scope" if by_scope else "the session's claims"
    text = f"The event log was narrowed to {basis}: {len(records.events):,} of its {rows:,} rows are kept."
    if others:
        text += f" Work on {len(others):,} other task{'s' * (len(others) > 1)} is not checked; `scope` adds tasks."
    return Limit(ref=first.ref.model_copy(update={"line": None}), text=text)
