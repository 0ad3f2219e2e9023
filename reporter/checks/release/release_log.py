"""What git shows of a release. It is read and redacted beforehand, so that the judgement on it stays pure."""

import datetime
from dataclasses import dataclass
from typing import Literal

from reporter.checks.rule import Finding

UNRELEASED = "Unreleased"
NOT_MERGED = "not merged"

ChangeKind = Literal["commit", "merge", "series", "resolution"]
"""A squash is a commit. A resolution is what a merge changed by itself, as to settle a conflict."""
Fit = Literal["same change", "same edit", "same files", "other code"]
"""How evidence relates to a change: it is of that very change; of the same edit, on files that others have changed
elsewhere; of the same files, reached another way; or of an earlier state, which counts for nothing."""


@dataclass(frozen=True)
class ReleasedChange:
    kind: ChangeKind
    commit: str
    subject: str
    date: datetime.date
    series: tuple[tuple[str, str], ...] = ()
    """Each commit of a series, with its subject."""
    required: tuple[str, ...] = ()
    """Its files that need evidence."""
    evidence: str | None = None
    """The bundle's name."""
    fit: Fit | None = None
    differing: tuple[str, ...] = ()
    """The files that did not land as the evidence saw them."""
    reverted_by: str | None = None
    reverts: str | None = None
    """Both are commits of this release."""
    waivers: tuple[tuple[str, str], ...] = ()
    """The rule and the reason of each trailer that counts."""
    weakened: tuple[Finding, ...] = ()
    """From its diff, if no evidence has read that."""


@dataclass(frozen=True)
class ReleaseLog:
    name: str
    tagged: bool
    commit: str | None = None
    date: datetime.date | None = None
    previous: str | None = None
    twins: tuple[str, ...] = ()
    start: str | None = None
    """What to give to `report --against`, for a run of its own."""
    changes: tuple[ReleasedChange, ...] = ()
    """Newest first."""
    runs: tuple[str, ...] = ()
    """The evidence of this very code as a whole: each committed bundle, and the stored ones as one."""
    lack: str | None = None
    """What this clone lacks so that nothing can be told, and how to fetch it."""
    doubts: tuple[str, ...] = ()
    """What it may lack."""

    @property
    def lacks(self) -> list[str]:
        return list(filter(None, [self.lack, *self.doubts]))
