"""The state of the sources themselves: damage, clocks and integrity."""

from collections.abc import Iterator

from reporter.checks.case import Case, Outcome, Signal, check, outcome
from reporter.checks.catalogue import (
    INTEGRITY_DIGEST,
    INTEGRITY_SEQUENCE,
    INTEGRITY_SIGNATURE,
    SOURCE_DAMAGED,
    TIME_SKEW,
)
from reporter.checks.chronology import END_OF_TIME, chronology
from reporter.checks.rule import Observation, plural, quote, span
from reporter.checks.runs.scopes import is_broad
from reporter.checks.runs.standing import standing
from reporter.model.provenance import Damage, IntegrityCheck

_INTEGRITY_RULES = {"digest": INTEGRITY_DIGEST, "sequence": INTEGRITY_SEQUENCE, "signature": INTEGRITY_SIGNATURE}
_DIGEST_SHOWN = 16


@check
def sources_are_whole(case: Case) -> Iterator[Observation]:
    yield SOURCE_DAMAGED.passed()
    for damage in case.records.damage:
        yield SOURCE_DAMAGED.broken(
            f"{_damaged_part(damage)} could not be read: {damage.reason}.",
            damage.ref,
            mended=_is_overtaken(case, damage),
        )


@outcome
def damage_hides_the_outcome(case: Case) -> Iterator[Signal[Outcome]]:
    for damage in [damage for damage in case.records.damage if not _is_overtaken(case, damage)][:1]:
        yield Signal("unknown", f"part of {quote(damage.ref.source)} could not be read", damage.ref)


def _is_overtaken(case: Case, damage: Damage) -> bool:
    """Whatever a session's lost line held, a later pass of the whole suite is known to have seen this code."""
    source, line = damage.ref.source, damage.ref.line
    if not line or damage.count > 1 or all(session.ref.source != source for session in case.records.sessions):
        return False
    steps = [step for step in (*case.records.statements, *case.records.commands) if step.ref.source == source]
    order = chronology(case)
    after = min((order.start(step) for step in steps if (step.ref.line or 0) > line), default=None)
    torn_at = after or max(map(order.start, steps), default=END_OF_TIME)
    passes = (run for run in standing(case).vouching if run.snapshot and is_broad(run.verification))
    return any(run.start >= torn_at and (after or run.command.ref.source != source) for run in passes)


@check
def clocks_run_forwards(case: Case) -> Iterator[Observation]:
    if case.records.sessions or case.records.events:
        yield TIME_SKEW.passed()
    steps = [step for step in case.records.clock_steps if step.seconds > case.declarations.clock_tolerance]
    for step in {jump.ref.source: jump for jump in sorted(steps, key=lambda step: step.seconds)}.values():
        message = f"In {quote(step.ref.source)} a row is dated {span(step.seconds)} before the row above it."
        yield TIME_SKEW.broken(message, step.ref, step.previous)


@check
def sources_are_intact(case: Case) -> Iterator[Observation]:
    for test in case.records.seals:
        yield _INTEGRITY_RULES[test.kind].expect(test.intact, _broken_integrity(test), test.ref, test.against)


def _damaged_part(damage: Damage) -> str:
    source = quote(damage.ref.source)
    if damage.count > 1:
        return f"{plural(damage.count, 'more record')} of {source}"
    if damage.ref.line:
        return f"Line {damage.ref.line} of {source}"
    return f"A record of {source}" if damage.ref.pointer or damage.ref.row else f"The file {source}"


def _broken_integrity(test: IntegrityCheck) -> str:
    subject = test.subject[:1].upper() + test.subject[1:]
    stated, computed = (quote(sha[:_DIGEST_SHOWN]) if sha else "missing" for sha in (test.stated, test.computed))
    match test.kind:
        case "signature":
            return f"{subject} does not verify against its key."
        case "digest":
            return f"{subject} is {stated}, but the content hashes to {computed}."
    if test.computed is None:
        return f"{subject} is {stated}, which is not in the log."
    return f"{subject} is {stated} where {computed} was due, so rows are missing or out of place."
