"""The ids that a text gives for evidence, claims, events, tasks, runs and sessions."""

import re
from collections.abc import Iterator

from reporter.model.claims import Claim

_ID = re.compile(
    r"(?<![\w.:-])(?:"
    r"EV[0-9A-F]{8}|C(?=[A-F]{0,7}[0-9])[0-9A-F]{8}|E[0-9]{6}|(?:[\w.-]{1,40}+:)?T[0-9]{3}(?:\.[0-9]{1,3})?"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r")(?![\w-])"
    r"|(?i:\b(?:session|run)(?: id)?):? [`*]{0,2}(?P<short>(?=[a-f]{0,7}[0-9])(?=[0-9]{0,7}[a-f])[0-9a-f]{8})(?![\w-])"
)
_LINK = re.compile(r"://\S++")


def find_ids(text: str) -> Iterator[Claim]:
    """Each id once, at its first line. One within a link belongs to another system."""
    seen = set()
    for number, line in enumerate(text.split("\n"), 1):
        for match in _ID.finditer(_LINK.sub("", line)):
            if (name := match["short"] or match[0]) not in seen:
                seen.add(name)
                yield Claim(sentence=name, line=number, subject="id", scope=[name])
