"""Joins the tracker's log, its replies and the sessions: one `Work` for each lease (Anvil says claim) on a task."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar

from reporter.checks.case import Case, view
from reporter.checks.grouping import grouped
from reporter.integrations.anvil.records import Decision, GateVerdict, Lease, Proof, Receipt, Submission
from reporter.model.base import Ref
from reporter.model.events import Event
from reporter.model.order import timestamp, when
from reporter.model.session import Command

Witnessed = TypeVar("Witnessed", Lease, Submission, Decision)


@dataclass
class Act(Generic[Witnessed]):
    """One act on the tracker: as the log has it, as the reply has it, and the command that did it."""

    logged: Witnessed | None = None
    replied: Witnessed | None = None
    command: Command | None = None

    @property
    def record(self) -> Witnessed:
        """The log's account if there is one."""
        record = self.logged or self.replied
        assert record
        return record


@dataclass
class Work:
    """A lease and all that followed from it."""

    lease_id: str
    task: str
    lease: Act[Lease] | None = None
    submissions: list[Act[Submission]] = field(default_factory=list)
    decisions: list[Act[Decision]] = field(default_factory=list)
    verdicts: list[GateVerdict] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    captures: list[Proof] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)

    @property
    def submission(self) -> Act[Submission] | None:
        """A lease has one submission; more are a finding, and the last counts."""
        return self.submissions[-1] if self.submissions else None

    @property
    def acts(self) -> list[Act[Lease] | Act[Submission] | Act[Decision]]:
        return [*([self.lease] if self.lease else []), *self.submissions, *self.decisions]


@view
def log_sources(case: Case) -> list[str]:
    """The event logs that were read, also where none of their rows were kept."""
    return sorted({seal.ref.source for seal in case.records.seals if seal.kind == "sequence"})


@view
def works(case: Case) -> list[Work]:
    """Each lease's work, oldest first."""
    records = case.records
    by_lease: dict[str, Work] = {}
    for lease in _acts(case, records.of(Lease), "claim"):
        by_lease[lease.record.id] = Work(lease.record.id, lease.record.task, lease)
    for act in _acts(case, records.of(Submission), "submit"):
        by_lease.setdefault(act.record.claim, Work(act.record.claim, act.record.task)).submissions.append(act)
    for receipt in records.of(Receipt):
        by_lease.setdefault(receipt.claim, Work(receipt.claim, receipt.task)).receipts.append(receipt)
    for event in records.events:
        if work := by_lease.get(event.claim or ""):
            work.events.append(event)
    for capture in records.of(Proof):
        if work := by_lease.get(capture.claim or ""):
            work.captures.append(capture)
    found = sorted(by_lease.values(), key=lambda work: timestamp(work.acts[0].record.at if work.acts else None))
    _add_reviews(case, found)
    return found


@view
def _tracker_commands(case: Case) -> dict[Ref | None, Command]:
    return {run.result_ref: run for run in case.records.commands if "anvil" in run.programs or run.by == "capture"}


def _acts(case: Case, records: list[Witnessed], verb: str) -> list[Act[Witnessed]]:
    acts: dict[str, Act[Witnessed]] = {}
    for record in sorted(records, key=when):
        assert not isinstance(record, Decision)
        _witness(case, acts.setdefault(record.id, Act()), record)
    for act in acts.values():
        act.command = act.command or _command_without_reply(case, act.record.task, act.record.at, verb)
    return list(acts.values())


def _witness(case: Case, act: Act[Witnessed], record: Witnessed) -> None:
    if record.witness == "log":
        act.logged = act.logged or record
    elif not act.command:
        act.replied, act.command = record, _tracker_commands(case).get(record.ref)


def _command_without_reply(case: Case, task: str, at: datetime | None, verb: str) -> Command | None:
    """Without --json, the command is known by its words and by running at that moment."""
    for command in _tracker_commands(case).values():
        if at and verb in command.text and task in command.text and was_running(case, command, at):
            return command
    return None


def was_running(case: Case, command: Command, at: datetime) -> bool:
    """Whether a moment lies within a command's recorded time."""
    start, end = command.at, command.ended_at
    return bool(start and end and case.in_order(start, at) and case.in_order(at, end))


def _add_reviews(case: Case, found: list[Work]) -> None:
    by_submission = {act.record.id: work for work in found for act in work.submissions}
    by_task = grouped((work for work in found if work.submission), lambda work: work.task)

    def work_of(record: Decision | GateVerdict) -> Work:
        if work := by_submission.get(record.submission or ""):
            return work
        earlier = (w for w in reversed(by_task[record.task]) if when(w.submissions[0].record) <= when(record))
        if not (work := next(earlier, None)):  # The evidence has a review, and not what was reviewed.
            work = next((w for w in found if w.task == record.task and not w.lease_id), None) or Work("", record.task)
            found.extend([] if work.decisions or work.verdicts else [work])
        return work

    for decision in sorted(case.records.of(Decision), key=lambda decision: (decision.witness != "log", when(decision))):
        work = work_of(decision)
        unanswered = [act for act in work.decisions if decision.witness == "reply" and not act.replied]
        nearest = min(unanswered, key=lambda act: abs(when(act.record) - when(decision)), default=None)
        if not nearest:
            nearest = Act[Decision]()
            work.decisions.append(nearest)
        _witness(case, nearest, decision)
    for verdict in case.records.of(GateVerdict):
        work_of(verdict).verdicts.append(verdict)
