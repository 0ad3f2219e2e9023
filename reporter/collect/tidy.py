"""Puts an attempt's records in order, and drops what is there twice or is not needed."""

from collections import defaultdict

from reporter.collect.hooks import proved_commands
from reporter.model.evidence import STEP_LISTS, Records
from reporter.model.provenance import Limit
from reporter.model.session import Session


def tidy(records: Records) -> None:
    copies = _drop_copied_sessions(records)
    for name in STEP_LISTS:
        happened = (step for step in getattr(records, name) if not step.rewound or name == "commands")
        kept = [step for step in happened if (step.ref.source, step.session) not in copies]
        setattr(records, name, sorted(kept, key=lambda step: (step.ref.source, step.step)))
    records.limits = list({limit.text: limit for limit in reversed(records.limits)}.values())[::-1]
    records.versions = list({(seen.tool, seen.version): seen for seen in reversed(records.versions)}.values())[::-1]
    records.facts = list({(fact.label, fact.value): fact for fact in reversed(records.facts)}.values())[::-1]
    _drop_unneeded_digests(records)


def _drop_unneeded_digests(records: Records) -> None:
    # The digest of a short output can be guessed, so it is kept only where a log already holds one.
    proved = set(proved_commands.ask(records))
    for command in records.commands:
        if command.text not in proved:
            command.output_digests = []


def _drop_copied_sessions(records: Records) -> set[tuple[str, str | None]]:
    """Keep one of a session that is there twice, as with a backup or an export beside the original."""
    by_id: dict[str, list[Session]] = defaultdict(list)
    for session in records.sessions:
        by_id[session.id].append(session)
    if len(by_id) == len(records.sessions):
        return set()

    steps: dict[tuple[str, str | None], set[object]] = defaultdict(set)
    for command in records.commands:
        steps[command.ref.source, command.session].add((command.at, command.text, command.exit_code))
    # Which of its remarks a long session keeps depends on how it goes on.
    for statement in (said for said in records.statements if said.speaker != "agent" or said.ends_turn):
        steps[statement.ref.source, statement.session].add((statement.at, statement.text))

    copies: set[tuple[str, str | None]] = set()
    for name, sessions in by_id.items():
        best = max(sessions, key=lambda session: (not session.lossy, len(steps[session.ref.source, name])))
        for other in sessions:
            key = other.ref.source, name
            if other.ref.source != best.ref.source and (other.lossy or steps[key] <= steps[best.ref.source, name]):
                copies.add(key)
                text = f"`{other.ref.source}` repeats the session in `{best.ref.source}`, so its steps are not counted."
                records.add(Limit(ref=other.ref, text=text))
    records.sessions = [kept for kept in records.sessions if (kept.ref.source, kept.id) not in copies]
    return copies
