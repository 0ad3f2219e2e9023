"""Keeps raw sources out of commits."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from reporter.git.program import Repository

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
    takes: dict[Path, set[str]] = {}
    found = []
    for path in paths:
        absolute = path.resolve()
        root = next((above for above in (absolute, *absolute.parents) if (above / ".git").exists()), None)
        if root and root not in takes:
            takes[root] = _taken(root)
        if root and absolute.relative_to(root).as_posix() in takes[root]:
            found.append(path)
    return found


def _taken(root: Path) -> set[str]:
    repository = Repository.around(root)
    names = repository.files() if repository else set()
    folders = {Path(name) for name in {name.rpartition("/")[0] for name in names}}
    return names | {above.as_posix() for folder in folders for above in (folder, *folder.parents)}
