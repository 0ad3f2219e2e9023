"""Reads the hunks of a patch as git prints it."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from reporter.git.hashing import PLAIN_DIFF
from reporter.git.program import Repository

_HEADER = re.compile(r"@@ -([0-9]+)(?:,([0-9]+))? \+([0-9]+)(?:,([0-9]+))? @@")
_SIDES = re.compile(r"\nindex ([0-9a-f]+)\.\.([0-9a-f]+)")
_GITS_DEFAULTS = ("--no-color", "--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0")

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


def hunks_between(before: bytes, after: bytes, context: int) -> list[Hunk]:
    """Have git compare two contents that it need not hold."""
    with TemporaryDirectory() as folder:
        (old := Path(folder, "before")).write_bytes(before)
        (new := Path(folder, "after")).write_bytes(after)
        options = ("--no-index", "--full-index", "--text", f"--unified={context}", *PLAIN_DIFF, *_GITS_DEFAULTS)
        patch = Repository(Path(folder)).attempt("diff", *options, "--", str(old), str(new)).stdout
    return next(iter(hunks_by_content(patch.decode(errors="replace")).values()), [])


def _lines(header: str, *lines: str) -> Iterator[HunkLine]:
    place = _HEADER.match(header)
    assert place
    before, after = int(place[1]) + (place[2] == "0"), int(place[3]) + (place[4] == "0")
    for line in (line or " " for line in lines if not line.startswith("\\")):
        yield HunkLine(line.removesuffix("\r"), before, after)
        before, after = before + (line[0] != "+"), after + (line[0] != "-")
