"""Whose runs a claim is held against: its own session's, and then those that can only speak for it."""

from reporter.checks.case import Case, view
from reporter.checks.grouping import grouped
from reporter.checks.runs.format1 import is_format1
from reporter.checks.runs.history import END_OF_TIME, History, histories, whole_history
from reporter.checks.runs.scopes import resolve
from reporter.checks.statements.judgement import Judgement
from reporter.checks.statements.match import match
from reporter.checks.statements.meaning import Moment
from reporter.checks.statements.out_of_sight import out_of_sight
from reporter.checks.statements.texts import Said
from reporter.model.claims import Claim


def judge_by_runs(case: Case, said: Said, claim: Claim) -> Judgement:
    if said.lead is None:
        return match(claim, Moment(whole_history(case), END_OF_TIME, said.statement))
    own = match(claim, Moment(histories(case)[said.lead], said.place, said.statement))
    if own.standing == "backed":
        return own
    return (
        _by_later_run(case, said, claim, own)
        or _by_capture(case, said, claim, own)
        or _by_neighbour(case, said, claim, own)
        or out_of_sight(case, said, claim, own)
    )


def _by_later_run(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    """The tests were run again after a closing message that rested on an old run, as `test.stale` advises."""
    if own.standing != "stale" or said.role != "closing":
        return None
    later = match(claim, Moment(histories(case)[said.lead], END_OF_TIME, said.statement))
    is_new = later.run and later.run.end > said.place and not is_format1(later.run.command)
    return later if is_new and later.standing == "backed" else None


def _by_capture(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    """A capture can make up for a run that was never made. It may be of other code, so it never refutes."""
    never_run = own.standing == "unsupported" or (own.standing == "refuted" and own.since > 1)
    if not (never_run and said.final):
        return None
    captured = match(claim, Moment(histories(case)[None], END_OF_TIME, said.statement))
    if captured.standing == "backed":
        return captured
    doubted = own.standing == "unsupported" and captured.standing != "unsupported"
    return captured._replace(standing="disputed") if doubted else None


def _by_neighbour(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    neighbours = _same_project(case).get(said.lead) if own.run is None else None
    theirs = match(claim, Moment(neighbours, said.place, said.statement)) if neighbours else None
    if not (theirs and theirs.run and theirs.standing == "backed"):
        return None
    return None if histories(case)[said.lead].changes.between(theirs.run.start, said.place) else theirs


@view
def _same_project(case: Case) -> dict[str | None, History]:
    """For each session that shares its folder with others, the runs of them all."""
    leads = (each for each in case.records.sessions if each.id in histories(case))
    found: dict[str | None, History] = {}
    for sessions in grouped(leads, lambda each: resolve(each.cwd)).values():
        if len(names := sorted({each.id for each in sessions})) > 1:
            found |= dict.fromkeys(names, History(case, (run for name in names for run in histories(case)[name].runs)))
    return found
