"""The content of a working tree, for little more than the price of `git status`. The user's index is only read."""

import os
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reporter.git.run_notes.worktree import Worktree, worktree_at

MAX_UNTRACKED = 2000
MAX_UNTRACKED_BYTES = 20 << 20
MAX_KEPT_BYTES = 1 << 20

_SOURCE_SUFFIXES = (".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs", ".java")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
_OPTIONS = ("--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false")
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_SECONDS = 20


class TreeState(NamedTuple):
    """`files` laid over `commit`."""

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
    """The working tree as git would commit it now. Raises OSError or SubprocessError if git cannot say."""
    at, worktree = time.time(), worktree_at(root)
    if not worktree:
        raise FileNotFoundError(f"{root} is in no git repository")
    options = ("--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
    head: dict[str, str] = {}
    tracked: list[str] = []
    untracked: list[str] = []
    for entry in _git(worktree, "status", "--porcelain=v2", "-z", *options):
        if entry[0] == "#":
            head[entry.split()[1]] = entry.split()[2]
        elif not entry.endswith("/"):  # That is another repository.
            (untracked if entry[0] == "?" else tracked).append(entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])[-1])
    commit = None if head["branch.oid"] == "(initial)" else head["branch.oid"]
    branch = None if head["branch.head"] == "(detached)" else head["branch.head"]
    # Past the limit, the deepest go: they are dependencies.
    nearest = sorted(untracked, key=lambda name: name.count("/"))[:MAX_UNTRACKED]
    taken = [name for name in nearest if _size(Path(worktree.root, name)) <= MAX_UNTRACKED_BYTES]
    files = _content(worktree, commit, [*tracked, *taken]) if tracked or taken else {}
    return TreeState(at, commit, branch, files, [name for name in taken if name in files], len(taken) == len(untracked))


def _content(worktree: Worktree, commit: str | None, names: list[str]) -> dict[str, str | None]:
    """A copy of the index takes the files, so that git itself deals with line endings, links and submodules."""
    own, index = Path(worktree.git_dir, "index"), Path(worktree.notes, f".index.{os.getpid()}")
    index.parent.mkdir(exist_ok=True)
    # Git keeps the text of source files for some weeks, so that a later change to comments alone can be told apart.
    sources = {name for name in names if name.endswith(_SOURCE_SUFFIXES)}
    kept = {name for name in sources if _size(Path(worktree.root, name)) <= MAX_KEPT_BYTES}
    update = ("update-index", "--add", "--remove", "--replace", "-z")
    try:
        with suppress(FileNotFoundError):
            written = own.stat().st_mtime_ns
            index.write_bytes(own.read_bytes())
            os.utime(index, ns=(written, written))  # By it git knows which entries are too young to be trusted.
        if others := [name for name in names if name not in kept]:
            _git(worktree, *update, "--info-only", "--stdin", names=others, index=index)
        if kept:
            _git(worktree, *update, "--stdin", names=kept, index=index)
        base = commit or _git(worktree, "hash-object", "-t", "tree", "--stdin")[0].strip()
        options = ("--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
        fields = _git(worktree, "diff-index", *options, base, "--", index=index)
    finally:
        index.unlink(missing_ok=True)
    blobs = (details.split()[3] for details in fields[::2])
    return {name: blob if blob.strip("0") else None for blob, name in zip(blobs, fields[1::2], strict=True)}


def _size(file: Path) -> float:
    """Infinite for a file that cannot be read."""
    with suppress(OSError):
        if file.is_symlink() or os.access(file, os.R_OK):
            return file.lstat().st_size
    return float("inf")


def _git(worktree: Worktree, *arguments: str, names: Iterable[str] = (), index: Path | None = None) -> list[str]:
    env = {name: value for name, value in os.environ.items() if name not in _INHERITED} | {"GIT_NO_LAZY_FETCH": "1"}
    done = subprocess.run(
        ["git", "-C", worktree.root, *_OPTIONS, *arguments],
        input=b"".join(os.fsencode(name) + b"\0" for name in names),
        env=env | ({"GIT_INDEX_FILE": str(index)} if index else {}),
        capture_output=True,
        check=True,
        timeout=_SECONDS,
    )
    return list(filter(None, os.fsdecode(done.stdout).split("\0")))
