"""The one error that people see."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReporterError(Exception):
    """The job could not be done. `problem` names the file and the cause; `cure` says what to do."""

    def __init__(self, problem: str, cure: str = "") -> None:
        super().__init__(problem, cure)
        self.problem, self.cure = problem, cure

    def __str__(self) -> str:
        return f"{self.problem} {self.cure}".strip()


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known name, or "" if none is near."""
    by_folded = {each.casefold(): each for each in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
