"""Asks the `git` program.

Invariants: no shell is involved; a name from outside is never read as an option or a pattern; git fetches nothing
unasked; the user's own settings reach git; and a failure of git is never taken to mean that something is absent.

An agent's hook loads this around every test, so it imports only the cheap parts of the standard library.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from reporter.model.errors import ReporterError

FETCH_CONTENT = "If the clone is partial, run `reporter fetch`, or clone without `--filter`."

_OPTIONS = ("--no-optional-locks", "--no-replace-objects", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false")
_SETTINGS = {"GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
# An older git does not know the first of those, so it is also left no protocol to fetch with.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
_TALKS_TO_A_REMOTE = {"fetch", "ls-remote", "push"}
# A hook inherits these, and they would override the folder that was asked about.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_OBJECT_ID = "[0-9a-f]{40}|[0-9a-f]{64}"
_COMPLAINT = rb"(?m)^(?:fatal|error): (?!.*dereferences to)"
_HURRIED_SECONDS = 20

OLDEST_GIT = "2.31"
"""We need `rev-parse --end-of-options` of 2.30, and the action needs `GIT_CONFIG_COUNT` of 2.31."""
_NEW_IN_THE_OLDEST = "--path-format=absolute"


class GitError(ReporterError):
    """Git is absent, or it refused."""


class GitTimeoutError(GitError):
    """Git was stopped, with all that it had started."""


class NoRepositoryError(GitError):
    """There is no working tree here, or no git to read one."""


class Submodule(str):
    """This is the id of a submodule's commit. A tree lists it like a file, but the repository does not hold it."""


def entry_id(mode: str, object_id: str) -> str:
    return Submodule(object_id) if mode == "160000" else object_id


class Repository(NamedTuple):
    """This is a working tree. Paths in it are strings from its root, with forward slashes."""

    root: Path
    hurried: bool = False
    """An agent is waiting, so git may use the user's file system monitor, and has a time limit."""

    @classmethod
    def at(cls, path: Path) -> "Repository":
        """Find the repository around a path, which need not exist. Here a git that is too old is refused."""
        absolute = path.resolve()
        folder = next(above for above in (absolute, *absolute.parents) if above.is_dir())
        root = cls(folder).line("rev-parse", _NEW_IN_THE_OLDEST, "--show-toplevel")
        # `rev-parse` prints an option that it does not know, so no process is needed to ask for the version.
        if root.startswith(_NEW_IN_THE_OLDEST):
            problem = f"reporter needs git {OLDEST_GIT} or later, and this is {cls(folder).line('version')}."
            raise ReporterError(problem, "Upgrade git, or put a newer one first on PATH.")
        return cls(Path(root).resolve())

    @classmethod
    def around(cls, path: Path) -> "Repository | None":
        try:
            return cls.at(path)
        except NoRepositoryError:
            return None

    def run(
        self, *arguments: str, names: Iterable[str] = (), stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        """Give a git command's output. `names` go to its standard input, each ended by NUL."""
        done = self.attempt(*arguments, stdin=stdin + b"".join(os.fsencode(name) + b"\0" for name in names), env=env)
        if done.returncode:
            raise self.failure(_subcommand(arguments), done.stderr)
        return done.stdout

    def attempt(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, seconds: float | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Run a git command whose failure the caller reads for itself."""
        seconds = _HURRIED_SECONDS if self.hurried else seconds
        with self.start(*arguments, env=env) as process:
            try:
                printed, complained = process.communicate(stdin, seconds)
            except subprocess.TimeoutExpired as error:
                _stop(process.pid)
                raise GitTimeoutError(f"git {arguments[0]} took over {seconds} seconds in {self.root}.") from error
        return subprocess.CompletedProcess(arguments, process.returncode, printed, complained)

    def start(
        self, *arguments: str, env: Mapping[str, str] | None = None, stderr: IO[bytes] | int = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        """Start a git process to write to and read from."""
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        monitor = () if self.hurried else ("-c", "core.fsmonitor=false")
        command: list[str | Path] = ["git", "-C", self.root, *_OPTIONS, *monitor, *arguments]
        offline = {} if _subcommand(arguments) in _TALKS_TO_A_REMOTE else _OFFLINE
        try:
            settings = {**inherited, **_SETTINGS, **offline, **(env or {})}
            return subprocess.Popen(command, env=settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
        except FileNotFoundError as error:
            raise NoRepositoryError("The `git` program was not found.", "Install it, or put it on PATH.") from error

    def failure(self, command: str, stderr: bytes) -> GitError:
        lines = stderr.decode(errors="replace").strip().split("\n")
        cause = next((line for line in lines if not line.startswith("warning: ")), lines[0]).removeprefix("fatal: ")
        if cause.startswith("not a git repository (or any"):
            cure = "This command needs a git repository. Go to the project, or run `git init`."
            return NoRepositoryError(f"{self.root} is in no git repository.", cure)
        kind = NoRepositoryError if cause.startswith("this operation must be run in a work tree") else GitError
        cure = FETCH_CONTENT if re.search(rb"lazy fetching disabled|transport '.*' not allowed", stderr) else ""
        return kind(f"git {command} failed in {self.root}: {cause.rstrip('.')}.", cure)

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def lookup(self, *arguments: str) -> str | None:
        """Run a command that fails without a complaint when there is nothing to find."""
        done = self.attempt(*arguments)
        if done.returncode < 0 or (done.returncode and re.search(_COMPLAINT, done.stderr)):
            raise self.failure(arguments[0], done.stderr)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def fields(self, command: str, *arguments: str, env: Mapping[str, str] | None = None) -> list[str]:
        """Run a command that takes -z, and split its output."""
        return os.fsdecode(self.run(command, "-z", *arguments, env=env)).split("\0")[:-1]

    def git_path(self, name: str) -> Path:
        """Find a file of git's own, which a worktree may share with the others."""
        return self.root / self.line("rev-parse", "--git-path", name)

    def common_dir(self) -> Path:
        return self.root / self.line("rev-parse", "--git-common-dir")

    def name_of(self, path: Path) -> str | None:
        """Say what git calls a path, or None if it lies outside. A link is named itself, and not followed."""
        absolute = path.parent.resolve() / path.name if path.is_symlink() else path.resolve()
        return absolute.relative_to(self.root).as_posix() if absolute.is_relative_to(self.root) else None

    def commit(self, ref: str) -> str | None:
        """Find the commit that a ref names."""
        found = self.lookup("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return found if found and re.fullmatch(_OBJECT_ID, found) else None

    def current_branch(self) -> str | None:
        """Name the branch that is checked out. It is None on a detached HEAD."""
        return self.line("branch", "--show-current") or None

    def empty_tree(self) -> str:
        """Give the id that stands in for HEAD before the first commit."""
        return self.line("hash-object", "-t", "tree", "--stdin")

    def has_commit(self, object_id: str) -> bool:
        """Only a full id counts: a bundle must not be able to name `HEAD` as its commit."""
        return bool(re.fullmatch(_OBJECT_ID, object_id)) and self.commit(object_id) == object_id

    def merge_base(self, first: str, second: str) -> str | None:
        """Both commits must exist. It is None if they have no ancestor in common."""
        return self.lookup("merge-base", "--end-of-options", first, second)

    def files(self) -> set[str]:
        """List what git tracks, and what `git add` would take."""
        return set(self.fields("ls-files", "--cached", "--others", "--exclude-standard"))

    def tree(self, commit: str) -> dict[str, str]:
        """Give the id of each file's content in a commit."""
        entries = (entry.partition("\t") for entry in self.fields("ls-tree", "-r", "--end-of-options", commit))
        return {path: entry_id(*details.split()[::2]) for details, _, path in entries}

    def write_object(self, kind: str, data: bytes) -> str:
        return self.run("hash-object", "-w", "-t", kind, "--stdin", stdin=data).decode().strip()


def _subcommand(arguments: Sequence[str]) -> str:
    return _subcommand(arguments[2:]) if arguments[0] == "-c" else arguments[0]


def _stop(pid: int) -> None:
    """End a process with all below it. They are asked first, so that git drops its locks and ssh mends the terminal."""
    import psutil

    tree = [psutil.Process(pid)]
    tree += tree[0].children(recursive=True)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in tree:
            with suppress(psutil.Error):
                end(process)
        tree = psutil.wait_procs(tree, timeout=0.25)[1]


def as_lines(names: Iterable[str]) -> bytes:
    """Write names as `--stdin` takes them."""
    return os.fsencode("".join(f"{name}\n" for name in names))
