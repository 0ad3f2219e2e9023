"""Every claim of the agents' messages and the envelopes, with what the evidence makes of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.runs.history import END_OF_TIME, History, histories, whole_history
from reporter.checks.runs.scopes import resolve
from reporter.checks.statements.judging import SYSTEM_SUBJECTS, Judge, Judgement, admissions, judge_by_system
from reporter.model.claims import Claim
from reporter.model.session import Statement


@dataclass(slots=True)
class Said:
    """A text, and the point in the work at which it was written."""

    statement: Statement
    place: Place
    lead: str | None
    """None if its session is not in the bundle."""
    final: bool
    """It is the work's last word, or was given as a turn's answer."""
    name: str
    admitted: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.admitted = admissions(self.statement.claims)


@dataclass(slots=True)
class Judged:
    said: Said
    claim: Claim
    judgement: Judgement


@view
def judged_claims(case: Case) -> list[Judged]:
    return [
        Judged(said, claim, judgement)
        for said in _texts(case)
        for claim in said.statement.claims
        if claim.success and (judgement := _judge(case, said, claim))
    ]


def _texts(case: Case) -> list[Said]:
    statements = case.records.statements
    if not any(statement.claims for statement in statements):
        return []
    order, leads = chronology(case), lead_sessions(case)
    spoken = sorted((each for each in statements if each.speaker in {"agent", "pull-request"}), key=order.start)
    closing = {each.session: each for each in spoken if each.speaker == "agent"}
    texts = []
    for statement in (each for each in spoken if each.claims):
        lead = leads.get(statement.session)
        final = lead == statement.session and closing.get(lead) is statement
        name = "The closing message" if final else "An earlier message"
        if statement.speaker == "pull-request":
            name = "The pull request's text"
        elif lead != statement.session:
            name = "A sub-agent's message"
        texts.append(Said(statement, order.start(statement), lead, final, name))
    return [*texts, *_envelopes(case, texts)]


def _envelopes(case: Case, texts: list[Said]) -> Iterator[Said]:
    """Those that say something which their session does not. A message that one repeats becomes final."""
    finals = [each for each in case.records.statements if each.speaker == "envelope" and each.claims]
    by_wording = grouped(texts if finals else (), lambda said: _wording(said.statement))
    for statement in finals:
        place = _end_of_turn(case, statement)
        same = by_wording.get(_wording(statement), [])
        same = [each for each in same if statement.session in {None, each.statement.session}]
        if not same:
            yield Said(statement, place, lead_sessions(case).get(statement.session), True, "The envelope's final text")
        elif not (said := ([each for each in same if each.place <= place] or same)[-1]).final:
            said.final, said.name = True, "The message that an envelope gives as final"


def _wording(statement: Statement) -> tuple[str, ...]:
    return tuple(claim.sentence for claim in statement.claims)


def _end_of_turn(case: Case, statement: Statement) -> Place:
    ended = _run_ends(case).get(statement.ref.source) or statement.at
    return (ended.timestamp() + case.declarations.clock_tolerance, "", 0) if ended else END_OF_TIME


@view
def _run_ends(case: Case) -> dict[str, datetime | None]:
    """By the source of the envelope that reports on the run."""
    ends: dict[str | None, datetime | None] = {run.id: run.ended_at for run in case.records.runs}
    return {each.ref.source: ends.get(each.run) for each in case.records.envelopes}


def _judge(case: Case, said: Said, claim: Claim) -> Judgement | None:
    judgement: Judgement | None
    if claim.subject in SYSTEM_SUBJECTS:
        judgement = judge_by_system(case, claim, said.lead, said.place)
    else:
        judgement = _judge_runs(case, said, claim)
    if judgement and said.lead is None and judgement.standing != "backed":
        why = (
            judgement.why if judgement.run or judgement.cited else "the evidence holds no session or run that shows it"
        )
        return judgement._replace(standing="unsupported", why=why)
    return judgement


def _judge_runs(case: Case, said: Said, claim: Claim) -> Judgement:
    own, captured = histories(case)[said.lead], histories(case)[None]
    if said.lead is None:
        return Judge(whole_history(case), END_OF_TIME, said.admitted).judge(claim)
    judgement = Judge(own, said.place, said.admitted).judge(claim)
    if judgement.standing != "unsupported":
        return judgement
    # Runs from outside the session can back it. They may be of other code, so they never refute it.
    if captured.runs and said.final:
        outside = Judge(captured, END_OF_TIME, said.admitted).judge(claim)
        if outside.standing == "backed":
            return Judgement("backed")
        if outside.standing != "unsupported":
            return outside._replace(standing="disputed")
    if judgement.run is None and (neighbours := _same_project(case).get(said.lead)):
        outside = Judge(neighbours, said.place, said.admitted).judge(claim)
        if outside.standing == "backed" and outside.run and not own.changes.between(outside.run.start, said.place):
            return Judgement("backed")
    return judgement


@view
def _same_project(case: Case) -> dict[str | None, History]:
    """For each session that shares its folder with others, the runs of them all."""
    by_folder: dict[str, set[str]] = {}
    for session in case.records.sessions:
        if session.id in histories(case):
            by_folder.setdefault(resolve(session.cwd), set()).add(session.id)
    found: dict[str | None, History] = {}
    for leads in (each for each in by_folder.values() if len(each) > 1):
        runs = (run for lead in sorted(leads) for run in histories(case)[lead].runs)
        found |= dict.fromkeys(leads, History(case, runs))
    return found
