"""Finds a working tree and its notes without starting git, and keeps the notes' folders bounded.

Paths are strings here: to load `pathlib` would take a sixth of the time that a hook has.
"""
# ruff: noqa: PTH103, PTH105, PTH108, PTH112, PTH113, PTH116, PTH118, PTH119, PTH120, PTH123, PTH208

import os
from collections.abc import Iterator
from contextlib import suppress
from os.path import basename, dirname, isdir, isfile, join, realpath
from typing import NamedTuple


class Worktree(NamedTuple):
    root: str
    git_dir: str
    notes: str
    """Shared by all the worktrees of the repository."""

    @property
    def enabled(self) -> bool:
        """A hook in a user's own settings fires in every repository, and must write only in those that want it."""
        return isdir(self.notes) or isfile(join(self.root, "reporter.yaml"))

    def write(self, name: str, data: bytes = b"") -> str:
        """Replace a file of the notes at one stroke, so that hooks that run at once need no lock."""
        file = join(self.notes, name)
        os.makedirs(dirname(file), exist_ok=True)
        staged = join(dirname(file), f".{basename(file)}.{os.getpid()}")
        with open(staged, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(data)
        os.replace(staged, file)
        return file

    def read(self, name: str) -> str | None:
        return _text(join(self.notes, name))

    def written_at(self, name: str) -> float | None:
        with suppress(FileNotFoundError):
            return os.stat(join(self.notes, name)).st_mtime
        return None

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(join(self.notes, name))

    def names(self, folder: str) -> list[str]:
        """Name a folder's files, in order, as `read` takes them."""
        with suppress(FileNotFoundError):
            return [f"{folder}/{name}" for name in sorted(os.listdir(join(self.notes, folder))) if name[0] != "."]
        return []

    def prune(self, folder: str, most_files: int, most_bytes: int) -> None:
        """Delete the oldest files of a folder that are past either limit."""
        found = []
        for entry in os.scandir(join(self.notes, folder)):
            with suppress(FileNotFoundError):
                found.append((entry.stat().st_mtime_ns, entry.name, entry.stat().st_size))
        for count, (_, name, size) in enumerate(sorted(found, reverse=True)):
            most_bytes -= size
            if count >= most_files or (count and most_bytes < 0):
                self.delete(f"{folder}/{name}")


def worktrees_around(folder: os.PathLike[str] | str) -> Iterator[Worktree]:
    """The nearest comes first: a submodule, then the repository that holds it."""
    root, inner = realpath(folder), None
    while root != inner:
        git_dir = join(root, ".git")
        if isfile(git_dir):
            git_dir = join(root, (_text(git_dir) or "").removeprefix("gitdir:").strip())
        if isfile(join(git_dir, "HEAD")):
            common = join(git_dir, (_text(join(git_dir, "commondir")) or "").strip())
            yield Worktree(root, git_dir, join(realpath(common), "reporter"))
        root, inner = dirname(root), root


def worktree_at(folder: os.PathLike[str] | str) -> Worktree | None:
    return next(worktrees_around(folder), None)


def enabled_worktree(folder: os.PathLike[str] | str) -> Worktree | None:
    return next((worktree for worktree in worktrees_around(folder) if worktree.enabled), None)


def _text(file: str) -> str | None:
    with suppress(FileNotFoundError), open(file, encoding="utf-8", errors="surrogateescape") as stream:
        return stream.read()
    return None
