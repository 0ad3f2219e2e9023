"""Whether the code changed after the run that a gate or a statement rests on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.chronology import Place, lead_sessions
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.overview import gate_results
from reporter.checks.rule import Citation, Finding, Observation
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.history import History, histories
from reporter.checks.runs.runs import VerificationRun, verification_runs
from reporter.checks.runs.scopes import covers, enclosing, folder_of, resolve
from reporter.checks.statements.judged import judged_claims
from reporter.model.base import Ref
from reporter.model.session import Edit


@dataclass(slots=True)
class Reliance:
    """A gate or a text that rests on a run."""

    run: VerificationRun
    who: str
    ref: Ref
    place: Place
    final: bool
    sentence: str | None = None
    whole: bool = True
    """It needs all that the run took in, so a later run of a part does not renew it."""
    part: bool = False
    """It speaks of a part of the project, which a change elsewhere may leave alone."""

    @property
    def citation(self) -> Citation:
        return Citation(self.ref, self.sentence)


@dataclass(slots=True)
class _Stale:
    run: VerificationRun
    change: Change
    certain: bool
    reliances: list[Reliance] = field(default_factory=list)


@view
def reliances(case: Case) -> list[Reliance]:
    """Of texts, only those that end a turn: in the middle of one, an agent often recalls a run as it edits."""
    found = [
        Reliance(run, gate.name, gate.ref, gate.place, True)
        for gate in {gate.name: gate for gate in gate_results.ask(case)}.values()
        for command in gate.commands
        for run in _runs_by_command(case).get(id(command), ())
    ]
    for each in judged_claims(case):
        said, claim, run = each.said, each.claim, each.judgement.run
        if run and said.lead and not claim.dated and (said.final or said.statement.ends_turn):
            final = said.final and each.judgement.standing != "disputed"
            whole = claim.extent == "suite" or (claim.extent != "part" and claim.passed is not None)
            who = said.name[0].lower() + said.name[1:]
            part = claim.extent == "part"
            found.append(Reliance(run, who, said.statement.ref, said.place, final, claim.sentence, whole, part))
    return found


@view
def _runs_by_command(case: Case) -> dict[int, list[VerificationRun]]:
    return grouped(verification_runs(case), lambda run: id(run.command))


def who_rests(resting: list[Reliance]) -> str:
    names = list(dict.fromkeys(each.who for each in resting))[:3]
    return f"{' and '.join(names)} {'rests' if len(names) == 1 else 'rest'}"


@check
def runs_are_of_the_final_code(case: Case) -> Iterator[Observation]:
    passing = [each for each in reliances(case) if each.run.result == "passed"]
    if passing:
        yield TEST_STALE.passed()
    found: dict[object, _Stale] = {}
    for reliance in passing:
        history = histories(case)[lead_sessions(case).get(reliance.run.command.session)]
        if stale := _stale(history, reliance):
            found.setdefault((stale.run, stale.certain), stale).reliances.append(reliance)
    for certain in (True, False):
        yield from folded([each for each in found.values() if each.certain is certain], _finding)


def _stale(history: History, reliance: Reliance) -> _Stale | None:
    run, place = reliance.run, reliance.place
    change = history.changes.between(run.start, place)
    if change is None:
        return None
    last = history.latest(("passed", run.verification.kind), place) or run
    if since_last := history.changes.between(last.start, place):
        certain = since_last.certain and reliance.final and run.verification.kind == "test"
        return _Stale(last, since_last, certain and not (reliance.part and _lies_elsewhere(since_last, last)))
    if reliance.whole and change.certain and not covers(history.scopes[last], history.scopes[run]):
        return _Stale(run, change, certain=False)
    return None


def _lies_elsewhere(change: Change, run: VerificationRun) -> bool:
    edit = change.step
    return isinstance(edit, Edit) and folder_of(run) not in enclosing(resolve(edit.cwd, edit.path))


def _finding(stale: _Stale) -> Finding:
    run = stale.run
    return TEST_STALE.broken(
        f"{stale.change.deed} after the last passing run of {run.name}, on which {who_rests(stale.reliances)}.",
        stale.change.step.ref,
        run.ref,
        *(each.citation for each in stale.reliances[:3]),
        severity="error" if stale.certain else "warning",
    )
