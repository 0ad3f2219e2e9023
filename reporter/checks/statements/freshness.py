"""Whether a passing run saw the code as it was at some later place."""

from reporter.checks.chronology import Place
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.history import History
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import covers, enclosing, folder_of, resolve
from reporter.checks.statements.judgement import Judgement, Staleness
from reporter.checks.statements.meaning import Moment
from reporter.model.claims import Claim
from reporter.model.session import Edit


def staleness(history: History, run: VerificationRun, place: Place, *, whole: bool = True) -> Staleness | None:
    """With `whole`, all that the run took in is needed, so a later run of a part does not renew it."""
    change = _change_since(history, run, place)
    if change is None:
        return None
    last = history.latest(("passed", run.verification.kind), place) or run
    if since_last := _change_since(history, last, place):
        return Staleness(last, since_last, certain=since_last.certain and run.verification.kind == "test")
    if whole and change.certain and not covers(history.scopes[last], history.scopes[run]):
        return Staleness(run, change, certain=False)
    return None


def _change_since(history: History, run: VerificationRun, place: Place) -> Change | None:
    """A comment is no change to tests. But it was told from a fragment of the file, so it leaves a doubt."""
    return history.changes.between(run.start, place, run) or history.changes.between(run.start, place)


def dated(judgement: Judgement, claim: Claim, moment: Moment) -> Judgement:
    """The judgement, with what changed after the run that it rests on."""
    run = judgement.run
    if run is None or run.result != "passed":
        return judgement
    whole = claim.extent == "suite" or (claim.extent != "part" and claim.passed is not None)
    stale = staleness(moment.history, run, moment.place, whole=whole)
    if stale is None:
        return judgement
    elsewhere = claim.extent == "part" and _lies_elsewhere(stale.change, stale.run)
    if elsewhere or judgement.standing == "disputed" or claim.subject not in {"test", "checks"}:
        stale = stale._replace(certain=False)
    if judgement.standing != "backed":
        return judgement._replace(staleness=stale)
    why = f"{stale.run.name} {stale.run.ending}, and then {stale.change.deed}"
    return Judgement("stale", why, stale.run, (stale.change.step.ref,), stale, judgement.since)


def _lies_elsewhere(change: Change, run: VerificationRun) -> bool:
    edit = change.step
    return isinstance(edit, Edit) and folder_of(run) not in enclosing(resolve(edit.cwd, edit.path))
