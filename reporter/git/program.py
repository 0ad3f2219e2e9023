"""Asks the `git` program.

Invariants: no shell is involved; a name from outside is never read as an option or a pattern; and git fetches
nothing unasked.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from reporter.model.errors import ReporterError

_OPTIONS = ("--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false")
_SETTINGS = {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
# A hook inherits these, and they would override the folder that was asked about.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_OBJECT_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class GitError(ReporterError):
    """Git is absent, or it refused."""


@dataclass(frozen=True)
class Repository:
    """A working tree. Paths in it are strings from its root, with forward slashes."""

    root: Path

    @classmethod
    def at(cls, path: Path) -> Self:
        """The repository around a path, which need not exist."""
        absolute = path.resolve()
        folder = next(each for each in (absolute, *absolute.parents) if each.is_dir())
        return cls(Path(cls(folder).line("rev-parse", "--show-toplevel")).resolve())

    @classmethod
    def around(cls, path: Path) -> Self | None:
        try:
            return cls.at(path)
        except GitError:
            return None

    def run(
        self, *arguments: str, names: Iterable[str] = (), stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        """A git command's output. `names` go to its standard input, each ended by NUL."""
        done = self.attempt(*arguments, stdin=stdin + b"".join(os.fsencode(name) + b"\0" for name in names), env=env)
        if done.returncode:
            raise self.failure(arguments[0], done.stderr)
        return done.stdout

    def attempt(
        self,
        *arguments: str,
        stdin: bytes = b"",
        stdout: IO[bytes] | int = subprocess.PIPE,
        env: Mapping[str, str] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        """Run a git command whose failure the caller reads for itself."""
        with self.start(*arguments, env=env, stdout=stdout, stderr=subprocess.PIPE) as process:
            printed, complained = process.communicate(stdin)
        return subprocess.CompletedProcess(arguments, process.returncode, printed, complained)

    def start(
        self,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        stdout: IO[bytes] | int = subprocess.PIPE,
        stderr: int = subprocess.DEVNULL,
    ) -> subprocess.Popen[bytes]:
        """A git process to write to and read from."""
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        command: list[str | Path] = ["git", "-C", self.root, *_OPTIONS, *arguments]
        try:
            settings = {**inherited, **_SETTINGS, **(env or {})}
            return subprocess.Popen(command, env=settings, stdin=subprocess.PIPE, stdout=stdout, stderr=stderr)
        except FileNotFoundError as error:
            raise GitError("The `git` program was not found.", "Install it, or put it on PATH.") from error

    def failure(self, command: str, stderr: bytes) -> GitError:
        cause = stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        return GitError(f"git {command} failed in {self.root}: {cause.rstrip('.')}.")

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def fields(self, command: str, *arguments: str, env: Mapping[str, str] | None = None) -> list[str]:
        """The output of a command that takes -z."""
        return os.fsdecode(self.run(command, "-z", *arguments, env=env)).split("\0")[:-1]

    def name_of(self, path: Path) -> str | None:
        """What git calls a path, or None if it lies outside. A link is named itself, and not followed."""
        absolute = path.parent.resolve() / path.name if path.is_symlink() else path.resolve()
        return absolute.relative_to(self.root).as_posix() if absolute.is_relative_to(self.root) else None

    def commit(self, ref: str) -> str | None:
        """The commit that a ref names."""
        try:
            found = self.line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:
            return None
        return found if _OBJECT_ID.fullmatch(found) else None

    def has_commit(self, object_id: str) -> bool:
        """Only a full id counts: a bundle must not be able to name `HEAD` as its commit."""
        return bool(_OBJECT_ID.fullmatch(object_id)) and self.commit(object_id) == object_id

    def merge_base(self, first: str, second: str) -> str | None:
        try:
            return self.line("merge-base", "--end-of-options", first, second)
        except GitError:
            return None

    def files(self) -> set[str]:
        """What git tracks, and what `git add` would take."""
        return set(self.fields("ls-files", "--cached", "--others", "--exclude-standard"))

    def tree(self, commit: str) -> dict[str, str]:
        """The id of each file's content in a commit."""
        entries = (entry.partition("\t") for entry in self.fields("ls-tree", "-r", "--end-of-options", commit))
        return {path: details.split()[2] for details, _, path in entries}

    def content(self, blob: str) -> bytes:
        return self.run("cat-file", "blob", blob)
