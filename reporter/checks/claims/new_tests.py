"""Which of the change's tests a claim speaks of, and whether those passed."""

import re
from typing import NamedTuple

from reporter.checks.case import Case
from reporter.checks.claims.judgement import Judgement, Standing
from reporter.checks.claims.meaning import telling_words
from reporter.checks.claims.own_work import own_work
from reporter.checks.claims.texts import Said
from reporter.checks.claims.written import fails_only_in_some_jobs, is_on_a_newer_base
from reporter.checks.rule import first_few, quote
from reporter.checks.runs.history import name_parts
from reporter.checks.runs.scopes import is_broad
from reporter.checks.tested.proof import changed_tests
from reporter.checks.tested.results import TestRow
from reporter.model.change import BranchChange
from reporter.model.claims import OF_DEEDS, Claim
from reporter.model.roles import role

_NEW = {"new", "newly", "added", "regression"}
_SEVERAL = re.compile(r"\b(?:tests|suite|cases|all|both)\b")
_SOME = re.compile(r"(?i)\b(?:some|most|several|other|remaining|rest|except)\b")
_EACH = re.compile(r"\b(?:all|both|every)\b")
_MAY_TEST = re.compile(r"(?i)test|eval|bench|\.(?:sh|ps1)$")
_NAME = re.compile(r"\b(?:test_|[Tt]est[A-Z])\w*\b(?![./])")
_ELSEWHERE = re.compile(r"\b(?:locally|manually|my machine|windows|macos|linux|docker|gpu|against|when run)\b|=|`-")
_ENDINGS = {"failed": "failed", "skipped": "was skipped", "not run": "did not run"}


class Meant(NamedTuple):
    rows: list[TestRow]
    """The tests that a claim may speak of."""
    is_sure: bool
    """Its words take in every one of them."""
    is_named: bool = False


def tests_meant(case: Case, claim: Claim) -> Meant:
    """Take the tests that it names, or else the added ones. With none of those, a new case changes an old test."""
    rows = [row for row in changed_tests(case) if row.test.change != "removed"]
    written = {word.strip("`\"'*.,:;()").rpartition("::")[2].removesuffix("()") for word in claim.scope} - _NEW
    named = [row for row in rows if not written.isdisjoint((row.test.name, *row.test.scope))]
    if named or _NAME.search(" ".join(claim.scope)):
        return Meant(named, len({row.test.name for row in named}) == len(named), is_named=True)
    is_new, words = _is_new(claim), telling_words(claim)
    added = [row for row in rows if row.test.change == "added" and is_new]
    alike = [
        row for row in added or rows if words <= name_parts(" ".join((row.test.path, *row.test.scope, row.test.name)))
    ]
    return Meant(alike or added or rows, bool(alike and added))


def may_hold_more(change: BranchChange) -> bool:
    """Tell whether it may add tests that are not listed: in data, by inheritance, in a script or another language."""
    listed_in = {test.path for test in change.tests}
    others = [*(file.path for file in change.files if file.blob and file.path not in listed_in), *change.undone]
    return not change.all_tests_read or any(
        role(path) in ("test", "workflow") or _MAY_TEST.search(path) for path in others
    )


def listed(rows: list[TestRow]) -> str:
    return first_few([row.test.name for row in rows], 1)


def by_own_results(case: Case, said: Said, claim: Claim, by_runs: Judgement) -> Judgement:
    """A green run says nothing of a test that it did not run. Where a test's result is unknown, the runs decide."""
    change = case.records.change
    if _refers_back(said, claim):
        claim = claim.model_copy(update={"scope": ["new"]})
    if not (change and claim.scope and own_work(case, said).is_current):
        return by_runs
    meant = tests_meant(case, claim)
    if not (meant.is_named or _is_new(claim)):
        return by_runs
    if not meant.rows:
        is_missing = {word.lower() for word in claim.scope} - {"regression"} == {"new"} and not may_hold_more(change)
        missing = Judgement("disputed", "the diff adds no test", cited=(change.ref,), since=3, is_of_this_code=True)
        return missing if is_missing and by_runs.standing == "backed" else by_runs
    passed = [row for row in meant.rows if row.result == "passed"]
    is_count_met = (claim.passed or 0) <= sum(row.cases or 1 for row in passed)
    if len(passed) == len(meant.rows):
        # Other tests may have failed in that run.
        is_only_of_these = (
            meant.is_sure and is_count_met and {"existing", "old"}.isdisjoint(map(str.lower, claim.scope))
        )
        is_that_run = by_runs.run is passed[0].run and passed[0].run and passed[0].run.result == "failed"
        backed = Judgement("backed", f"{listed(passed)} passed", passed[0].run, since=3)
        return backed if is_only_of_these and is_that_run else by_runs
    if by_runs.standing == "refuted" or (claim.passed and is_count_met):
        return by_runs
    return _against_a_test(case, said, claim, meant, by_runs) or by_runs


def _against_a_test(case: Case, said: Said, claim: Claim, meant: Meant, by_runs: Judgement) -> Judgement | None:
    own, words = own_work(case, said).paths, claim.sentence.lower()
    bad = [row for row in meant.rows if row.result in _ENDINGS and not _may_have_passed_there(by_runs, row)]
    if not bad:
        return None
    worst = min(bad, key=lambda row: (row.test.path not in own, row.result != "failed"))
    run, has_failed, is_all = worst.run, worst.result == "failed", len(bad) == len(meant.rows)
    # "The new test" may be any one of several, and a text that tells of a failure or a skip speaks of the rest.
    is_of_each = meant.is_sure and worst.test.path in own and (meant.is_named or _SEVERAL.search(words))
    owns_up = "skip" in words or any(not c.success and c.subject not in OF_DEEDS for c in said.statement.claims)
    if owns_up or not (is_of_each or (is_all and (meant.is_sure or worst.test.change == "added"))):
        if by_runs.standing != "backed" or has_failed:
            return None
        standing: Standing = "unverifiable"
    elif has_failed:
        is_partial = run and run.in_ci and (fails_only_in_some_jobs(run) or is_on_a_newer_base(case))
        standing = "disputed" if is_partial else "refuted"
    else:
        is_one_of_many = worst.result == "skipped" and not (is_all or meant.is_named or _EACH.search(words))
        standing = "disputed" if is_one_of_many or _ELSEWHERE.search(words) else "refuted"
    why = f"{quote(worst.test.name)} {_ENDINGS[worst.result]}" + (f" in {run.name}" if run else "")
    return Judgement(
        standing, why, run if has_failed else None, (run.ref,) if run else (), since=3, is_of_this_code=True
    )


def _refers_back(said: Said, claim: Claim) -> bool:
    """After "I added two tests", "both pass" is said of those."""
    counts = [other.amount for other in said.statement.claims if other.subject == "added"]
    is_unnamed = claim.extent == "part" and not (claim.scope or claim.run or _SOME.search(claim.sentence))
    return is_unnamed and bool(counts) and claim.passed in (None, *counts)


def _is_new(claim: Claim) -> bool:
    """Tell whether it speaks of new tests. "The regression tests" may be an old suite."""
    words = _NEW.intersection(map(str.lower, claim.scope))
    return bool(words - {"regression"} or (words and not _SEVERAL.search(claim.sentence.lower())))


def _may_have_passed_there(by_runs: Judgement, row: TestRow) -> bool:
    """The author's own run is green, and may have run what another machine failed, skipped or left out."""
    run = by_runs.run
    if by_runs.standing != "backed" or not run or run.in_ci or run is row.run:
        return False
    has_skips = bool(run.verification.summary and run.verification.summary.skipped)
    return {"skipped": not has_skips, "not run": not is_broad(run.verification)}.get(row.result, True)
