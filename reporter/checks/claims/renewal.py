"""What was wrongly said of the work is history once a later run has passed in its place."""

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, lead_sessions
from reporter.checks.claims.judgement import Judgement
from reporter.checks.runs.drift import is_fresh, saw_the_same
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.reach import reaches
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import covers, scopes
from reporter.checks.runs.standing import standing, standing_before_ci


def is_renewed(case: Case, judgement: Judgement, kind: str, lead: str | None, place: Place) -> bool:
    """Later changes to the code do not undo this: they are judged by themselves. CI unsays nothing false."""
    run, stale = judgement.run, judgement.staleness
    kind = run.verification.kind if run else "test" if kind == "checks" else kind
    is_untrue = judgement.standing in ("refuted", "disputed")
    if run and run.result == "failed":
        if kind == "test":
            found = standing_before_ci(case) if is_untrue and not run.in_ci else standing(case)
            return run not in found.open_failures and _may_stand_in(case, cleared_by(case).get(run, run), lead)
        later = [passing for passing in _passes(case, kind) if covers(scopes(case)[passing], scopes(case)[run])]
    else:
        later = _passes(case, kind)
    return any(
        _may_stand_in(case, passing, lead)
        and not (is_untrue and passing.in_ci)
        and _follows(case, passing, run, place)
        and not (stale and passing.snapshot and stale.change.path and not reaches(case, passing, stale.change.path))
        for passing in later
    )


def _may_stand_in(case: Case, run: Run, lead: str | None) -> bool:
    """With no snapshot, only a run of the writer's own is known to be of this work."""
    return run.snapshot is not None or (lead is not None and lead_sessions(case).get(run.command.session) == lead)


def _follows(case: Case, passing: Run, run: Run | None, place: Place) -> bool:
    """A pass of the code that is judged needs no clock, unless it is of the very code that was in question."""
    is_in_question = run and passing.snapshot and saw_the_same(case, run, passing)
    is_news = passing.snapshot is not None and not is_in_question and is_fresh(case, passing)
    return is_news or passing.start > place


@view
def _passes(case: Case, kind: str) -> list[Run]:
    """Give the last pass of each scope in each session."""
    runs = (run for run in whole_history(case).runs if run.verification.kind == kind and run.result == "passed")
    return list({(run.command.session, scopes(case)[run]): run for run in runs}.values())
