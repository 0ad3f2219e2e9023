"""Records in a few words, for the timeline and the list of commands. Backticks mark captured values."""

from reporter.checks.rule import plural, quote
from reporter.model.session import Command
from reporter.model.tracker import Event, GateVerdict, Proof, Reply, Score

_STATES = {
    "running": "still running when the record ends",
    "timeout": "timed out",
    "interrupted": "interrupted",
    "refused": "refused, never ran",
    "unanswered": "no result recorded",
}
_ACTIONS = {
    "claim.created": "claimed",
    "claim.renewed": "renewed the claim on",
    "claim.released": "released",
    "claim.stale": "ended the expired claim on",
    "evidence.submitted": "submitted evidence for",
}


def ending(command: Command) -> str:
    if command.state in _STATES:
        return _STATES[command.state]
    if command.exit_code is not None:
        return f"exit {command.exit_code}" + " in the background" * command.background
    if command.failed:
        return "failed"
    return "succeeded" if command.state == "exited" else "exit code not recorded"


def test_result(run: Command | Proof) -> str | None:
    """What the runners on a line counted."""
    parts = []
    for summary in (each.summary for each in run.verifications if each.summary):
        kinds = (
            (summary.passed, "passed"),
            (summary.failed, "failed"),
            (summary.errors, "in error"),
            (summary.skipped, "skipped"),
        )
        counts = [
            f"{count:,} {kind}" if summary.counted else f"{plural(count, 'package')} {kind}"
            for count, kind in kinds
            if count
        ]
        parts.append(", ".join(counts) or "no test ran")
    return "; ".join(parts) or None


def shows_failure(command: Command) -> bool:
    return command.failed or any(each.summary and each.summary.broken for each in command.verifications)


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
        parts.append(risk(score))
    if verdict:
        parts.append(f"gate {'passed' if verdict.passed else 'failed'}")
    return ", ".join(parts) or "ok"


def risk(score: Score) -> str:
    scores = ("blast radius", score.blast_radius), ("review risk", score.review_risk)
    return ", ".join(f"{name} {value}" for name, value in scores if value is not None)


def event(record: Event) -> str:
    actor, task = quote(record.actor), quote(record.task) if record.task else ""
    if record.action == "task.applied":
        return f"{actor} {'accepted' if record.detail == 'accepted' else 'rejected'} {task}"
    if verb := _ACTIONS.get(record.action):
        note = record.claim if record.action == "claim.created" else record.detail
        return f"{actor} {verb} {task}" + (f": {quote(note)}" if note else "")
    return " ".join(filter(None, (quote(record.action), task, record.detail and quote(record.detail))))


def capture(proof: Proof) -> str:
    ended = "before it had ended" if proof.exit_code == -1 else f"with exit {proof.exit_code}"
    filed = f"for claim {quote(proof.claim)}" if proof.claim else "for no claim"
    return f"The hook captured {quote(proof.command)} {ended}, {filed}"
