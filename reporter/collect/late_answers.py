"""Finds the claims in a long session's answers from the end, since a later word on the tests replaces an earlier."""

from collections import Counter

from reporter.facts.prose.claims import find_claims
from reporter.model.session import Statement

ANSWERS_JUDGED = 50
"""So many of a session's late answers get their claims. One that claims nothing does not count."""


def find_last_claims(answers: list[Statement]) -> set[str]:
    """Gives the sources in which answers were passed over."""
    claiming, passed_over = Counter[tuple[str, str | None]](), set[str]()
    for answer in reversed(answers):
        session = answer.ref.source, answer.session
        if claiming[session] == ANSWERS_JUDGED:
            passed_over.add(answer.ref.source)
        elif not answer.rewound:
            answer.claims = find_claims(answer.text)
            claiming[session] += any(not claim.tentative for claim in answer.claims)
    return passed_over
