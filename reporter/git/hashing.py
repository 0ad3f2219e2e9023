"""Hashes files on disk as git would commit them. The user's index is only read.

An agent's hook runs this around every test, so it imports only the cheap parts of the standard library.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from reporter.git.program import Repository, entry_id

Changes = dict[str, str | None]
"""The content id of each file that differs, or None if it is gone."""

PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
RAW_DIFF = ("--raw", "--no-abbrev", "--no-renames")


@contextmanager
def staged(
    repository: Repository, index: Path, scratch: Path, names: Iterable[str], kept: Collection[str], **env: str
) -> Iterator[dict[str, str]]:
    """Yield the environment in which git's index is a copy, at `scratch`, that has taken these files from disk.

    So git itself deals with line endings, links and submodules. It stores the content only of those in `kept`.
    """
    env["GIT_INDEX_FILE"] = str(scratch)
    # Git refuses a name behind a link. The link takes the place of all that its folder held.
    names = list(names)
    links = tuple(f"{name}/" for name in names if (repository.root / name).is_symlink())
    names, kept = ([name for name in group if not name.startswith(links)] for group in (names, kept))
    stored = set(kept)
    try:
        with suppress(FileNotFoundError):
            written = index.stat().st_mtime_ns
            scratch.write_bytes(index.read_bytes())
            os.utime(scratch, ns=(written, written))  # By it git knows which entries are too young to be trusted.
        for batch, options in (([name for name in names if name not in stored], ["--info-only"]), (kept, [])):
            if batch:
                update = ("--add", "--remove", "--replace", *options, "-z", "--stdin")
                repository.run("update-index", *update, names=batch, env=env)
        yield env
    finally:
        scratch.unlink(missing_ok=True)


def staged_changes(repository: Repository, since: str, env: Mapping[str, str]) -> Changes:
    """Say how the index differs from a commit or a tree. A rename is two files."""
    return raw_changes(repository.fields("diff-index", "--cached", *PLAIN_DIFF, *RAW_DIFF, since, "--", env=env))


def raw_changes(fields: Sequence[str]) -> Changes:
    """Read what a diff prints with `RAW_DIFF`."""
    return {path: raw_sides(details)[1] for details, path in zip(fields[::2], fields[1::2], strict=True)}


def raw_sides(details: str) -> tuple[str | None, str | None]:
    """Read a file's ids before and after from its line of a raw diff."""
    old_mode, new_mode, old, new, _ = details.removeprefix(":").split()
    return entry_id(old_mode, old) if old.strip("0") else None, entry_id(new_mode, new) if new.strip("0") else None
