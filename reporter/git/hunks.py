"""Reads the hunks of a patch as git prints it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = re.compile(r"@@ -([0-9]+)(?:,([0-9]+))? \+([0-9]+)(?:,([0-9]+))? @@")
_SIDES = re.compile(r"\nindex ([0-9a-f]+)\.\.([0-9a-f]+)")

Sides = tuple[str | None, str | None]
"""The ids of a file's content before and after. None means absent."""


class HunkLine(NamedTuple):
    """A line that one side lacks has, for that side, the number of the line that follows it there."""

    text: str
    """With its mark: a plus, a minus or a space."""
    before: int
    after: int


Hunk = list[HunkLine]


def hunks_by_content(patch: str) -> dict[Sides, list[Hunk]]:
    """Take a patch that was made with `--full-index`. Git quotes odd names, so files are told apart by their ids."""
    found: dict[Sides, list[Hunk]] = {}
    for of_a_file in patch.split("\ndiff --git "):
        head, *hunks = re.split(r"\n(?=@@ )", of_a_file.removesuffix("\n"))
        if sides := _SIDES.search(head):
            before, after = (blob if blob.strip("0") else None for blob in sides.groups())
            found[before, after] = [list(_lines(*hunk.split("\n"))) for hunk in hunks]
    return found


def _lines(header: str, *lines: str) -> Iterator[HunkLine]:
    place = _HEADER.match(header)
    assert place
    before, after = int(place[1]) + (place[2] == "0"), int(place[3]) + (place[4] == "0")
    for line in (line or " " for line in lines if not line.startswith("\\")):
        yield HunkLine(line.removesuffix("\r"), before, after)
        before, after = before + (line[0] != "+"), after + (line[0] != "-")
