"""What Anvil's command line prints with --json, in a file of its own or inside a session."""

from reporter.integrations.anvil.readers.parts import emit_score, read_lease, read_submission, read_task
from reporter.integrations.anvil.records import Decision, GateVerdict, Reply
from reporter.model.base import Ref
from reporter.sources.agents.rows import parse_time
from reporter.sources.json_text import Row, as_object, present
from reporter.sources.reader import Reader
from reporter.sources.source import Source


def _recognises(source: Source) -> bool:
    reply = source.mapping
    return isinstance(reply["ok"], bool) and isinstance(reply["command"], str) and ("data" in reply or "error" in reply)


def _read(source: Source) -> None:
    reply, ref = source.document, source.ref()
    data = as_object(reply.get("data"))
    task, claim = as_object(data.get("task")), as_object(data.get("claim"))
    source.emit(
        Reply(
            ref=ref,
            command=reply["command"],
            ok=reply["ok"],
            task=task.get("id") or claim.get("task_id") or data.get("task_id"),
            status=task.get("status"),
            withheld_reason=data.get("withheld_reason"),
            error=(reply.get("error") or {}).get("message"),
        )
    )
    if reply["ok"] and reply["command"] == "claim" and claim:
        source.emit(read_lease(ref, claim, "reply"))
    if reply["ok"] and task.get("id"):
        _read_about_task(source, ref, reply["command"], data)


def _read_about_task(source: Source, ref: Ref, command: str, data: Row) -> None:
    task = data["task"]
    # A reply has no time of its own, but the task in it was updated by this very command if it changed anything.
    at = parse_time(task["updated_at"]) if task.get("updated_at") else None
    source.emit(read_task(ref, task, "reply", at))
    emit_score(source, ref, task["id"], task.get("scores"), "reply", at)
    if command == "submit":
        source.emit(read_submission(ref, data, task["id"], "reply", at))
    if command == "apply" and data.get("decision") in {"accepted", "rejected"}:
        verdict = present(data, "reason") | {"reviewer": data["reviewer"], "accepted": data["decision"] == "accepted"}
        source.emit(Decision(ref=ref, witness="reply", task=task["id"], at=at, **verdict))
    if gate := data.get("evidence_gate"):
        reported = {"passed": gate["passed"], "missing": gate.get("missing") or []}
        source.emit(GateVerdict(ref=ref, task=task["id"], submission=data.get("evidence_id"), at=at, **reported))


READER = Reader("Anvil reply", _recognises, _read, printed_by="anvil")
