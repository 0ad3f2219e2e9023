"""Holds "it is flaky" and "it failed before" against the runs. Where none shows it, that is no fault."""

import re

from reporter.checks.case import Case
from reporter.checks.chronology import END_OF_TIME, START_OF_TIME
from reporter.checks.claims.judgement import Judgement
from reporter.checks.claims.texts import Said
from reporter.checks.runs.history import History, histories
from reporter.checks.runs.mending import cleared_by, passed_alone
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.scopes import covers
from reporter.model.claims import Claim

_A_FAILURE = re.compile(r"(?i)fail|\bred\b|broken")
_A_TEST = re.compile(r"\b(?:test_|Test[A-Z])\w*")


def judge_excuse(case: Case, said: Said, claim: Claim) -> Judgement:
    history, names = histories(case)[said.lead], _A_TEST.findall(claim.sentence)
    runs = (run for run in reversed(history.runs) if run.end < said.place and run.verification.kind == "test")
    meant = (run for run in runs if run.result == "failed" or _failing(run))
    failed = next((run for run in meant if all(name in " ".join(_failing(run, where=True)) for name in names)), None)
    judgement = (_flaky if claim.subject == "flaky" else _old)(case, history, failed) if failed else None
    if judgement and judgement.standing == "disputed" and not _A_FAILURE.search(claim.sentence):
        judgement = None  # It may call something else old.
    return (judgement or Judgement("unverifiable", "not shown by any run"))._replace(since=2, is_of_this_code=True)


def _flaky(case: Case, history: History, failed: Run) -> Judgement | None:
    if failed.result == "passed":
        return Judgement("backed", f"a test passed only when {failed.name} tried it again", cited=(failed.ref,))
    earlier = (run for run in history.runs if run.result == "passed" and run.end < failed.start)
    covering = [run for run in earlier if covers(history.scopes[run], history.scopes[failed])]
    for passed in filter(None, (passed_alone(case, failed), cleared_by(case).get(failed), *covering[-1:])):
        is_same_kind = passed.verification.kind == "test"
        if is_same_kind and not history.changes.first(*sorted((failed.start, passed.start))):
            return Judgement("backed", "it failed and passed on the same code", cited=(passed.ref, failed.ref))
    return None


def _old(case: Case, history: History, failed: Run) -> Judgement | None:
    aside, first_change = runs_on_other_code(case), history.changes.first(START_OF_TIME, END_OF_TIME)
    tests = [run for run in verification_runs(case) if run.verification.kind == "test"]
    untouched = [run for run in tests if run in aside or (first_change and run.start < first_change.place)]
    if red := [run for run in untouched if run.result == "failed"]:
        same = (run for run in red if _failing(failed) and _failing(failed) <= _failing(run))
        run = next((run for run in same if aside.get(run) not in ("project", "rewound")), None)
        return Judgement("backed", f"{run.name} had that failure without the change", cited=(run.ref,)) if run else None
    if history.open_failure("test", END_OF_TIME) is not failed:
        return None
    earlier = (run for run in reversed(tests) if run in aside or history.changes.first(run.start, failed.start))
    passing = (run for run in earlier if run.result == "passed" and covers(history.scopes[run], history.scopes[failed]))
    run = next(passing, None)
    return Judgement("disputed", f"{run.name} {run.ending} without the change", failed, (run.ref,)) if run else None


def _failing(run: Run, *, where: bool = False) -> set[str]:
    summary = run.verification.summary
    return {*summary.failures, *summary.flaky, *summary.failed_in * where} if summary else set()
