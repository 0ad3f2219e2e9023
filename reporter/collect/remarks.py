"""Reads the late remarks of a long session for claims, from the last one back to the first that could count."""

from collections import defaultdict

from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.hints import may_claim
from reporter.model.session import Statement


class LateRemarks:
    """A remark counts only until its session next speaks of the tests, so most are never worth reading."""

    def __init__(self) -> None:
        self._unread: defaultdict[str | None, list[tuple[Statement, str]]] = defaultdict(list)

    def put_off(self, remark: Statement) -> None:
        if may_claim(remark.text.lower()):
            self._unread[remark.session].append((remark, remark.text))  # The record's own text is about to be cut.

    def read(self, statements: list[Statement], *, every: bool) -> None:
        """An integration's records can refute `every` remark, however old."""
        last = {said.session: said.step for said in statements if said.speaks_of_tests and not every}
        for session, unread in self._unread.items():
            for remark, text in reversed(unread):
                if remark.step < last.get(session, 0):
                    break
                remark.claims = find_claims(text)
                if remark.speaks_of_tests and not every:
                    break
