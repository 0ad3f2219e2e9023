"""Holds what a description or a commit message says of the checks against the runs.

Its author may have run anything out of sight. So where no run of this code speaks, a claim is listed and is no fault.
"""

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME
from reporter.checks.claims.judgement import Judgement, by_run
from reporter.checks.claims.match import match
from reporter.checks.claims.meaning import (
    Moment,
    fails_in_its_paths,
    fails_within,
    is_bare,
    is_most_of_the_suite,
)
from reporter.checks.rule import plural
from reporter.checks.runs.code_changes import all_changes
from reporter.checks.runs.drift import drift
from reporter.checks.runs.history import History, name_parts, whole_history
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import is_broad
from reporter.checks.runs.standing import runs_in_ci
from reporter.checks.runs.tiers import TIERS
from reporter.model.claims import Claim
from reporter.model.session import Statement

_MORE_ELSEWHERE = 1.1
"""Another machine may collect this many times the tests, with its own platform and optional packages."""
_MORE_ON_AN_OLDER_BASE = 1.5


def judge_written(case: Case, statement: Statement, claim: Claim) -> Judgement:
    own = _by_the_authors_runs(case, statement, claim)
    in_ci = runs_in_ci(case) if claim.subject in ("test", "checks") else []
    failed = [run for run in in_ci if run.result == "failed"]
    if not in_ci:
        return own
    run, is_backed = (failed or in_ci)[-1], own.standing == "backed"
    if not failed:
        theirs = _against_a_pass(case, claim, run) if run.result == "passed" else by_run("unsupported", run)
        return own if is_backed and theirs.standing != "backed" else theirs
    if not is_backed:
        return _against_a_failure(case, statement, claim, run)
    # It was true where it was said, unless it speaks of all the tests and only some had been run there.
    is_too_wide = claim.sweeping and claim.passed is None and own.run and not is_broad(own.run.verification)
    is_refuted = is_too_wide and _against_a_failure(case, statement, claim, run).standing == "refuted"
    return by_run("disputed", run) if is_refuted else own


def fails_only_in_some_jobs(run: Run) -> bool:
    return bool(run.verification.summary and run.verification.summary.passed_elsewhere)


@view
def _runs_outside_ci(case: Case) -> History:
    runs = (run for run in whole_history(case).runs if not run.in_ci or run.verification.kind != "test")
    return History(case, runs, all_changes(case))


def _by_the_authors_runs(case: Case, statement: Statement, claim: Claim) -> Judgement:
    judgement = match(claim, Moment(case, _runs_outside_ci(case), END_OF_TIME, statement))
    if not (run := judgement.run):
        return Judgement("unverifiable", "no run in the evidence shows it")
    unseen = [change for change in drift(case, run) if change.kind in ("code", "unsure")]
    if judgement.standing == "stale" and not unseen:  # Only the base has moved.
        return by_run("backed", run)
    if judgement.standing == "backed" or (judgement.standing == "stale" and any(change.step for change in unseen)):
        return judgement
    if judgement.changed_since:
        return judgement._replace(standing="disputed")
    is_a_part = run.result == "passed" and (not is_broad(run.verification) or _is_near(claim, run))
    if unseen or is_a_part or judgement.standing != "refuted":
        return Judgement("unverifiable", f"{run.name} {run.ending}" + ", on older code" * bool(unseen), run)
    return judgement


def _is_near(claim: Claim, run: Run) -> bool:
    summary = run.verification.summary
    return bool(summary and claim.passed and claim.passed <= summary.total * _MORE_ELSEWHERE)


def _against_a_pass(case: Case, claim: Claim, run: Run) -> Judgement:
    summary, said = run.verification.summary, claim.passed
    if _may_lie_outside(claim, run):
        return by_run("unverifiable", run, ", and may not have run those")
    if not (said and summary and summary.counted) or said <= summary.total or said in summary.parts:
        return by_run("backed", run)
    why = f"{run.name} ran only {plural(summary.total, 'test')}"
    if _is_near(claim, run):
        return Judgement("unverifiable", why, run)
    may_have_lost_them = is_on_a_newer_base(case) and said <= summary.total * _MORE_ON_AN_OLDER_BASE
    return Judgement("disputed" if may_have_lost_them or claim.extent == "part" else "refuted", why, run)


def _against_a_failure(case: Case, statement: Statement, claim: Claim, run: Run) -> Judgement:
    takes_in_a_failure = fails_within(claim, run) or fails_in_its_paths(claim, run)
    if _may_lie_outside(claim, run) or (_is_of_a_part(claim, run) and not takes_in_a_failure):
        return by_run("unverifiable", run, ", perhaps in other tests")
    plain = claim.model_copy(update={"run": None, "scope": [], "extent": "all" if claim.sweeping else "plain"})
    judgement = match(plain, Moment(case, History(case, [run]), END_OF_TIME, statement, is_timed=False))
    if judgement.standing == "refuted" and fails_only_in_some_jobs(run):
        return by_run("disputed", run, " in some of its jobs")
    if judgement.standing == "refuted" and is_on_a_newer_base(case):
        return by_run("disputed", run, " on a merge with the newer base")
    return judgement


def _may_lie_outside(claim: Claim, run: Run) -> bool:
    """Tests of another tier often have a job of their own, and a capture shows what it left out."""
    named = name_parts(" ".join([*claim.scope, claim.run.text if claim.run else ""]))
    is_of_another_tier = bool(named & TIERS) and not fails_within(claim, run)
    return is_of_another_tier or (run.result != "failed" and not is_broad(run.verification))


def _is_of_a_part(claim: Claim, run: Run) -> bool:
    """A count that is far below the suite's is that of one file or package, whatever the words."""
    summary, named = run.verification.summary, claim.run
    is_few = bool(summary and claim.passed and claim.passed * 2 < summary.total)
    is_narrow = bool(named and not is_bare(named) and (not is_broad(named) or named.directory))
    return is_few or is_narrow or (claim.extent == "part" and not is_most_of_the_suite(claim, run))


def is_on_a_newer_base(case: Case) -> bool:
    return bool(case.records.change and case.records.change.on_newer_base)
