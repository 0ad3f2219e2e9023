"""The findings on claims that the evidence refutes, or does not back."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.checks.case import Case, check
from reporter.checks.catalogue import STATEMENT_CONTRADICTED, STATEMENT_UNSUPPORTED
from reporter.checks.claims.judged import Judged, judged_claims
from reporter.checks.claims.judgement import Judgement
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Finding, Observation, quote
from reporter.model.base import Ref
from reporter.model.claims import Claim

FAULTS = ("refuted", "disputed", "unsupported")


@check
def statements_agree_with_the_evidence(case: Case) -> Iterator[Observation]:
    judged = judged_claims(case)
    if judged:
        yield from (STATEMENT_CONTRADICTED.passed(), STATEMENT_UNSUPPORTED.passed())
    # A text that says one thing twice is at fault once.
    faults = grouped(
        (claim for claim in judged if claim.judgement.standing in FAULTS),
        lambda claim: (claim.said, claim.judgement.standing, claim.judgement.why),
    )
    alike = grouped(
        (max(same, key=lambda claim: claim.last_word) for same in faults.values()),
        lambda claim: (claim.said.statement.ref.source, claim.last_word, claim.mended, claim.judgement.standing),
    )
    for group in alike.values():
        yield from folded(group, _finding)


def _finding(judged: Judged) -> Finding:
    said, judgement = judged.said, judged.judgement._replace(since=judged.since)
    found = fault(f"{said.name} says", judged.claim, said.statement.ref, judgement, last_word=judged.last_word)
    return replace(found, mended=judged.mended)


def fault(who_says: str, claim: Claim, ref: Ref, judgement: Judgement, *, last_word: bool) -> Finding:
    rule = STATEMENT_UNSUPPORTED if judgement.standing == "unsupported" else STATEMENT_CONTRADICTED
    return rule.broken(
        f"{who_says} {quote(claim.sentence.replace('**', '').rstrip('.!:'))}, but {judgement.why}.",
        Citation(ref, claim.sentence),
        judgement.run.ref if judgement.run else None,
        *judgement.cited,
        severity="error" if last_word and judgement.standing == "refuted" else "warning",
        since=judgement.since,
    )
