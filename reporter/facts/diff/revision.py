"""Shows how two contents of a file differ, where git may never have held one of them."""

from difflib import SequenceMatcher
from itertools import islice

from reporter.facts.diff.change import shortened, text_of
from reporter.facts.diff.hunks import CONTEXT
from reporter.model.weakening import Excerpt

_LINES = 14
_COMPARED = 400
"""Lines from the first that differs. No more can be shown, and to match them takes quadratic time."""


def first_hunks(before: bytes, after: bytes) -> Excerpt | None:
    """Give the start of their unified diff, with the number of the first line that changed."""
    old, new = (text_of(content).removesuffix("\n").split("\n") if content else [] for content in (before, after))
    same = next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    start = max(0, same - CONTEXT)
    is_whole = max(len(old), len(new)) <= start + _COMPARED
    old, new = old[start : start + _COMPARED], new[start : start + _COMPARED]
    lines: list[str] = []
    # Where the two are cut off, the last hunk may be only the cut.
    for group in islice(
        SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(CONTEXT), None if is_whole else 1
    ):
        lines += ["…"] if lines else []
        for what, old_start, old_end, new_start, new_end in group:
            if what != "equal":
                lines += (f"-{shortened(line)}" for line in old[old_start:old_end][: _LINES // 2])
                lines += ["-…"] if old_end - old_start > _LINES // 2 else []
            lines += ((" " if what == "equal" else "+") + shortened(line) for line in new[new_start:new_end])
    rest = ["…"] if lines[_LINES:] or not is_whole else []
    return Excerpt(line=same + 1, text="\n".join(lines[:_LINES] + rest)) if lines else None
