"""Picks from git's diff of a file the few lines that a report shows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from reporter.facts.diff.change import EXCERPT_LINES, shortened, text_of
from reporter.git.hunks import Hunk, HunkLine, hunks_between
from reporter.model.weakening import Excerpt

CONTEXT = 2

_FIRST_LINES = 14
_BLANK_ENDS = re.compile(r"\A(?: \n){1,2}|(?:\n ){1,2}\Z")


def hunk_around(hunks: Sequence[Hunk], before: Excerpt | None, after: Excerpt | None) -> Excerpt | None:
    """Give the lines of `before` that git shows as removed and those of `after` that it shows as added, in context."""
    wanted = {
        (number, mark + text)
        for mark, side in (("-", before), ("+", after))
        if side
        for number, text in enumerate(side.text.split("\n"), side.line)
    }
    stretches: list[list[HunkLine]] = []
    first, shown = None, Counter[str]()
    for hunk in hunks:
        end = -1
        for at, line in enumerate(hunk):
            number = line.before if line.text[0] == "-" else line.after
            if (number, _shown(line)) in wanted and shown[line.text[0]] < EXCERPT_LINES:
                first = first or line
                shown[line.text[0]] += 1
                if at - CONTEXT > end or end < 0:
                    stretches.append([])
                stretches[-1] += hunk[max(at - CONTEXT, end, 0) : at + CONTEXT + 1]
                end = at + CONTEXT + 1
    texts = (_BLANK_ENDS.sub("", "\n".join(map(_shown, stretch))) for stretch in stretches)
    return Excerpt(line=first.after, text="\n…\n".join(texts)) if first else None


def first_hunks(before: bytes, after: bytes) -> Excerpt | None:
    """Give the start of the diff of two contents, with the number of the first line that changed."""
    old, new = ((text_of(data).removesuffix("\n") + "\n").encode() if data else b"" for data in (before, after))
    if not (hunks := hunks_between(old, new, CONTEXT)):
        return None
    shown: list[str] = []
    for hunk in hunks:
        shown += ["…"] if shown else []
        for mark, alike in groupby(map(_shown, hunk), lambda text: text[0]):
            texts, room = list(alike), _FIRST_LINES // 2  # A long removal must leave room for what replaces it.
            shown += [*texts[:room], "-…"] if mark == "-" and len(texts) > room else texts
    first = next(line for line in hunks[0] if line.text[0] != " ")
    return Excerpt(line=first.after, text="\n".join([*shown[:_FIRST_LINES], "…"] if shown[_FIRST_LINES:] else shown))


def _shown(line: HunkLine) -> str:
    return line.text[0] + shortened(line.text[1:])
