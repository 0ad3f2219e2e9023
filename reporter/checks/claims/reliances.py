"""The gates and texts that rest on a run."""

from collections.abc import Iterator
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.claims.ageing import staleness
from reporter.checks.claims.judged import judged_claims
from reporter.checks.claims.judgement import Staleness
from reporter.checks.claims.meaning import Moment
from reporter.checks.grouping import grouped
from reporter.checks.overview import gate_results
from reporter.checks.rule import Citation, Finding, Rule
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.suites import history_of
from reporter.model.base import Ref

_NAMED = 3


class Reliance(NamedTuple):
    run: Run
    who: str
    citation: Citation
    staleness: Staleness | None
    binding: bool
    """It is a gate or a last word, and it needs this very run to have passed."""
    since: int = 1
    mended: bool = False


@view
def reliances(case: Case) -> list[Reliance]:
    return [*_of_gates(case), *_of_texts(case)]


def _of_gates(case: Case) -> Iterator[Reliance]:
    gates = {gate.name: gate for gate in gate_results.ask(case)}.values()
    by_command = grouped(verification_runs(case) if gates else (), lambda run: id(run.command))
    for gate in gates:
        for run in (run for command in gate.commands for run in by_command.get(id(command), ())):
            stale = staleness(Moment(case, history_of(case, run), gate.place), run) if run.result == "passed" else None
            yield Reliance(run, gate.name, Citation(gate.ref), stale, binding=True)


def _of_texts(case: Case) -> Iterator[Reliance]:
    for judged in judged_claims(case):
        said, judgement = judged.said, judged.judgement
        is_placed = said.lead or (said.statement.is_of_the_change and judgement.standing == "stale")
        if judgement.run and is_placed and not judged.claim.dated and judgement.standing != "backed":
            who, citation = said.name[0].lower() + said.name[1:], Citation(said.statement.ref, judged.claim.sentence)
            # After a further change, a text is no longer about the run that failed.
            run = judgement.run
            moved_on = run.result == "failed" and history_of(case, run).changes.first(run.start, said.place)
            binding = judged.last_word and judgement.standing != "disputed" and not moved_on
            since = 2 if said.role == "pull-request" else judged.since
            yield Reliance(run, who, citation, judgement.staleness, binding, since, judged.mended)


def finding_on(rule: Rule, message: str, resting: list[Reliance], *cited: Ref | None, is_error: bool) -> Finding:
    """The message has `{}` for those who rest on the run."""
    names = list(dict.fromkeys(reliance.who for reliance in resting))[:_NAMED]
    start, _, end = message.rpartition("{}")
    return rule.broken(
        f"{start}{' and '.join(names)} {'rests' if len(names) == 1 else 'rest'}{end}",
        *cited,
        *(reliance.citation for reliance in resting[:_NAMED]),
        severity="error" if is_error else "warning",
        since=min(reliance.since for reliance in resting),
        mended=all(reliance.mended for reliance in resting),
    )
