"""The coverage that CI measured, as far as it is about the change."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import Field

from reporter.model.base import Model, Ref
from reporter.model.session import Step
from reporter.model.weakening import Excerpt

COVERAGE = Ref(source="coverage")


class FileLines(Model):
    """The executable lines that the change adds to one source file."""

    path: str
    path_digest: str
    blob: str
    """The content that the numbers are of."""
    ran: list[int] = Field(default_factory=list)
    missed: list[int] = Field(default_factory=list)
    excerpts: list[Excerpt] = Field(default_factory=list)
    """The first of the missed lines."""
    measured: bool = True
    lacking: bool = False
    """It was not measured, though the change adds code that could run, and not in a folder that is left out."""


class Coverage(Step):
    """All the coverage files of one commit, merged. A line ran if it ran in any."""

    files: list[FileLines] = Field(default_factory=list)
    """One for each source file to which the change adds lines."""


def stretches(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Give the first and the last of each run of neighbouring lines."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]
