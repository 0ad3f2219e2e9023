"""The change that a branch ships."""

from typing import Literal

from pydantic import Field

from reporter.model.base import Model, Record, Ref, Time
from reporter.model.code import ChangedFile
from reporter.model.weakening import Excerpt, Weakening

GIT = Ref(source="git")
CI_WITNESS = "ci:"
"""The key of CI's results is this and their commit."""

ChangeKind = Literal["added", "changed", "removed"]


class Commit(Model):
    id: str
    subject: str
    at: Time


class FileChange(ChangedFile):
    """A file that differs from the merge base."""

    path: str
    added: int | None = None
    removed: int | None = None
    """Lines. None for a file that is binary or huge, and for the old name of one that was moved."""
    moved_to: str | None = None
    by: list[str] = Field(default_factory=list)
    """The sessions that edited it. None did if it was changed by hand or by a script."""
    untracked: bool = False
    """Git does not know it yet. Such a file is listed only if a session wrote it."""
    only_in_last_commit: bool = False
    """No earlier commit of the branch touched it."""


class ChangedTest(Model):
    """A test whose code, marks, cases, name or place differ from the merge base. Comments and layout do not count."""

    name: str
    """As the source has it: a function's name, or a title with its placeholders."""
    scope: list[str] = Field(default_factory=list)
    """The classes, modules, suites or tests around it, from the outermost."""
    path: str
    change: ChangeKind
    was: str | None = None
    """Its name on the base, if that was another."""
    digest: str = ""
    """Stands for its place, name and code, so that a result holds for it only while it is that test."""
    line: int | None = None
    """Where it begins, unless it was removed."""
    may_be_skipped: bool = False
    expects_else: bool = False
    """One of its assertions or cases is gone or is another."""
    hunk: Excerpt | None = None
    """Git's diff of that."""


class Contribution(Model):
    """A session with its sub-agents, a capture or CI's results, as taken for the branch."""

    source: str
    key: str
    """The same in a later bundle, when the session has grown."""
    name: str
    """Such as "Claude Code session 5f0c2f0e" or "capture"."""
    partial: bool = False
    """Some of its steps were other work, and are left out."""
    clone: str | None = None
    """Stands for the clone in which it was found. Only within one clone does the clock order runs."""
    in_ci: bool = False
    """It was made where the change is checked, so its runs of this code decide the outcome."""


class BranchChange(Record):
    """All that a branch did since it left `against`, at the commit `base`."""

    branch: str | None = None
    """None on a detached head."""
    against: str
    base: str
    commit: str
    on_newer_base: bool = False
    """The commit is a forge's trial merge with a base that has moved on, so it is not the code that its author saw."""
    is_pushed: bool = False
    """A remote has the last commit, or is being sent it. A bundle notes this only where a message speaks of a push."""
    commits: list[Commit] = []
    """Oldest first."""
    earlier_commits: int = 0
    """How many more there are than are listed."""
    files: list[FileChange] = []
    undone: list[str] = []
    """The paths that a commit touched, and that are as on the base again."""
    tests: list[ChangedTest] = []
    all_tests_read: bool = False
    """No changed file may hold a test that `tests` would miss, as one in another language may."""
    weakenings: list[Weakening] = []
    contributions: list[Contribution] = []

    @property
    def shows_work(self) -> bool:
        """Tell whether it has a session or a capture of an author, and not only what CI brought."""
        return any(not part.in_ci for part in self.contributions)
