"""Anvil's events, captures and replies, for the timeline and for excerpts."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.rule import quote
from reporter.integrations.anvil.records import (
    Decision,
    GateVerdict,
    Lease,
    Proof,
    Receipt,
    Reply,
    Score,
    Submission,
    Task,
)
from reporter.model.base import Ref
from reporter.model.events import Event
from reporter.render.excerpts import plain, shown_as
from reporter.render.timeline import Entry, gists, timeline_entries

_ACTIONS = {
    "claim.created": "claimed",
    "claim.renewed": "renewed the claim on",
    "claim.released": "released",
    "claim.stale": "ended the expired claim on",
    "evidence.submitted": "submitted evidence for",
}
_LABELS = {"claim.created": "claim", "evidence.submitted": "submit", "task.applied": "review"}
_PLANNING = ("task.created", "task.scored", "task.status_changed")

shown_as(GateVerdict, 1, "evidence gate, as reported", "task", "passed", "missing")
shown_as(Submission, 2, "evidence submitted", "id", "task", "claim", "actor", "at", "commands", "files", "proofs")
shown_as(Lease, 3, "claim", "id", "task", "actor", "at", "lease_expires_at")
shown_as(Decision, 4, "review", "task", "submission", "reviewer", "accepted", "at", "reason")
shown_as(Receipt, 5, "signed acceptance proof", "task", "claim", "actor", "signer", "proofs")
shown_as(Proof, 6, "capture", "command", "exit_code", "at", "output_sha256", "claim", "output")
shown_as(Reply, 29, "reply", "command", "ok", "error", "task", "status", "withheld_reason")
shown_as(Task, 30, "task", "id", "title", "required_evidence")
shown_as(Score, 31, "scores", "task", "blast_radius", "review_risk")


@plain.register
def _(proof: Proof) -> str:
    result = f"exit {proof.exit_code} at {plain(proof.at)}, output {(proof.output_sha256 or '')[:8]}"
    return f"{proof.command} ({result})" if proof.command else proof.kind


@timeline_entries
def events_and_captures(case: Case) -> Iterator[Entry]:
    for event in (event for event in case.records.events if event.task and event.action not in _PLANNING):
        yield Entry(event, "notable", "Event log", _event(event), _LABELS.get(event.action))
    # The hook also catches lines that only mention a test command, such as the submit itself.
    for proof in (proof for proof in case.records.of(Proof) if proof.claim or proof.verifications):
        yield Entry(proof, "notable", "Capture hook", _capture(proof), "capture")


@gists
def what_anvil_replied(case: Case) -> Iterator[tuple[Ref, str]]:
    records = case.records
    verdicts = {verdict.ref: verdict for verdict in records.of(GateVerdict)}
    scores = {score.ref: score for score in records.of(Score)}
    yield from ((command.result_ref or command.ref, "") for command in records.commands if "anvil" in command.programs)
    for answer in records.of(Reply):
        yield answer.ref, reply(answer, verdicts.get(answer.ref), scores.get(answer.ref))


def reply(record: Reply, verdict: GateVerdict | None = None, score: Score | None = None) -> str:
    if not record.ok:
        return f"refused: {quote(record.error)}"
    if record.command == "next" and not record.task:
        return f"no task offered: {quote(record.withheld_reason)}" if record.withheld_reason else "no task offered"
    parts = []
    if record.task:
        verb = {"next": "offered ", "claim": "claimed "}.get(record.command, "")
        parts.append(
            f"{verb}{quote(record.task)}" + (f" is {quote(record.status)}" if record.status and not verb else "")
        )
    if score and record.command in {"next", "show"}:
        parts.append(_risk(score))
    if verdict:
        parts.append(f"gate {'passed' if verdict.passed else 'failed'}")
    return ", ".join(parts) or "ok"


def _risk(score: Score) -> str:
    scores = ("blast radius", score.blast_radius), ("review risk", score.review_risk)
    return ", ".join(f"{name} {value}" for name, value in scores if value is not None)


def _event(record: Event) -> str:
    actor, task = quote(record.actor), quote(record.task) if record.task else ""
    if record.action == "task.applied":
        return f"{actor} {'accepted' if record.detail == 'accepted' else 'rejected'} {task}"
    if verb := _ACTIONS.get(record.action):
        note = record.claim if record.action == "claim.created" else record.detail
        return f"{actor} {verb} {task}" + (f": {quote(note)}" if note else "")
    return " ".join(filter(None, (quote(record.action), task, record.detail and quote(record.detail))))


def _capture(proof: Proof) -> str:
    ended = "before it had ended" if proof.exit_code == -1 else f"with exit {proof.exit_code}"
    filed = f"for claim {quote(proof.claim)}" if proof.claim else "for no claim"
    return f"The hook captured {quote(proof.command)} {ended}, {filed}"
