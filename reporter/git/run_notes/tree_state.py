"""Notes the content of a working tree, for little more than the price of `git status`."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reporter.git.hashing import Changes, staged, staged_changes
from reporter.git.program import NoRepositoryError, Repository
from reporter.git.run_notes.worktree import Worktree, worktree_at

MAX_UNTRACKED = 2000
MAX_UNTRACKED_BYTES = 20 << 20
MAX_KEPT_BYTES = 1 << 20

_SOURCE_SUFFIXES = (".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs", ".java")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class TreeState(NamedTuple):
    """The tree is `files` laid over `commit`."""

    at: float
    commit: str | None
    """None before the first commit."""
    branch: str | None
    files: dict[str, str | None]
    """Git's id of the content of each staged, modified or untracked file. None if it is deleted."""
    untracked: list[str]
    complete: bool = True
    """False if untracked files were left out: past the limits, or unreadable."""


def tree_state(root: Path | str) -> TreeState:
    """Note the working tree as git would commit it now."""
    at, worktree = time.time(), worktree_at(root)
    if not worktree:
        raise NoRepositoryError(f"{root} is in no git repository.")
    repository = Repository(Path(worktree.root), hurried=True)
    options = ("--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
    head: dict[str, str] = {}
    tracked: list[str] = []
    untracked: list[str] = []
    for entry in repository.fields("status", "--porcelain=v2", *options):
        if entry[0] == "#":
            head[entry.split()[1]] = entry.split()[2]
        elif not entry.endswith("/"):  # That is another repository.
            (untracked if entry[0] == "?" else tracked).append(entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])[-1])
    commit = None if head["branch.oid"] == "(initial)" else head["branch.oid"]
    branch = None if head["branch.head"] == "(detached)" else head["branch.head"]
    # Past the limit, the deepest go: they are dependencies.
    nearest = sorted(untracked, key=lambda name: name.count("/"))[:MAX_UNTRACKED]
    taken = [name for name in nearest if _size(Path(worktree.root, name)) <= MAX_UNTRACKED_BYTES]
    files = _content(repository, worktree, commit, [*tracked, *taken]) if tracked or taken else {}
    return TreeState(at, commit, branch, files, [name for name in taken if name in files], len(taken) == len(untracked))


def _content(repository: Repository, worktree: Worktree, commit: str | None, names: list[str]) -> Changes:
    scratch = Path(worktree.notes, f".index.{os.getpid()}")
    scratch.parent.mkdir(exist_ok=True)
    # Git keeps the text of source files for some weeks, so that a later change to comments alone can be told apart.
    sources = {name for name in names if name.endswith(_SOURCE_SUFFIXES)}
    kept = {name for name in sources if _size(repository.root / name) <= MAX_KEPT_BYTES}
    with staged(repository, Path(worktree.git_dir, "index"), scratch, names, kept) as env:
        return staged_changes(repository, commit or repository.empty_tree(), env)


def _size(file: Path) -> float:
    """It is infinite for a file that cannot be read."""
    with suppress(OSError):
        if file.is_symlink() or os.access(file, os.R_OK):
            return file.lstat().st_size
    return float("inf")
