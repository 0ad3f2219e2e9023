"""Whose runs a claim is held against: its own session's, and then those that can only speak for it."""

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, START_OF_TIME
from reporter.checks.claims.judgement import Judgement
from reporter.checks.claims.match import match
from reporter.checks.claims.meaning import Moment
from reporter.checks.claims.mentions import names_failure, tells_of_a_failure
from reporter.checks.claims.out_of_sight import out_of_sight
from reporter.checks.claims.texts import Said
from reporter.checks.claims.written import fails_only_in_some_jobs
from reporter.checks.grouping import grouped
from reporter.checks.runs.history import History, histories, whole_history
from reporter.checks.runs.runs import Run, snapshots
from reporter.checks.runs.scopes import resolve
from reporter.checks.runs.standing import runs_in_ci
from reporter.model.claims import Claim
from reporter.model.roles import needs_testing


def judge_by_runs(case: Case, said: Said, claim: Claim) -> Judgement | None:
    judgement = _by_any_witness(case, said, claim)
    if not claim.implied or (judgement.standing == "backed" and judgement.run and judgement.run.result != "failed"):
        return judgement
    # The list may tell what was tried, or be part of a plan for work that has not begun.
    run, text = judgement.run, said.statement.text
    if judgement.standing != "refuted" or not run or run.result != "failed":
        return None
    has_begun = not claim.run or histories(case)[said.lead].changes.first(START_OF_TIME, said.place)
    return judgement if has_begun and not (tells_of_a_failure(text) or names_failure(text, run)) else None


def _by_any_witness(case: Case, said: Said, claim: Claim) -> Judgement:
    if said.lead is None:
        return match(claim, Moment(case, whole_history(case), END_OF_TIME, said.statement, is_timed=False))
    own = match(claim, Moment(case, histories(case)[said.lead], said.place, said.statement))
    if own.standing == "backed":
        return own
    return (
        _by_capture(case, said, claim, own)
        or _by_neighbour(case, said, claim, own)
        or out_of_sight(case, said, claim, own)
    )


def _by_capture(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    """A capture can make up for a run that was never made. Only CI's, of that very code, refutes."""
    never_run = own.standing == "unsupported" or own.changed_since
    if not (never_run and said.final):
        return None
    captured = match(claim, Moment(case, histories(case)[None], END_OF_TIME, said.statement, is_timed=False))
    if captured.standing == "backed":
        return captured
    if captured.standing == "refuted" and captured.run and _is_of_the_same_code(case, said, captured.run):
        return captured
    doubted = own.standing == "unsupported" and captured.standing != "unsupported"
    return captured._replace(standing="disputed") if doubted else None


def _is_of_the_same_code(case: Case, said: Said, run: Run) -> bool:
    noted = snapshots(case).get(said.place[1:])
    if not (noted and case.target and run in runs_in_ci(case)) or fails_only_in_some_jobs(run):
        return False
    differences = case.target.compare(noted[1])
    return all(found.kind == "layout" or not needs_testing(found.path or "?") for found in differences)


def _by_neighbour(case: Case, said: Said, claim: Claim, own: Judgement) -> Judgement | None:
    neighbours = _same_project(case).get(said.lead) if own.run is None else None
    theirs = match(claim, Moment(case, neighbours, said.place, said.statement, is_timed=False)) if neighbours else None
    if not (theirs and theirs.run and theirs.standing == "backed"):
        return None
    return None if histories(case)[said.lead].changes.first(theirs.run.start, said.place) else theirs


@view
def _same_project(case: Case) -> dict[str | None, History]:
    """Give, for each session that shares its folder with others, the runs of them all."""
    leads = (session for session in case.records.sessions if session.id in histories(case))
    found: dict[str | None, History] = {}
    for sessions in grouped(leads, lambda session: resolve(session.cwd)).values():
        if len(names := sorted({session.id for session in sessions})) > 1:
            found |= dict.fromkeys(names, History(case, (run for name in names for run in histories(case)[name].runs)))
    return found
