"""A run passed. Does the claim reach beyond it, in its number or in its extent?"""

from itertools import accumulate

from reporter.checks.claims.judgement import Judgement, by_run
from reporter.checks.claims.meaning import Moment, is_bare, run_of_part, telling_words
from reporter.checks.rule import plural
from reporter.checks.runs.history import name_parts
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import ANY_TOOL, Scope, covers, enclosing, is_broad
from reporter.checks.runs.tiers import TIERS
from reporter.model.claims import Claim

_KINDS = ("test", "lint", "typecheck", "build")
_COUNT_BY_PACKAGE = {"go", "cargo"}


def miscounted(claim: Claim, moment: Moment, run: Run) -> Judgement | None:
    summary, said = run.verification.summary, claim.passed
    if not (said and summary and summary.counted) or said in {summary.passed, summary.total, *summary.parts}:
        return None
    if summary.runner == "go" and summary.passed < said < max(summary.parts, default=0):
        return None  # It counts the subtests, without the tests that only hold them.
    on_its_line = [other.summary.passed for other in reversed(run.command.verifications) if other.summary]
    if said in {*accumulate(on_its_line), *accumulate(summary.parts)}:
        return None  # It adds up the suites of one line, or leaves out the doctests that come last.
    most, why = moment.history.passed_in_all(moment.place), f"{run.name} passed {plural(summary.passed, 'test')}"
    seen = moment.latest("count", said)
    if said > most and not _may_count_too_few(moment, run):
        exact = claim.extent != "part" and not seen
        return Judgement("refuted" if exact or claim.scope else "disputed", why, run)
    # A number far below the total is that of some part, such as the new tests.
    near_miss = summary.passed / 2 < said < most
    return Judgement("disputed", why, run) if near_miss and claim.extent != "part" and not seen else None


def _may_count_too_few(moment: Moment, run: Run) -> bool:
    """Whether its count is a sum over output that was cut, or other tests passed beside it and gave no count."""
    check, history = run.verification, moment.history
    for other in history.runs:
        uncounted = not (other.verification.summary and other.verification.summary.counted)
        beside = other.verification.kind == "test" and not covers(history.scopes[run], history.scopes[other])
        if uncounted and beside and other.result != "failed" and other.end <= moment.place:
            return True
    is_sum = check.summary and (check.summary.parts or check.summary.runner in _COUNT_BY_PACKAGE)
    return bool(is_sum) and (check.cut or run.command.output_partial)


def overstated(claim: Claim, moment: Moment, run: Run) -> Judgement | None:
    too_narrow = Judgement("unsupported", f"only {run.name} was run", run)
    if claim.run and not (claim.subject == "test" and is_bare(claim.run)):
        wider = is_broad(claim.run) and not is_bare(claim.run) and not is_broad(run.verification)
        return too_narrow if wider else None
    broad = moment.latest("broad", claim.subject)
    if claim.extent == "part":
        return too_narrow if telling_words(claim) & TIERS and not broad and not run_of_part(claim, moment) else None
    kinds = _KINDS if claim.subject == "checks" and "check" in claim.sentence.lower() else (run.verification.kind,)
    for kind in kinds:
        failed, whole = moment.history.open_failure(kind, moment.place), moment.latest("everything")
        is_redone = failed and whole and kind != "test" and whole.result == "passed" and whole.end > failed.end
        if failed and not is_redone and not moment.admits_failure(claim):
            return _still_failing(claim, moment, run, failed)
    whole_suite = claim.extent == "suite" and claim.subject == "test"
    return too_narrow if whole_suite and _is_narrow(run) and (not broad or broad.result == "failed") else None


def _still_failing(claim: Claim, moment: Moment, run: Run, failed: Run) -> Judgement | None:
    summary, sequel = failed.verification.summary, ", and no later run covers it"
    if moment.history.changes.first(failed.start, moment.place):
        # Rerunning only what failed is ordinary work. Leaving it out is not.
        ordinary = claim.extent != "suite" and _may_have_rerun(run, failed)
        return None if ordinary else by_run("unsupported", failed, sequel)
    certain = claim.sweeping and claim.passed is None and claim.subject != "checks"
    if certain and summary and summary.failed:
        if not _may_have_rerun(run, failed):
            return by_run("refuted", failed, sequel)
        if _lie_apart(moment.history.scopes[run], moment.history.scopes[failed]):
            return by_run("refuted", failed, sequel, since=2)
    return by_run("disputed", failed, sequel)


def _lie_apart(one: Scope, other: Scope) -> bool:
    """Whether two runs were given different files or folders, or are of different languages."""
    if one.tool != other.tool:
        return ANY_TOOL not in (one.tool, other.tool)
    pairs = [(mine, theirs) for mine in one.targets for theirs in other.targets]
    return all(_is_beside(a, b) and a not in enclosing(b) and b not in enclosing(a) for a, b in pairs)


def _is_beside(target: str, other: str) -> bool:
    """Folders that lie further apart may be two checkouts of the same tests."""
    folder, _, name = target.rpartition("/")
    return "." in name or (folder == other.rpartition("/")[0] and folder.endswith(("/test", "/tests")))


def _is_narrow(run: Run) -> bool:
    """Whether it picks files or names. One folder may well hold a whole suite."""
    check = run.verification
    picks_names = any(text.startswith(("-k", "-t", "-run", "--lf")) for text in check.filters)
    return picks_names or any("." in path.rpartition("/")[2] for path in check.paths)


def _may_have_rerun(passing: Run, failed: Run) -> bool:
    check, summary = passing.verification, failed.verification.summary
    picked = " ".join((*check.paths, *check.filters))
    if any(word in picked for word in ("not ", "--deselect", "--ignore", "-skip", "--exclude")):
        return False
    if "--lf" in picked or "failed" in picked.lower() or not (summary and summary.failures):
        return True
    selections = [words for text in (*check.paths, *check.filters) if (words := name_parts(text.rpartition("/")[2]))]
    where = " ".join(failed.verification.paths)
    return all(any(words <= name_parts(f"{where} {name}") for words in selections) for name in summary.failures)
