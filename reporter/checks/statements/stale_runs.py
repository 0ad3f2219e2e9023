"""Code that changed after the run that a gate or a statement rests on."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, Observation
from reporter.checks.statements.judged import judged_claims
from reporter.checks.statements.reliances import Reliance, first_ruleset, reliances, who_rests
from reporter.model.session import Edit


@check
def runs_are_of_the_final_code(case: Case) -> Iterator[Observation]:
    relied_on = [each.run for each in reliances(case)] + [each.judgement.run for each in judged_claims(case)]
    if any(run and run.result == "passed" for run in relied_on):
        yield TEST_STALE.passed()
    stale = [each for each in reliances(case) if each.staleness]
    errors = [each for each in stale if _is_error(each)]
    # That the linter did not see an edit adds nothing to the tests not having seen it.
    told = any(each.run.verification.kind == "test" for each in stale)
    doubts = [
        each
        for each in stale
        if each.staleness
        and not _is_error(each)
        and (each.run.verification.kind == "test" or (each.staleness.change.certain and not told))
    ]
    for group in (errors, doubts):
        by_run = grouped(group, lambda each: each.staleness and each.staleness.run)
        yield from folded(list(by_run.values()), _finding)


def _is_error(reliance: Reliance) -> bool:
    return bool(reliance.binding and reliance.staleness and reliance.staleness.certain)


def _finding(resting: list[Reliance]) -> Finding:
    stale = resting[0].staleness
    assert stale
    step = stale.change.step
    how = ", seemingly only in comments," if isinstance(step, Edit) and step.cosmetic else ""
    return TEST_STALE.broken(
        f"{stale.change.deed}{how} after the last passing run of {stale.run.name}, on which {who_rests(resting)}.",
        step.ref,
        stale.run.ref,
        *(each.citation for each in resting[:3]),
        severity="error" if _is_error(resting[0]) else "warning",
        since=first_ruleset(resting),
    )
