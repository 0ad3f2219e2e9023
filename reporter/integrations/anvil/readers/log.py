"""Anvil's events.jsonl, numbered (local mode) or hashed (git mode)."""

import hashlib
import re
from collections import Counter
from datetime import datetime

from reporter.integrations.anvil.readers import parts
from reporter.integrations.anvil.records import Decision
from reporter.model.base import Ref
from reporter.model.events import Event
from reporter.sources.agents.rows import parse_time
from reporter.sources.bounds import brief
from reporter.sources.json_text import Row, label
from reporter.sources.reader import Reader, has_row, rows_into
from reporter.sources.source import Source

_NUMBERED = re.compile(r"E(\d{1,12})")
_KNOWN_FAMILIES = {
    "claim", "conflict_group", "evidence", "feature", "file_changed", "planning", "prd", "progress", "project", "state",
    "sync", "sync_mapping", "task",
}  # fmt: skip
_NOT_HASHED = "The event log is numbered and not hashed: a missing row shows, an edited one may not."
_UNKEYED = "The event log's hashes are unkeyed: they show an accident, not a rewrite or a cut tail."


class _Chain:
    """Checks that no row is missing and, in git mode, that none was edited."""

    def __init__(self, source: Source, checks: parts.IntegrityChecks) -> None:
        self.numbered = False
        self._source, self._checks = source, checks
        self._last: tuple[int, Ref | None, int] = (0, None, 0)
        self._ids: set[str] = set()
        self._awaited_parents: dict[str, Ref] = {}

    def admit(self, ref: Ref, row: Row, at: datetime) -> bool:
        """False for a row that a union merge has repeated."""
        if number := _NUMBERED.fullmatch(row["id"]):
            self._count(ref, row["id"], int(number[1]))
            self._source.note_time(ref, at)
            return True
        parent = row.get("parent_event_id") or ""
        fields = [
            parent,
            row["action"],
            row["target_kind"],
            row["target_id"],
            parts.canonical(row["payload_json"]).decode(),
        ]
        hashed = "\x1f".join([*fields, row["actor"], at.isoformat()]).encode(errors="surrogatepass")
        self._checks.compare("digest", ref, "an event's id", row["id"], f"E-{hashlib.sha256(hashed).hexdigest()[:12]}")
        if row["id"] in self._ids:
            return False
        self._ids.add(row["id"])
        self._awaited_parents.setdefault(parent, ref)
        return True

    def close(self) -> None:
        self._ids.add("")  # The first row has no parent.
        for parent, ref in self._awaited_parents.items():
            if parent in self._ids or not self._source.damaged:
                self._checks.compare(
                    "sequence", ref, "an event's parent", parent, parent if parent in self._ids else None
                )

    def _count(self, ref: Ref, name: str, number: int) -> None:
        last, last_ref, damaged_then = self._last
        # A gap that damaged lines fill is reported as damage.
        explained = 1 <= number - last <= 1 + self._source.damaged - damaged_then
        self._checks.compare(
            "sequence", ref, "an event's id", name, name if explained else f"E{last + 1:06d}", last_ref
        )
        self._last, self.numbered = (number, ref, self._source.damaged), True


class _EventLog:
    def __init__(self, source: Source) -> None:
        self._source, self._checks = source, parts.IntegrityChecks(source)
        self._chain = _Chain(source, self._checks)
        self._task_of_claim: dict[str, str] = {}
        self._claim_of_submission: dict[str, str] = {}
        self._newest_submission: dict[str, str] = {}
        self._unknown: Counter[str] = Counter()

    def read(self, ref: Ref, row: Row) -> None:
        at = parse_time(row["timestamp"])
        if not self._chain.admit(ref, row, at):
            return
        self._event(ref, row, at)
        if row["action"] == "planning.batch_applied":
            for operation in row["payload_json"]["operations"]:
                self._event(ref, row | operation, at)

    def close(self) -> None:
        self._chain.close()
        self._checks.close()
        self._source.limit(_NOT_HASHED if self._chain.numbered else _UNKEYED)
        if self._unknown:
            actions = ", ".join(f"`{action}` ({count})" for action, count in self._unknown.most_common(10))
            self._source.limit(f"Events of a kind that this reader does not interpret are not checked: {actions}.")

    def _event(self, ref: Ref, row: Row, at: datetime) -> None:
        payload, action = row["payload_json"], row["action"]
        target = {row["target_kind"]: row["target_id"]}
        claim = target.get("claim") or payload.get("claim_id")
        task = target.get("task") or payload.get("task_id") or self._task_of_claim.get(claim)
        event = Event(ref=ref, id=row["id"], at=at, action=action, actor=row["actor"], task=task, claim=claim)
        if action.partition(".")[0] not in _KNOWN_FAMILIES:
            self._unknown[label(action)] += 1
        self._interpret(event, payload)
        self._source.emit(event, row)

    def _interpret(self, event: Event, payload: Row) -> None:
        ref, at, emit = event.ref, event.at, self._source.emit
        match event.action:
            case "task.created" | "task.scored":
                if event.action == "task.created":
                    emit(parts.read_task(ref, payload, "log", at))
                parts.emit_score(self._source, ref, str(event.task), payload.get("scores"), "log", at)
            case "task.status_changed":
                event.detail = f"{payload.get('from')} to {payload.get('to')}"
            case "claim.created":
                claim = parts.read_lease(ref, payload, "log", at)
                self._task_of_claim[claim.id] = claim.task
                emit(claim)
            case "claim.renewed":
                event.lease_expires_at = parse_time(payload["lease_expires_at"])
            case "claim.released" | "claim.stale":
                event.detail = brief(self._source, payload.get("release_reason") or payload.get("reason") or "") or None
            case "evidence.submitted":
                self._submission(event, payload)
            case "task.applied":
                self._decision(event, payload)

    def _submission(self, event: Event, payload: Row) -> None:
        submission = parts.read_submission(event.ref, payload, payload["task_id"], "log", event.at)
        submission.proofs = [parts.read_proof(event.ref, given, self._checks) for given in payload.get("proofs") or []]
        self._newest_submission[submission.task] = event.detail = submission.id
        self._claim_of_submission[submission.id] = submission.claim
        self._source.emit(submission)

    def _decision(self, event: Event, payload: Row) -> None:
        named = payload.get("review_attempt_id") or (payload.get("rejection") or {}).get("review_attempt_id")
        decision = Decision(
            ref=event.ref,
            witness="log",
            task=payload["task_id"],
            submission=named or self._newest_submission.get(payload["task_id"]),
            reviewer=payload["reviewer"],
            accepted={"accepted": True, "rejected": False}[payload["decision"]],
            at=event.at,
            reason=payload.get("notes"),
        )
        event.detail, event.claim = payload["decision"], self._claim_of_submission.get(decision.submission or "")
        self._source.emit(decision)


def _is_event(row: Row) -> bool:
    return {"action", "target_kind", "payload_json", "id"} <= row.keys()


READER = Reader("Anvil event log", has_row(_is_event), rows_into(_EventLog))
