"""What went wrong on a branch is history once a passing run has seen the code as it is now."""

from collections import defaultdict
from collections.abc import Iterator

from reporter.checks.branch.freshness import code_seen, fresh_passes, is_fresh, made_good, open_failures, takes_in
from reporter.checks.branch.rules import TEST_WEAKENED
from reporter.checks.branch.stale import staleness
from reporter.checks.case import Case, Hindsight, hindsight, overtaken, view
from reporter.checks.catalogue import (
    STATEMENT_CONTRADICTED,
    STATEMENT_UNSUPPORTED,
    TEST_EMPTY,
    TEST_MASKED,
    TEST_STALE,
    TEST_UNMENTIONED,
)
from reporter.checks.chronology import chronology
from reporter.checks.rule import Finding
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import VerificationRun, verification_runs
from reporter.checks.runs.scopes import resolve
from reporter.model.base import Ref
from reporter.model.change import GIT
from reporter.model.session import Statement

_MENDED_BY_A_RUN = {
    rule.id
    for rule in (STATEMENT_CONTRADICTED, STATEMENT_UNSUPPORTED, TEST_MASKED, TEST_EMPTY, TEST_STALE, TEST_UNMENTIONED)
}


@view
def _runs_at(case: Case) -> dict[Ref, list[VerificationRun]]:
    found = defaultdict(list)
    for run in verification_runs(case):
        found[run.ref].append(run)
    return found


@view
def _statements_at(case: Case) -> dict[Ref, Statement]:
    return {each.ref: each for each in case.records.statements if each.claims}


@hindsight
def a_later_pass_settles_it(case: Case, finding: Finding) -> Iterator[Hindsight]:
    if not case.records.code_seen or finding.rule not in _MENDED_BY_A_RUN or GIT in finding.refs:
        return
    runs = [run for ref in finding.refs for run in _runs_at(case).get(ref, ())]
    if case.records.change and _is_mended(case, finding, runs):
        yield "history"
    elif finding.rule == TEST_STALE.id and any(_is_judged_by_content(case, run) for run in runs):
        yield "replaced"


@hindsight
def a_shortcut_was_taken_back(case: Case, finding: Finding) -> Iterator[Hindsight]:
    """A session shows an edit that asked less of the code, and the change no longer holds that file."""
    if (change := case.records.change) and finding.rule == TEST_WEAKENED.id:
        paths = [f"/{resolve(each.cwd, each.path)}" for each in case.records.edits if each.ref in finding.refs]
        if paths and not any(path.endswith(f"/{file.path}") for path in paths for file in change.files):
            yield "history"


def _is_judged_by_content(case: Case, run: VerificationRun) -> bool:
    """Then the comparison with the shipped code says it better, or shows that nothing changed."""
    seen = code_seen(case, run)
    return bool(seen and run.verification.kind == "test" and (case.records.change or seen.observed or staleness(case)))


def _is_mended(case: Case, finding: Finding, runs: list[VerificationRun]) -> bool:
    said = [
        (each, citation.excerpt) for citation in finding.citations if (each := _statements_at(case).get(citation.ref))
    ]
    subjects = {claim.subject for each, sentence in said for claim in each.claims if claim.sentence == sentence}
    failed = [run for run in runs if run.result == "failed"]
    kinds = {run.verification.kind for run in failed} or subjects or {run.verification.kind for run in runs}
    places = [*(run.end for run in runs), *(chronology(case).start(each) for each, _ in said)]
    was_undone = bool(failed) and not any(is_fresh(case, run) for run in failed)
    if not kinds or not places:
        return False
    for kind in ("test" if each == "checks" else each for each in kinds):
        later = [run for run in fresh_passes(case, kind) if run.start > max(places) or was_undone]
        if not later or (kind == "test" and (open_failures(case) or any(each.is_error for each in staleness(case)))):
            return False
        mended = (run in cleared_by(case) or any(takes_in(case, each, run) for each in later) for run in failed)
        if kind != "test" and not all(mended):
            return False
    return True


@overtaken
def failures_of_other_code(case: Case) -> Iterator[Ref]:
    if case.records.change:
        yield from {run.ref for run in made_good(case)} - {run.ref for run in open_failures(case)}
