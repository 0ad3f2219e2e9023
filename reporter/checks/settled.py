"""What rules made of records that a shared bundle leaves out, such as an integration's. It is settled beforehand."""

from collections import Counter
from collections.abc import Iterator

from reporter.checks.case import Acceptance, Case, Outcome, Signal, acceptance, check, outcome
from reporter.checks.rule import Finding, Observation, all_rules, quote
from reporter.model.base import Ref
from reporter.model.change import GIT
from reporter.model.provenance import Settled

_WHERE = "`reporter report --branch -o DIR` shows it to the author"


def lost_with_the_records(whole: Case, shared: Case) -> list[Settled]:
    """List what the whole evidence shows, and the shared part does not."""
    kept = Counter((found.rule, found.state) for found in _answers(shared))
    lost = []
    for found in _answers(whole):
        kept[found.rule, found.state] -= 1
        lost += [found] if kept[found.rule, found.state] < 0 else []
    return lost


def _answers(case: Case) -> Iterator[Settled]:
    for found in dict.fromkeys(check.ask(case)):
        if isinstance(found, Finding) and not found.mended:
            cited = found.refs[0] if found.refs else GIT
            yield Settled(ref=_place(cited), rule=found.rule, state=found.severity, since=found.since)
    signals: list[Signal[Outcome] | Signal[Acceptance]] = [*outcome.ask(case), *acceptance.ask(case)]
    for signal in {signal.state: signal for signal in signals}.values():
        yield Settled(ref=_place(signal.ref or GIT), state=signal.state, since=signal.since)


def _place(ref: Ref) -> Ref:
    return Ref(source=ref.source, line=ref.line)


@check
def settled_findings(case: Case) -> Iterator[Observation]:
    for found in case.records.settled:
        if (rule := all_rules().get(found.rule or "")) and found.state in ("error", "warning"):
            message = f"{rule.summary}, by a part of {quote(found.ref.source)} that is not shared: {_WHERE}."
            yield rule.broken(message, found.ref, severity=found.state, since=found.since)


@outcome
def settled_outcome(case: Case) -> Iterator[Signal[Outcome]]:
    for found in case.records.settled:
        if found.state in ("pass", "fail", "unknown"):
            yield Signal(found.state, _why("outcome", found), found.ref, found.since)


@acceptance
def settled_acceptance(case: Case) -> Iterator[Signal[Acceptance]]:
    for found in case.records.settled:
        if found.state in ("accepted", "rejected", "pending"):
            yield Signal(found.state, _why("review", found), found.ref, found.since)


def _why(answer: str, found: Settled) -> str:
    return f"a part of {quote(found.ref.source)} that is not shared gives the {answer} as {found.state}"
