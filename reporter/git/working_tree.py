"""The working tree as git would commit it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from reporter.git.program import Repository
from reporter.model.base import Ref
from reporter.model.code import ChangedFile, CodeState, path_digest

Changes = dict[str, str | None]
"""The content id of each file that differs, or None if it is gone."""

MAX_FILES = 2000
"""The most untracked files, and the most files of a branch's earlier commits, that a state records."""

TRUNK_NAMES = ("main", "master", "trunk", "develop")
RAW_DIFF = ("--raw", "--no-abbrev", "--no-renames")

_TRUNKS = (
    *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")),
    *(f"refs/heads/{name}" for name in TRUNK_NAMES),
)
_DEPTH_WITHOUT_A_TRUNK = 50


def changes_since(repository: Repository, commits: Sequence[str], untracked: Sequence[str] = ()) -> list[Changes]:
    """For each commit, how the tracked files on disk and these others differ from it. A rename is two files."""
    options = ("--cached", *RAW_DIFF, "--ignore-submodules=none")
    with working_index(repository, untracked) as env:
        return [raw_changes(repository.fields("diff-index", *options, each, "--", env=env)) for each in commits]


@contextmanager
def working_index(
    repository: Repository, untracked: Sequence[str] = (), *, readable: bool = False
) -> Iterator[dict[str, str]]:
    """The settings under which git has the files on disk as its index, so that it deals with line endings and links.

    That index is a temporary one. With `readable` the files' content can be read too, from temporary objects.
    """
    with TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        with suppress(FileNotFoundError):
            shutil.copy2(repository.root / repository.line("rev-parse", "--git-path", "index"), env["GIT_INDEX_FILE"])
        if readable:
            objects = repository.root / repository.line("rev-parse", "--git-path", "objects")
            Path(folder, "info").mkdir()
            Path(folder, "info", "alternates").write_bytes(os.fsencode(objects))
            env["GIT_OBJECT_DIRECTORY"] = folder
        names = dict.fromkeys([*repository.fields("ls-files", "--modified"), *untracked])
        options = ("--add", "--remove", "--replace", *(() if readable else ("--info-only",)), "-z", "--stdin")
        repository.run("-c", "core.safecrlf=false", "update-index", *options, names=names, env=env)
        yield env


def raw_changes(fields: Sequence[str]) -> Changes:
    """Reads what a diff prints with `RAW_DIFF`."""
    blobs = (details.split()[3] for details in fields[::2])
    return {path: blob if blob.strip("0") else None for blob, path in zip(blobs, fields[1::2], strict=True)}


def readable_name(name: str) -> str:
    """A name from git as text that can be stored, whatever its bytes."""
    return os.fsencode(name).decode(errors="replace")


def code_state(cwd: Path, ref: Ref, when: Literal["run", "collection"]) -> CodeState | None:
    """The commit and the changed files' hashes. None outside git, and before the first commit."""
    repository = Repository.around(cwd)
    commit = repository.commit("HEAD") if repository else None
    if not repository or not commit:
        return None
    untracked, base = untracked_files(repository), _branch_point(repository, commit)
    uncommitted, on_branch = changes_since(repository, [commit, base], untracked)
    if len(on_branch) > MAX_FILES + len(uncommitted):
        base, on_branch = commit, {}
    private = set(untracked)
    files = [
        ChangedFile(
            path_digest=path_digest(path),
            path=None if path in private else readable_name(path),
            blob=blob,
            uncommitted=path in uncommitted,
        )
        for path, blob in sorted((on_branch | uncommitted).items())
    ]
    return CodeState(ref=ref, commit=commit, when=when, base=None if base == commit else base, files=files)


def untracked_files(repository: Repository) -> list[str]:
    # A name that ends in a slash is another repository. Past the limit, the deepest go: they are dependencies.
    names = (name for name in repository.fields("ls-files", "--others", "--exclude-standard") if name[-1] != "/")
    nearest = sorted(names, key=lambda name: name.count("/"))[:MAX_FILES]
    return [name for name in nearest if os.access(repository.root / name, os.R_OK, follow_symlinks=False)]


def _branch_point(repository: Repository, commit: str) -> str:
    """An ancestor that a rebase or a squash will leave in the repository."""
    existing = repository.line("for-each-ref", "--format=%(refname)", *_TRUNKS).split()
    for trunk in (each for each in _TRUNKS if each in existing):
        if base := repository.merge_base(trunk, commit):
            return base
    return repository.line("rev-list", "--first-parent", f"--max-count={_DEPTH_WITHOUT_A_TRUNK}", commit).split()[-1]
