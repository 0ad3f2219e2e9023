"""What a job hands to the check of a branch, beside the stored evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Given:
    results: Sequence[str] = ()
    """The paths and globs of CI's result files, as they were written."""
    description: Path | None = None
    unread_fork: bool = False
    """The job could not fetch the evidence of the fork that the branch comes from."""

    def __bool__(self) -> bool:
        return bool(self.results or self.description)
