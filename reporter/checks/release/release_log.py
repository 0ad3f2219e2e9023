"""What git shows of a release. It is read and redacted beforehand, so that the judgement on it stays pure."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reporter.checks.rule import Finding

UNRELEASED = "Unreleased"
NOT_MERGED = "not merged"

ChangeKind = Literal["commit", "merge", "series", "resolution"]
"""A squash is a commit. A resolution is what a merge changed by itself, as to settle a conflict."""
Fit = Literal["same change", "same edit", "same files", "other code"]
"""How evidence relates to a change: it is of that very change; of the same edit, on files that others have changed
elsewhere; of the same files, reached another way; or of an earlier state, which counts for nothing."""


class GrantedWaiver(NamedTuple):
    rule: str
    reason: str
    by: str | None = None
    """Who gave it in reporter.yaml. None for a commit's trailer."""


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
    waivers: tuple[GrantedWaiver, ...] = ()
    weakened: tuple[Finding, ...] = ()
    """From its diff, if no evidence has read that."""
    restored: tuple[str, ...] = ()
    """How each finding begins that is about a test which it weakened, and which the release has as it was."""
    lost_tests: tuple[str, ...] = ()
    """The names of those that stay weakened, and the words of each loosened setting, which may leave tests out."""
    has_code: bool = True
    was_withdrawn: bool = False
    """Some evidence of it was taken back."""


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
    run_was_withdrawn: bool = False
    test_files: Mapping[str, str] = field(default_factory=dict)
    """The folder of each, if there is a run to hold against them. Only the folders are redacted, and may be shown."""
    languages: frozenset[str] = frozenset()
    """Those of the source files that it changes."""
    changed_at: datetime.datetime | None = None
    """When its last change to code was committed."""
    named_commits: Mapping[str, str] = field(default_factory=dict)
    """The full id of each commit that a sign-off names, if the clone has it."""
    unmatched_waivers: frozenset[str] = frozenset()
    """The commits that its waivers name, and that are of none of its changes."""
    listed_tags: frozenset[str] = frozenset()
    """Those of the releases in reporter.yaml that are tags, whether or not they were read."""
    is_judged: bool = True
    """False up to `releases_after`."""
    has_remote: bool = True
    has_edits: bool = False
    """The working tree is not as committed. A site never says so, since it is read in other clones."""
    lack: str | None = None
    """What this clone lacks so that nothing can be told, and how to fetch it."""
    doubts: tuple[str, ...] = ()
    """What it may lack."""

    @property
    def evidence(self) -> set[str]:
        """Name the bundles that are about its code."""
        return {
            *self.runs,
            *(change.evidence for change in self.changes if change.evidence and change.fit != "other code"),
        }
