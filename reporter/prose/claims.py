"""Finds the checkable claims in a text."""

import re

from reporter.model.claims import Claim

_PASSING = re.compile(r"\btests pass\b", re.IGNORECASE)


def find_claims(text: str) -> list[Claim]:
    return [Claim(sentence=line, subject="test") for line in text.split("\n") if _PASSING.search(line)]
