"""Puts the base's source in the place of the branch's, and back.

Invariants: the journal and both versions are on disk before a file is touched. A file is replaced at one stroke, and
only while it is exactly what the journal says. The index and HEAD are only read.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

from reporter.git.program import Repository
from reporter.git.run_notes.worktree import Worktree
from reporter.git.swapped import JOURNAL
from reporter.model.errors import ReporterError
from reporter.storage.files import write_files
from reporter.workflows.prove.caches import cached_copies, emitted_since, wait_for_a_new_second
from reporter.workflows.prove.plan import Plan, named

Side = Literal["base", "branch"]

_STAGED = ".reporter-prove.tmp"


@dataclass
class Journal:
    commit: str
    at: float
    files: dict[str, dict[Side, str | None]]
    """The fingerprint of each version, which lies beside the journal in a folder of its side's name."""


class Swap:
    """Whoever uses it holds the lock."""

    def __init__(self, worktree: Worktree) -> None:
        self._root, self._file = Path(worktree.root), Path(worktree.git_dir, JOURNAL)
        self._folder, self._repository = self._file.parent, Repository(self._root)

    def journal(self) -> Journal | None:
        try:
            return Journal(**json.loads(self._file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            cure = (
                f"`git status` shows the swapped files, and `git restore` brings them back. Then delete {self._folder}."
            )
            raise ReporterError(f"{self._file} is damaged.", cure) from error

    def to_base(self, commit: str, plan: Plan) -> None:
        self._discard()
        self._write_base(plan)
        wait_for_a_new_second()
        tracked = self._repository.tree(commit)
        ours = plan.keys() & tracked.keys()
        if blocked := [path for path in plan.keys() - ours if self._is_in_the_way(path, ours)]:
            problem = f"Something is in the way of the base's {named(blocked)}."
            raise ReporterError(problem, "Move it elsewhere first, even if git ignores it.")
        for path in ours:
            _copy(self._root / path, self._folder / "branch" / path)
        files = {path: {side: _fingerprint(self._folder / side, path) for side in get_args(Side)} for path in plan}
        journal = Journal(commit, time.time(), files)
        write_files(self._folder, {self._file.name: json.dumps(asdict(journal)).encode()})
        if changed := self._turn(journal, plan, "branch", "base"):
            raise ReporterError(f"{named(changed)} changed just now.", "Try again when nothing else is writing here.")

    def back(self) -> list[str]:
        """Put back what nobody changed meanwhile, and name the rest. The branch's version of that is in git."""
        left: list[str] = []
        if journal := self.journal():
            wait_for_a_new_second()
            # After a commit or a switch, the base's version may be just what belongs there.
            moved = self._moved_in_head(journal)
            left = [*moved, *self._turn(journal, journal.files.keys() - moved, "base", "branch")]
        self._discard()
        return left

    def is_committed(self) -> bool:
        """Tell whether a commit on top of the branch took a swapped file."""
        journal = self.journal()
        is_on_top = journal and self._repository.merge_base(journal.commit, "HEAD") == journal.commit
        return bool(journal and is_on_top and self._moved_in_head(journal))

    def _moved_in_head(self, journal: Journal) -> set[str]:
        head = self._repository.commit("HEAD") or self._repository.empty_tree()
        changed = self._repository.fields("diff-tree", "-r", "--name-only", "--no-renames", journal.commit, head, "--")
        return journal.files.keys() & changed

    def _discard(self) -> None:
        self._file.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _write_base(self, plan: Plan) -> None:
        """Git writes them, with the modes, links, line endings and filters of a checkout."""
        self._folder.mkdir()
        env = {"GIT_INDEX_FILE": str(self._folder / "index")}
        rows = (f"{entry[0]} {entry[1]}\t{path}" for path, entry in plan.items() if entry)
        whole = ("-c", "core.sparseCheckout=false")
        self._repository.run(*whole, "update-index", "-z", "--index-info", names=rows, env=env)
        self._repository.run(*whole, "checkout-index", "--all", f"--prefix={self._folder / 'base'}/", env=env)

    def _turn(self, journal: Journal, paths: Collection[str], old: Side, new: Side) -> list[str]:
        """Give the paths that hold neither version. What goes is taken first, since a folder may take a file's name."""
        left, tracked = [], self._repository.tree(journal.commit)
        for path in sorted(paths, key=lambda path: (journal.files[path][new] is not None, path)):
            file, versions, now = self._root / path, journal.files[path], _fingerprint(self._root, path)
            stale = list(cached_copies(self._root, path))
            if versions["branch"] is None and new == "branch":
                stale += emitted_since(self._root, path, journal.at)
            for copy in (*stale, file.parent / _STAGED):
                if self._repository.name_of(copy) not in tracked and copy.is_file():
                    copy.unlink()
            if now not in versions.values() or (not now and versions[new] and self._is_in_the_way(path, ())):
                left.append(path)
            elif versions[new] is None:
                if now:
                    file.unlink()
                self._prune(file.parent)
            elif now == versions[old]:
                if not now and file.is_dir():
                    shutil.rmtree(file)
                _copy(self._folder / new / path, file.parent / _STAGED)
                os.utime(file.parent / _STAGED, follow_symlinks=os.utime not in os.supports_follow_symlinks)
                (file.parent / _STAGED).replace(file)
        return left

    def _is_in_the_way(self, path: str, leaving: Collection[str]) -> bool:
        """Tell whether a new file would displace another, or be written through a link."""
        file = PurePosixPath(path)
        inside = (self._root / path).rglob("*") if not _fingerprint(self._root, path) else ()
        held = (found.relative_to(self._root) for found in inside if found.parent.name != "__pycache__")
        names = (other.as_posix() for other in (file, *file.parents, *held))
        return any(name not in leaving and _fingerprint(self._root, name) for name in names)

    def _prune(self, folder: Path) -> None:
        """Python would import an empty folder as a package."""
        with suppress(OSError):
            while folder != self._root and folder.resolve() == folder and not Path.cwd().is_relative_to(folder):
                if folder.exists():
                    if [entry.name for entry in folder.iterdir()] == ["__pycache__"]:
                        shutil.rmtree(folder / "__pycache__")
                    folder.rmdir()
                folder = folder.parent


def _fingerprint(root: Path, path: str) -> str | None:
    """None if no file is there. What lies behind a link to a folder is somewhere else."""
    file = root / path
    if any((root / parent).is_symlink() for parent in PurePosixPath(path).parents[:-1]):
        return None
    if file.is_symlink():
        return f"link {file.readlink()}"
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return f"{file.stat().st_mode & 0o100:o} {hashlib.file_digest(stream, 'sha256').hexdigest()}"


def _copy(source: Path, target: Path) -> None:
    """A hard link keeps all that git does not: the owner, the permissions and the file's other names."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)
