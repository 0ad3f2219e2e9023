"""Keeps raw sources out of commits."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from reporter.git.program import Repository
from reporter.git.run_notes.worktree import worktree_at

_SPECIAL = re.compile(r"[\\*?\[]| $")
_LINE_BREAK = re.compile("[\r\n]")


def ignore_in_git(path: Path) -> None:
    """Name a file or folder in the .gitignore beside it, unless it is there already."""
    entry = os.fsencode("/" + _LINE_BREAK.sub("?", _SPECIAL.sub(r"\\\g<0>", path.name)))
    file = path.parent / ".gitignore"
    present = file.read_bytes() if file.exists() else b""
    if entry not in present.splitlines():
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as stream:
            stream.write((b"\n" if present and not present.endswith(b"\n") else b"") + entry + b"\n")


def would_be_committed(paths: Iterable[Path]) -> list[Path]:
    """Pick the files, or folders with files, that git tracks or that `git add` would take."""
    taken = cache(_taken)
    placed = ((path, Path(worktree.root)) for path in paths if (worktree := worktree_at(path)))
    return [path for path, root in placed if path.resolve().relative_to(root).as_posix() in taken(root)]


def _taken(root: Path) -> set[str]:
    repository = Repository.around(root)
    names = repository.files() if repository else set()
    folders = {Path(name) for name in {name.rpartition("/")[0] for name in names}}
    return names | {above.as_posix() for folder in folders for above in (folder, *folder.parents)}
