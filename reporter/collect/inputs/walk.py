"""From paths to the files to read, each with a name that is the same on every machine."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE
from reporter.model.credentials import CREDENTIAL_FILE, CREDENTIAL_FOLDERS
from reporter.model.declarations import IMAGE_FILE
from reporter.model.errors import ReporterError
from reporter.model.provenance import Skipped
from reporter.storage.files import missing_path

_FOREIGN_FOLDERS = {".git", "node_modules", ".venv", "__pycache__"}
# Our own output, and SQLite's side files, come and go; listing them would change the bundle.
_UNLISTED = re.compile(
    "|".join(map(re.escape, (BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE, ".gitignore", ".DS_Store")))
    + rf"|.*-(wal|shm|journal)|\..*\.tmp|{IMAGE_FILE.pattern}"
)


@dataclass(frozen=True)
class Input:
    """A path that the user named. Names begin at `base` if it lies under it."""

    path: Path
    base: Path | None = None
    kind: Literal["probe", "text"] | None = None
    found_under: Path | None = None
    """Where a glob began that found it. It then counts as a file met in a folder, not as one named outright."""
    without: frozenset[Path] = frozenset()
    """Resolved paths under it that belong elsewhere, and are neither read nor listed."""


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    named_outright: bool
    kind: Literal["probe", "text"] | None = None


def walk(inputs: list[Input], prefix: str = "") -> list[File | Skipped]:
    """Every file at or under the inputs, once, in a fixed order."""
    seen: set[Path] = set()
    taken: set[str] = set()
    found: list[File | Skipped] = []
    # An entry with a `kind` must win over a folder that also holds its file.
    for given in sorted(inputs, key=lambda given: given.kind is None):
        root = _root(given, alone=len(inputs) == 1)
        for path, reason in _visit(given.path, seen, given.without):
            name = _free_name(prefix + path.relative_to(root).as_posix(), taken)
            outright = path == given.path and not given.found_under
            if reason and outright:
                raise ReporterError(f"{path} was not read: {reason}.", "Name the files that hold the evidence.")
            found.append(Skipped(name=name, reason=reason) if reason else File(path, name, outright, given.kind))
    return sorted(found, key=lambda file: file.name)


def is_credential_file(path: Path) -> bool:
    """Whether its name, or that of the file it links to, says that it must never be opened."""
    return any(CREDENTIAL_FILE.fullmatch(file.name) for file in (path, real(path)))


def is_walked(relative: Path) -> bool:
    """Whether walking a folder would get to this path in it."""
    closed = CREDENTIAL_FOLDERS | _FOREIGN_FOLDERS
    return closed.isdisjoint(relative.parts) and not _UNLISTED.fullmatch(relative.name)


def _root(given: Input, *, alone: bool) -> Path:
    path, base = given.path, given.base
    if not path.exists() and not given.found_under:
        raise missing_path(path)
    if base and path.is_relative_to(base) and ".." not in path.relative_to(base).parts:
        return base
    return path if path.is_dir() and (alone or path.name in {"", ".."}) else path.parent


def _visit(path: Path, seen: set[Path], without: frozenset[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each file, with the reason if it must not be read."""
    if not path.exists():
        yield path, "it is a link that leads nowhere"
        return
    if (target := real(path)) in seen:
        return
    seen.add(target)
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if child.name in CREDENTIAL_FOLDERS:
                yield child, "it may hold credentials"
            elif is_walked(Path(child.name)) and not (without and real(child) in without):
                yield from _visit(child, seen, without)
    elif not path.is_file():
        yield path, "it is not a regular file"
    elif is_credential_file(path):
        yield path, "its name marks it as a credential file"
    else:
        yield path, None


def _free_name(name: str, taken: set[str]) -> str:
    free, copy = name, 1
    while free in taken:
        copy += 1
        free = f"{name} ({copy})"
    taken.add(free)
    return free


def real(path: Path) -> Path:
    """`Path.resolve`, without its error for a loop of links."""
    return Path(os.path.realpath(path))


def real_folder(recorded: str) -> Path:
    """A relative path says nothing of where it is, so it must not be read from our own working folder."""
    path = Path(recorded.replace("\0", ""))
    return real(path) if path.is_absolute() else path
