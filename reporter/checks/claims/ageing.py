"""A run passed. Had the code changed by the time that a claim or a gate rested on it?"""

from reporter.checks.claims.judgement import Judgement, Staleness
from reporter.checks.claims.meaning import Moment
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.reach import reaches
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import covers, enclosing, folder_of, resolve
from reporter.model.claims import Claim
from reporter.model.session import Edit


def staleness(moment: Moment, run: Run, *, whole: bool = True) -> Staleness | None:
    """With `whole`, all that the run took in is needed, so a later run of a part does not renew it."""
    if not (change := moment.change_since(run)):
        return None
    last, scopes = moment.latest("passed", run.verification.kind) or run, moment.history.scopes
    if since_last := moment.change_since(last):
        is_certain = since_last.kind in {"code", "base"} and run.verification.kind == "test"
        return Staleness(last, since_last, certain=is_certain)
    is_renewed = not last.snapshot or reaches(moment.case, last, change.path)
    if change.kind == "code" and not covers(scopes[last], scopes[run]) and (whole or not is_renewed):
        return Staleness(run, change, certain=False)
    return None


def with_later_changes(judgement: Judgement, claim: Claim, moment: Moment) -> Judgement:
    """Add to a judgement what changed after the run that it rests on."""
    run = judgement.run
    if run is None or run.result != "passed":
        return judgement
    whole = claim.extent == "suite" or (claim.extent != "part" and claim.passed is not None)
    if not (stale := staleness(moment, run, whole=whole)):
        return judgement
    elsewhere = claim.extent == "part" and _lies_elsewhere(stale.change, stale.run)
    if elsewhere or judgement.standing == "disputed" or claim.subject not in {"test", "checks"}:
        stale = stale._replace(certain=False)
    if judgement.standing != "backed":
        return judgement._replace(staleness=stale)
    why = f"{stale.run.name} {stale.run.ending}, and then {stale.change.clause}"
    cited = (stale.change.step.ref,) if stale.change.step else ()
    return Judgement("stale", why, stale.run, cited, stale, judgement.since)


def _lies_elsewhere(change: Change, run: Run) -> bool:
    edit = change.step
    return isinstance(edit, Edit) and folder_of(run) not in enclosing(resolve(edit.cwd, edit.path))
