"""The change that a branch ships, and how far the code that each run saw is from it."""

from collections.abc import Callable, Mapping
from typing import Literal

from pydantic import Field

from reporter.model.base import Model, Record, Ref, Time
from reporter.model.code import ChangedFile, CodeState, path_digest
from reporter.model.roles import needs_testing
from reporter.model.weakening import Weakening

GIT = Ref(source="git")


class Commit(Model):
    id: str
    subject: str
    at: Time


class FileChange(Model):
    """A file that differs from the merge base."""

    path: str
    path_digest: str
    """Still matches after redaction has masked part of the name."""
    blob: str | None = None
    """Git's id of its content. None if it was deleted."""
    added: int | None = None
    removed: int | None = None
    """Lines. None for a file that is binary or huge, and for the old name of one that was moved."""
    moved_to: str | None = None
    by: list[str] = Field(default_factory=list)
    """The sessions that edited it. None did if it was changed by hand or by a script."""
    documentation: bool = False
    uncommitted: bool = False
    untracked: bool = False
    """Git does not know it yet. Such a file is listed only if a session wrote it."""


class Contribution(Model):
    """A session, with its sub-agents, or a capture that was taken for the branch."""

    source: str
    key: str
    """The same in a later bundle, when the session has grown."""
    name: str
    """Such as "Claude Code session 5f0c2f0e" or "capture"."""
    partial: bool = False
    """Some of its steps were other work, and are left out."""


class BranchChange(Record):
    """All that a branch did since it left `against`, at the commit `base`."""

    branch: str | None = None
    """None on a detached head."""
    against: str
    base: str
    commit: str
    commits: list[Commit] = []
    """Oldest first."""
    earlier_commits: int = 0
    """How many more there are than are listed."""
    files: list[FileChange] = []
    weakenings: list[Weakening] = []
    contributions: list[Contribution] = []

    @property
    def state(self) -> CodeState:
        files = [
            ChangedFile(path=each.path, path_digest=each.path_digest, blob=each.blob, uncommitted=each.uncommitted)
            for each in self.files
        ]
        return CodeState(ref=self.ref, commit=self.commit, base=self.base, when="collection", files=files)

    def moved(self, changed: Mapping[str, str | None], now: Callable[[str], str | None]) -> list[str]:
        """The files that are no longer as this change has them. If there is none, its evidence still stands.

        `changed` is what the branch changes now, and `now` gives the content id of any file. Only content counts, so
        an amend, a squash, or a rebase that brings changes to other files moves nothing.
        """
        recorded = {each.path_digest: each for each in self.files}
        moved = []
        for path, blob in changed.items():
            file = recorded.pop(path_digest(path), None)
            if not (file and file.blob == blob):
                moved.append(path)
        # These have left the diff: they were dropped, unless the base now has them. Scratch files never were in it.
        moved += (each.path for each in recorded.values() if not each.untracked and now(each.path) != each.blob)
        return sorted(path for path in moved if needs_testing(path))


DriftKind = Literal["code", "unshipped", "doubt", "layout"]
"""From worst to mildest: its code differs; the run saw a file or an edit that was never committed; it may differ;
only its comments or layout do."""


class Drift(Model):
    """A file that is not shipped as a run saw it."""

    path: str
    kind: DriftKind = "code"
    edit: Ref | None = None
    """The first edit of it after the run, if a session shows one."""


class CodeSeen(Record):
    """The code that the runs of one command saw, against the code that is shipped. `ref` and `step` are its call's."""

    step: int
    observed: bool = False
    """A hook or a capture noted the working tree. Otherwise this is inferred from edits, commits and file times."""
    folders: list[str] = Field(default_factory=list)
    """Where each of its runs took place, from the repository's root."""
    drift: list[Drift] = Field(default_factory=list)
    """The worst first. Documentation is left out."""
    unlisted: int = 0
    """How many more files differ."""
    base_moved: bool = False
    """Code that the branch never touched has changed since, as a rebase or a merge brought it."""
