"""Holds what is said of how the change is tested against its tests, its coverage and the run without it.

Invariant: where such evidence is lacking, a claim is listed and is no fault.
"""

import math

from reporter.checks.case import Case
from reporter.checks.claims.deeds import by_trace
from reporter.checks.claims.judgement import Judgement, Standing
from reporter.checks.claims.new_tests import listed, may_hold_more, tests_meant
from reporter.checks.claims.own_work import OwnWork, own_work
from reporter.checks.claims.texts import Said
from reporter.checks.rule import plural, quote
from reporter.checks.tested.lines import ChangedLines, changed_lines
from reporter.checks.tested.proof import ONLY_UNLOADED, changed_tests, proof, under_test
from reporter.model.change import BranchChange
from reporter.model.claims import Claim
from reporter.model.coverage import COVERAGE
from reporter.model.roles import is_source, needs_testing, role


def judge_testing(case: Case, said: Said, claim: Claim) -> Judgement | None:
    """A sentence that may be no claim is shown only if it is true, and an earlier message only if it can be checked."""
    if said.is_aside:
        return None
    if not (change := case.records.change):
        judgement = Judgement("unverifiable", "the evidence does not hold the diff")
        if claim.subject == "added" and said.is_the_leads:
            judgement = by_trace(case, claim)
    elif not (own := own_work(case, said)).is_current:
        judgement = _after_later_work(case, change, claim, own)
    else:
        judgement = _JUDGES[claim.subject](case, change, claim, own)
        judgement = judgement._replace(cited=judgement.cited or (change.ref,))
    is_shown = judgement.standing == "backed" if claim.tentative else said.final or judgement.standing != "unverifiable"
    return judgement._replace(since=3, is_of_this_code=True) if is_shown else None


def _after_later_work(case: Case, change: BranchChange, claim: Claim, own: OwnWork) -> Judgement:
    """What its writer's own files still refute keeps a mark. It is no error, as later work may have had a part."""
    tests = {test.path for test in change.tests} | {path for path in own.later if role(path) == "test"}
    if own.paths and (claim.subject in ("coverage", "untouched") or own.later.isdisjoint(tests)):
        of_its_files = claim.model_copy(update={"extent": "part"}) if claim.extent == "all" else claim
        judgement = _JUDGES[claim.subject](case, change, of_its_files, own)
        if judgement.standing == "refuted":
            return judgement._replace(standing="disputed")
    return Judgement("unverifiable", "the code may have changed since")


def _added(case: Case, change: BranchChange, claim: Claim, own: OwnWork) -> Judgement:
    rows = [row for row in changed_tests(case) if row.test.change != "removed"]
    new = [row for row in rows if row.test.change == "added" and row.test.path in own.paths]
    said, cases = claim.amount or 1, sum(row.cases or 1 for row in new)
    if said <= cases:
        as_cases = f", which ran as {cases:,}" if said > len(new) else ""
        return Judgement("backed", f"the diff adds {plural(len(new), 'test')}{as_cases}")
    added = sum(row.test.change == "added" for row in rows)
    why = f"the diff adds {plural(added, 'test') if added else 'no test'}"
    why += f" and changes {len(rows) - added:,}" if len(rows) > added else ""
    if any(row.cases is None for row in rows) or said <= sum(row.cases or 1 for row in rows) or may_hold_more(change):
        return Judgement("unverifiable", f"{why}, as far as they can be counted")
    # A change of no code only keeps the books of other work.
    is_in_doubt = own.goes_beyond or not (claim.amount or any(is_source(file.path) for file in change.files))
    may_be_a_plan = not claim.amount and "add " in claim.sentence.lower()
    return Judgement("unverifiable" if is_in_doubt else "disputed" if may_be_a_plan else "refuted", why)


def _untouched(case: Case, change: BranchChange, claim: Claim, own: OwnWork) -> Judgement:
    old = [test for test in change.tests if test.change != "added"]
    moved = {file.moved_to for file in change.files} & {file.path for file in change.files if not file.added}
    ours = [test for test in old if test.path in own.paths and test.path not in moved]
    if grave := next((test for test in ours if test.change == "removed" or test.expects_else), None):
        done = "removes" if grave.change == "removed" else "changes what is expected in"
        is_sure = grave.expects_else or change.all_tests_read  # It may have moved to a file that was not read.
        return Judgement("refuted" if is_sure else "disputed", f"the diff {done} {quote(grave.name)}")
    if old:
        # Tests that "pass unchanged" may have gained assertions after they did.
        standing: Standing = "disputed" if ours and "pass" not in claim.sentence.lower() else "unverifiable"
        return Judgement(standing, f"the diff changes {quote((ours or old)[0].name)}")
    loses_lines = any(file.before and file.removed and role(file.path) == "test" for file in change.files)
    if loses_lines or not change.all_tests_read:
        return Judgement("unverifiable", "the diff changes files that may hold tests, or what they expect")
    return Judgement("backed", "the diff changes no existing test")


def _proof(case: Case, change: BranchChange, claim: Claim, own: OwnWork) -> Judgement:
    rows, is_sure, is_named = tests_meant(case, claim)
    failed, passed = ([row for row in rows if row.without_change == ending] for ending in ("failed", "passed"))
    ending, run = proof(case)
    cited, is_unloaded = (run.ref,) if run else (), bool(run and run.verification.unloaded)
    how = ONLY_UNLOADED * is_unloaded
    is_of_each = is_sure and (claim.sweeping or is_named) and not claim.amount
    if not (is_of_each and passed) and sum(row.cases or 1 for row in failed) >= (claim.amount or 1):
        is_partly_true = passed and not claim.amount and "tests" in claim.sentence.lower()
        why = f"{listed(failed)} failed without the change{how}" + f", and {len(passed):,} passed" * bool(passed)
        return Judgement("unverifiable" if is_partly_true else "backed", why, cited=cited)
    if run and ending == "failed" and not passed:
        # A file that does not load has no results for its tests.
        is_backed = len(rows) == 1
        why = f"{run.name} failed without the change{how}"
        return Judgement("backed" if is_unloaded and is_backed else "unverifiable", why, cited=cited)
    if not passed:
        return Judgement("unverifiable", "no run without the change shows it")
    is_untrue = is_of_each or len(passed) == len(rows)
    is_untrue |= is_sure and len(passed) + len(failed) == len(rows) and all(row.cases for row in failed)
    # The fix that is meant may be of a fault which the branch itself brought in.
    is_of_the_base = own.paths.issuperset(path for path in under_test(case) if role(path) == "code")
    may_mean_another = not is_sure and (ending != "passed" or not change.all_tests_read)
    is_refuted = is_untrue and is_of_the_base and not may_mean_another
    # The fix may also lie in a file that stays for the tests' sake, such as a manifest.
    kept = {file.path for file in change.files} - {*under_test(case), *(test.path for test in change.tests)}
    is_in_doubt = any(needs_testing(path) and "test" not in path.lower() for path in kept)
    standing: Standing = "unverifiable" if not is_refuted else "disputed" if is_in_doubt else "refuted"
    return Judgement(standing, f"{listed(passed)} passed without the change", cited=cited)


def _coverage(case: Case, change: BranchChange, claim: Claim, own: OwnWork) -> Judgement:
    if not (measured := changed_lines(case)):
        return Judgement("unverifiable", "the coverage of this code was not measured")
    names = tuple(f"/{name.strip('`.,:;()*').removeprefix('./')}" for name in claim.scope)
    lines = ChangedLines([file for file in measured.files if not names or f"/{file.path}".endswith(names)])
    said, is_of_the_change = claim.amount or 0, claim.extent == "part"
    why = f"{lines.ran:,} of {plural(lines.changed, 'changed line')} ran"
    blamed = [file for file in lines.files if file.missed and (file.path in own.paths or not is_of_the_change)]
    if said == 100 and blamed and (names or claim.extent != "plain"):
        why = f"no test ran line {blamed[0].missed[0]} of {quote(blamed[0].path)}: {why}"
        return Judgement("refuted", why, cited=(COVERAGE,))
    if lines.unmeasured:
        return Judgement("unverifiable", f"{quote(lines.unmeasured[0])} was not measured")
    is_all_new = {file.path for file in lines.files} <= {file.path for file in change.files if file.before is None}
    if not (lines.changed and (is_of_the_change or (names and is_all_new))):
        return Judgement("unverifiable", "the evidence holds the coverage of changed lines only")
    if said <= math.ceil(lines.percent) and not (said == 100 and lines.missed):
        return Judgement("backed", why, cited=(COVERAGE,))
    is_ours = own.paths.issuperset(file.path for file in lines.files)
    return Judgement(
        "refuted" if is_ours else "unverifiable", f"{why} ({math.floor(lines.percent)}%)", cited=(COVERAGE,)
    )


_JUDGES = {"added": _added, "untouched": _untouched, "proof": _proof, "coverage": _coverage}
