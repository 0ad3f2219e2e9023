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
    replied = [each for each in records.of(Lease) if each.witness == "reply"]
    submitted = [each for each in records.of(Submission) if each.witness == "reply"]
    claims = {each.id for each in replied} | {each.claim for each in submitted}
    answered = {each.task for each in replied} | {each.task for each in submitted}
    # Without --json there is no reply to give the claim's id, so the task and the time must do.
    named = {
        task for command in records.commands if "anvil" in command.programs for task in _CLAIMING.findall(command.text)
    }
    logged = [each for each in records.of(Lease) if each.witness == "log"]
    meanwhile = [each for each in logged if _during_a_session(records, each.at)]
    claims |= {each.id for each in meanwhile if each.task in named}
    unplaced = named - answered - {each.task for each in meanwhile}
    claims |= {each.id for each in logged if each.task in unplaced}
    if claims or named:
        return claims
    # No command shows a claim: it was made through another tool, or before the session.
    if meanwhile:
        return {each.id for each in meanwhile}
    return {each.id for each in logged} if len({each.task for each in logged}) == 1 else set()


def _during_a_session(records: Records, at: datetime | None) -> bool:
    return at is not None and any(
        each.started_at and each.ended_at and each.started_at - at <= _HOOK_DELAY and at - each.ended_at <= _HOOK_DELAY
        for each in records.sessions
    )


def _keep(records: Records, tasks: set[str], claims: set[str], *, by_scope: bool) -> Limit:
    first, rows = records.events[0], len(records.events)
    others = {each.task for each in records.of(Lease) if each.id not in claims} - tasks
    dropped = {each.id for each in records.of(Submission) if each.claim not in claims}
    records.events = [e for e in records.events if (e.claim in claims if e.claim else e.task in tasks)]
    records.keep(Task, lambda each: each.id in tasks or each.witness == "reply")
    records.keep(Score, lambda each: each.task in tasks or each.witness == "reply")
    records.keep(Lease, lambda each: each.id in claims)
    records.keep(Submission, lambda each: each.claim in claims)
    records.keep(Receipt, lambda each: each.claim in claims)
    records.keep(Decision, lambda each: each.task in tasks and each.submission not in dropped)
    records.keep(GateVerdict, lambda each: each.task in tasks and each.submission not in dropped)
    commands = {command for each in records.of(Submission) for command in each.commands}
    records.keep(
        Proof, lambda e: e.claim in claims if e.claim else _during_a_session(records, e.at) or e.command in commands
    )
    basis = "the manifest's scope" if by_scope else "the session's claims"
    text = f"The event log was narrowed to {basis}: {len(records.events):,} of its {rows:,} rows are kept."
    if others:
        text += f" Work on {len(others):,} other task{'s' * (len(others) > 1)} is not checked; `scope` adds tasks."
    return Limit(ref=first.ref.model_copy(update={"line": None}), text=text)
