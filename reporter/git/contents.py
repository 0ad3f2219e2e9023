"""Looks up any number of files in any commits, through two git processes that stay open."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from subprocess import Popen

from reporter.git.program import GitError, Repository

_UNASKABLE = re.compile(r"[\n\0]|\r$|^\w+:\.\.?/")
_FOUND = {b"blob", b"tree", b"commit"}


class Contents:
    def __init__(self, describing: Popen[bytes], printing: Popen[bytes]) -> None:
        self._describing, self._printing = describing, printing
        self._described: dict[str, tuple[str, bytes, int] | None] = {}

    def has(self, object_id: str) -> bool:
        return self._describe(object_id) is not None

    def blob(self, commit: str, path: str) -> str | None:
        """The id of a file's content in a commit, or of a submodule's commit. None for a folder, or nothing."""
        found = self._describe(f"{commit}:{path}")
        if found:
            return None if found[1] == b"tree" else found[0]
        # A submodule's commit is in no object of ours but its folder's.
        folder, _, name = path.rpartition("/")
        tree, entry = self._describe(f"{commit}:{folder}"), b"160000 %b\0" % os.fsencode(name)
        if not tree or tree[1] != b"tree" or not self._describe(f"{commit}:.gitmodules"):
            return None
        return self._print(tree[0], tree[2]).partition(entry)[2][: len(commit) // 2].hex() or None

    def read(self, blob: str | None, limit: int) -> bytes | None:
        """None if the repository lacks it, or it is longer than `limit`."""
        found = self._describe(blob) if blob else None
        if not found or found[1] != b"blob" or found[2] > limit:
            return None
        return self._print(found[0], found[2])

    def _print(self, object_id: str, size: int) -> bytes:
        _ask(self._printing, object_id)
        assert self._printing.stdout
        return self._printing.stdout.read(size + 1)[:-1]

    def _describe(self, name: str) -> tuple[str, bytes, int] | None:
        if name not in self._described:
            # Git reads one name a line, and stops at one that leads out of the repository.
            words = [] if _UNASKABLE.search(name) else _ask(self._describing, name).split()
            is_found = len(words) == 3 and words[1] in _FOUND and words[2].isdigit()
            self._described[name] = (words[0].decode(), words[1], int(words[2])) if is_found else None
        return self._described[name]


@contextmanager
def contents_of(repository: Repository, env: Mapping[str, str] | None = None) -> Iterator[Contents]:
    with (
        repository.start("cat-file", "--batch-check", env=env) as describing,
        repository.start("cat-file", "--batch", env=env) as printing,
    ):
        yield Contents(describing, printing)


def _ask(process: Popen[bytes], name: str) -> bytes:
    assert process.stdin
    assert process.stdout
    process.stdin.write(os.fsencode(name) + b"\n")
    process.stdin.flush()
    if not (answer := process.stdout.readline()):
        raise GitError("git cat-file stopped while it read the branch's files.", "Run `git fsck`.")
    return answer
