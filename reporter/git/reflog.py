"""Lists a repository's worktrees, and where the HEAD of each has been."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from reporter.git.program import Repository

_SWITCH = re.compile(r"checkout: moving from (\S+) to (\S+)")
_ARRIVAL = re.compile(r"(?:returning to|^Branch: renamed \S+ to) refs/heads/(\S+)$")
_RENAME = re.compile(r"Branch: renamed refs/heads/(\S+) to ")


@dataclass(frozen=True, slots=True)
class ReflogEntry:
    commit: str
    second: int
    """Git drops the fraction, so it happened up to a second after this."""
    message: str

    @property
    def is_commit(self) -> bool:
        return self.message.startswith("commit")

    @property
    def former_name(self) -> str | None:
        return found[1] if (found := _RENAME.match(self.message)) else None

    @property
    def left(self) -> str | None:
        return found[1] if (found := _SWITCH.match(self.message)) else self.former_name

    @property
    def entered(self) -> str | None:
        found = _SWITCH.match(self.message) or _ARRIVAL.search(self.message)
        return found.groups()[-1] if found else None


@dataclass(frozen=True, eq=False)
class Checkout:
    root: Path
    branch: str | None = None
    entries: tuple[ReflogEntry, ...] = ()
    """Oldest first. A worktree that was removed has none."""


def reflog(repository: Repository, ref: str) -> tuple[ReflogEntry, ...]:
    """Read a ref's log, oldest first. It is empty for a ref that has no log, or is not there."""
    options = ("--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    rows = repository.fields("log", *options, "--ignore-missing", "--end-of-options", ref, "--")
    parts = (row.split(" ", 2) for row in reversed(rows))
    return tuple(ReflogEntry(commit, int(at.rpartition("{")[2][:-1]), message) for commit, at, message in parts)


def worktrees(repository: Repository) -> list[Checkout]:
    """Each one's log is read from here, so that one whose folder was deleted, or is another user's, has it too."""
    found = {repository.root: Checkout(repository.root)}
    linked = {
        Path(os.path.realpath(link.parent / os.fsdecode(link.read_bytes()).strip())).parent: link.parent.name
        for link in repository.common_dir().glob("worktrees/*/gitdir")
    }
    for block in repository.line("worktree", "list", "--porcelain").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in block.split("\n"))
        if "worktree" in fields and "bare" not in fields:
            # In a submodule, git lists the folder that holds its objects.
            listed = Path(os.path.realpath(fields["worktree"]))
            root = repository.root if (listed / "HEAD").is_file() and (listed / "refs").is_dir() else listed
            entries = reflog(repository, f"worktrees/{linked[root]}/HEAD" if root in linked else "main-worktree/HEAD")
            found[root] = Checkout(root, fields.get("branch", "").removeprefix("refs/heads/") or None, entries)
    return list(found.values())
