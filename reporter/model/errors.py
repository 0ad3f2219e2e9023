"""The one error that people see."""

from collections.abc import Iterable


class ReporterError(Exception):
    """The job could not be done. `problem` names the file and the cause; `cure` says what to do."""

    def __init__(self, problem: str, cure: str = "") -> None:
        super().__init__(problem, cure)
        self.problem, self.cure = problem, cure

    def __str__(self) -> str:
        return f"{self.problem} {self.cure}".strip()


def describe(error: Exception, subject: object = "The command") -> str:
    """Any error in words for people. `subject` is what met it, if it is a bug."""
    match error:
        case ReporterError():
            return str(error)
        case OSError(filename=str(name)):
            return f"{name}: {error.strerror}."
        case MemoryError():
            return "There is not enough memory for this input."
    return f"{subject} met a bug in reporter ({type(error).__name__}: {error}). `reporter --verbose …` shows where."


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known name, or "" if none is near."""
    from difflib import get_close_matches  # An agent's hook loads this module, and never gets here.

    by_folded = {each.casefold(): each for each in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
