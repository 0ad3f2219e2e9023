"""Says how the working tree differs from commits, and writes nothing to the repository."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from reporter.git.hashing import Changes, staged, staged_changes
from reporter.git.program import Repository
from reporter.git.swapped import require_unswapped
from reporter.model.base import Ref
from reporter.model.code import ChangedFile, CodeState, path_digest

TRUNK_NAMES = ("main", "master", "trunk", "develop")

_TRUNKS = (
    *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")),
    *(f"refs/heads/{name}" for name in TRUNK_NAMES),
)
_DEPTH_WITHOUT_A_TRUNK = 50


def changes_since(repository: Repository, commits: Sequence[str], untracked: Sequence[str] = ()) -> list[Changes]:
    """Say how the tracked files on disk, and these others, differ from each commit."""
    with working_index(repository, untracked) as env:
        return [staged_changes(repository, commit, env) for commit in commits]


@contextmanager
def working_index(
    repository: Repository, untracked: Sequence[str] = (), *, readable: bool = False
) -> Iterator[dict[str, str]]:
    """Yield the environment in which git has the files on disk as its index.

    With `readable` their content can be read too, from temporary objects.
    """
    require_unswapped(repository.root)
    names = dict.fromkeys([*repository.fields("ls-files", "--modified"), *untracked])
    with TemporaryDirectory() as folder:
        objects = {"GIT_OBJECT_DIRECTORY": folder} if readable else {}
        if readable:
            Path(folder, "info").mkdir()
            Path(folder, "info", "alternates").write_bytes(os.fsencode(repository.git_path("objects")))
        index, scratch = repository.git_path("index"), Path(folder, "index")
        with staged(repository, index, scratch, names, names if readable else (), **objects) as env:
            yield env


def readable_name(name: str) -> str:
    """Turn a name from git into text that can be stored, whatever its bytes."""
    return os.fsencode(name).decode(errors="replace")


def code_state(cwd: Path, ref: Ref, when: Literal["run", "collection"]) -> CodeState | None:
    """Note the commit and every changed file's hash. It is None outside git, and before the first commit."""
    repository = Repository.around(cwd)
    commit = repository.commit("HEAD") if repository else None
    if not repository or not commit:
        return None
    untracked, base = untracked_files(repository), _branch_point(repository, commit)
    uncommitted, on_branch = changes_since(repository, [commit, base], untracked)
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
    # A name that ends in a slash is another repository.
    names = (name for name in repository.fields("ls-files", "--others", "--exclude-standard") if name[-1] != "/")
    return [name for name in names if os.access(repository.root / name, os.R_OK, follow_symlinks=False)]


def _branch_point(repository: Repository, commit: str) -> str:
    """Find an ancestor that a rebase or a squash will leave in the repository."""
    existing = repository.line("for-each-ref", "--format=%(refname)", *_TRUNKS).split()
    for trunk in (ref for ref in _TRUNKS if ref in existing):
        if base := repository.merge_base(trunk, commit):
            return base
    return repository.line("rev-list", "--first-parent", f"--max-count={_DEPTH_WITHOUT_A_TRUNK}", commit).split()[-1]
