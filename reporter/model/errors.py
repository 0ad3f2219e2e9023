"""The one error that people see."""

import errno
import re
from collections.abc import Iterable

# How the system words it on Linux, macOS and Windows, and how git does. MkDocs and git pass on only the words.
_NO_SPACE = re.compile(
    r"[:.\]] (?:No space left on device|(?:Dis[ck] q|Q)uota exceeded|There is not enough space on the disk"
    r"|Out of diskspace)(?=[.,:)]| [A-Z]|$)"
)
# For a ref, the index or its config, git leaves the cause out. It has opened the file, so it may write to it.
_GIT_COULD_NOT_WRITE = re.compile(r"^git .*(?:couldn't write '|(?:unable|failed) to write new[ _])")
_FULL = "The disk is full, or your quota is used up."
_FREE_SOME = "Free some space, and try again."
_FREE_SOME_ANYWHERE = "Free some space for the output, the repository and the temporary folder, and try again."


class ReporterError(Exception):
    """The job could not be done. `problem` names the file and the cause; `cure` says what to do."""

    def __init__(self, problem: str, cure: str = "") -> None:
        super().__init__(problem, cure)
        self.problem, self.cure = problem, cure

    def __str__(self) -> str:
        return full_disk(self) or f"{self.problem} {self.cure}".strip()


def full_disk(error: BaseException | None) -> str | None:
    """The message if a full disk lies behind an error. Whoever wrapped it may have guessed at another cause or cure."""
    match error:
        case None:
            return None
        case ReporterError(problem=problem, cure=cure) if _NO_SPACE.search(problem):
            # A cure that was added to an error of ours says what was left undone.
            undone = cure if isinstance(error.__cause__, ReporterError) else ""
            return f"{problem} {_FULL} {_FREE_SOME} {undone}".strip()
        case ReporterError(problem=problem) if _GIT_COULD_NOT_WRITE.search(problem):
            return f"{problem} The disk is probably full. {_FREE_SOME}"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            # A copy names its source first, and a write to an open file names nothing.
            if place := error.filename2 or error.filename:
                return f"Could not write to {place}: {error.strerror}. {_FULL} {_FREE_SOME}"
            return f"Could not write: {error.strerror}. {_FULL} {_FREE_SOME_ANYWHERE}"
        case FileNotFoundError(strerror=str(cause)) if cause.startswith("No usable temporary directory"):
            return "No temporary folder takes a file: the disk is full or read-only. Free some space, or set TMPDIR."
    if getattr(error, "sqlite_errorname", None) in {"SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"}:
        return f"SQLite could not write its temporary files. {_FULL} {_FREE_SOME}"
    return full_disk(error.__cause__)


def describe(error: Exception, subject: object = "The command") -> str:
    """Any error in words for people. `subject` is what met it, if it is a bug."""
    if message := full_disk(error):
        return message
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

    by_folded = {word.casefold(): word for word in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean `{by_folded[nearest[0]]}`?" if nearest else ""
