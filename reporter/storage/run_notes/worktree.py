"""Finds a working tree and its notes without starting git, and keeps the notes' folders bounded."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Worktree(NamedTuple):
    root: Path
    git_dir: Path
    notes: Path
    """Shared by all the worktrees of the repository."""

    @property
    def enabled(self) -> bool:
        """A hook in a user's own settings fires in every repository, and must write only in those that want it."""
        return self.notes.is_dir() or (self.root / "reporter.yaml").is_file()

    def write(self, name: str, data: bytes = b"") -> Path:
        """Replace a file of the notes at one stroke, so that hooks that run at once need no lock."""
        file = self.notes / name
        file.parent.mkdir(parents=True, exist_ok=True)
        staged = file.with_name(f".{file.name}.{os.getpid()}")
        with open(staged, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(data)
        return staged.replace(file)

    def read(self, name: str) -> str | None:
        try:
            return (self.notes / name).read_text("utf-8", "replace")
        except FileNotFoundError:
            return None

    def files(self, folder: str) -> list[Path]:
        """In order of name."""
        try:
            names = sorted(os.listdir(self.notes / folder))  # noqa: PTH208 (sorting paths takes ten times as long)
        except FileNotFoundError:
            return []
        return [self.notes / folder / name for name in names if not name.startswith(".")]

    def prune(self, folder: str, most_files: int, most_bytes: int) -> None:
        """Delete the oldest files of a folder that are past either limit."""
        found = []
        for entry in os.scandir(self.notes / folder):
            with suppress(FileNotFoundError):
                found.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        for count, (_, size, path) in enumerate(sorted(found, reverse=True)):
            most_bytes -= size
            if count >= most_files or (count and most_bytes < 0):
                Path(path).unlink(missing_ok=True)


def worktrees_around(folder: Path | str) -> Iterator[Worktree]:
    """The nearest first: a submodule, then the repository that holds it."""
    start = Path(os.path.realpath(folder))
    for root in (start, *start.parents):
        git_dir = root / ".git"
        if git_dir.is_file():
            git_dir = root / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()
        if (git_dir / "HEAD").is_file():
            link = git_dir / "commondir"
            common = git_dir / os.fsdecode(link.read_bytes()).strip() if link.is_file() else git_dir
            yield Worktree(root, git_dir, common.resolve() / "reporter")


def worktree_at(folder: Path | str) -> Worktree | None:
    return next(worktrees_around(folder), None)


def enabled_worktree(folder: Path | str) -> Worktree | None:
    return next((each for each in worktrees_around(folder) if each.enabled), None)
