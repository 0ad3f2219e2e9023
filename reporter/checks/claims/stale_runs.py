"""Code that changed after the run that a gate or a statement rests on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.claims.judged import judged_claims
from reporter.checks.claims.reliances import Reliance, finding_on, reliances
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation
from reporter.checks.runs.revisions import lines_since


@check
def runs_are_of_the_final_code(case: Case) -> Iterator[Observation]:
    relied_on = [reliance.run for reliance in reliances(case)] + [claim.judgement.run for claim in judged_claims(case)]
    if any(run and run.result == "passed" for run in relied_on):
        yield TEST_STALE.passed()
    stale = [reliance for reliance in reliances(case) if reliance.staleness]
    errors = [reliance for reliance in stale if _is_error(reliance)]
    # That the linter did not see an edit adds nothing to the tests not having seen it.
    of_tests = [reliance for reliance in stale if reliance.run.verification.kind == "test"]
    of_code = [reliance for reliance in stale if reliance.staleness and reliance.staleness.change.kind == "code"]
    doubts = [reliance for reliance in of_tests or of_code if not _is_error(reliance)]
    alike = (group for found in (errors, doubts) for group in grouped(found, lambda reliance: reliance.mended).values())
    for group in alike:
        by_run = grouped(group, lambda reliance: reliance.staleness and reliance.staleness.run)
        yield from folded(list(by_run.values()), partial(_finding, case))


def _is_error(reliance: Reliance) -> bool:
    return bool(reliance.binding and reliance.staleness and reliance.staleness.certain)


def _finding(case: Case, resting: list[Reliance]) -> Finding:
    stale = resting[0].staleness
    assert stale
    clause = stale.change.clause
    message = f"{clause[0].upper()}{clause[1:]} after the last passing run of {stale.run.name}, on which {{}}."
    step = stale.change.step
    found = finding_on(
        TEST_STALE, message, resting, step.ref if step else None, stale.run.ref, is_error=_is_error(resting[0])
    )
    return replace(found, citations=(*found.citations, *lines_since(case, stale.run)))
