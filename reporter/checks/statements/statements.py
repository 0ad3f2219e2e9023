"""What agents said of tests, linters, builds and gates, against what had happened by then."""

from collections import defaultdict
from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.catalogue import STATEMENT_CONTRADICTED, STATEMENT_UNSUPPORTED
from reporter.checks.folding import folded
from reporter.checks.rule import Citation, Finding, Observation, quote
from reporter.checks.statements.judged import Judged, judged_claims
from reporter.checks.statements.judging import Judgement
from reporter.model.base import Ref
from reporter.model.claims import Claim


@check
def statements_agree_with_the_evidence(case: Case) -> Iterator[Observation]:
    judged = judged_claims(case)
    if judged:
        yield from (STATEMENT_CONTRADICTED.passed(), STATEMENT_UNSUPPORTED.passed())
    # A text that says one thing twice is at fault once.
    faults = {
        (id(each.said), each.judgement.standing, each.judgement.why): each
        for each in reversed(judged)
        if each.judgement.standing != "backed"
    }
    alike: dict[object, list[Judged]] = defaultdict(list)
    for each in reversed(faults.values()):
        alike[each.said.statement.ref.source, each.said.final, each.judgement.standing].append(each)
    for group in alike.values():
        yield from folded(group, _finding)


def _finding(judged: Judged) -> Finding:
    said = judged.said
    return fault(f"{said.name} says", judged.claim, said.statement.ref, judged.judgement, final=said.final)


def fault(who_says: str, claim: Claim, ref: Ref, judgement: Judgement, *, final: bool) -> Finding:
    """Only a final word that is refuted is an error."""
    rule = STATEMENT_UNSUPPORTED if judgement.standing == "unsupported" else STATEMENT_CONTRADICTED
    return rule.broken(
        f"{who_says} {quote(in_short(claim))}, but {judgement.why}.",
        Citation(ref, claim.sentence),
        judgement.run.ref if judgement.run else None,
        *judgement.cited,
        severity="error" if final and judgement.standing == "refuted" else "warning",
    )


def in_short(claim: Claim) -> str:
    return claim.sentence.replace("**", "").rstrip(".!:")
