"""Reads any number of git's objects, through two git processes that stay open."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache
from subprocess import Popen
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from reporter.git.program import FETCH_CONTENT, GitError, Repository, Submodule, entry_id

# Git reads one name a line, and stops at one that leads out of the repository.
_UNASKABLE = re.compile(r"[\n\0]|\r$|^\w+:\.\.?/")
_HEADER = re.compile(rb"([0-9a-f]+) (blob|tree|commit|tag) (\d+)\n")
_FOLDER = b"40000"


class Header(NamedTuple):
    """This is what git knows of an object without reading it."""

    id: str
    kind: str
    size: int


class Contents:
    """Each process starts when it is first needed, and ends with `stack`."""

    def __init__(self, repository: Repository, env: Mapping[str, str] | None, stack: ExitStack) -> None:
        self.repository, self._env, self._stack = repository, env, stack
        self._running: dict[str, tuple[Popen[bytes], IO[bytes]]] = {}
        self._headers, self._entries = cache(self._describe), lru_cache(1024)(self._read_tree)

    def header(self, name: str) -> Header | None:
        """Describe the object that an id or a revision names, if the clone has it."""
        return self._headers(name)

    def has(self, object_id: str) -> bool:
        return self.header(object_id) is not None

    def blob(self, commit: str, path: str) -> str | None:
        """Find the id that a commit lists for a file or a submodule. The clone need not have that content."""
        if not (root := self.header(f"{commit}^{{tree}}")):
            if (found := self.header(commit)) and found.kind == "commit":
                raise _missing(f"{commit[:12]}^{{tree}}")
            return None
        mode, object_id = _FOLDER, root.id
        for name in os.fsencode(path).split(b"/"):
            if mode != _FOLDER or not (entry := self._entries(object_id).get(name)):
                return None
            mode, object_id = entry[0], entry[1].hex()
        return None if mode == _FOLDER else entry_id(mode.decode(), object_id)

    def read(self, blob: str | None, limit: int) -> bytes | None:
        """Read content that git may have pruned. It is None if the clone lacks it, or it is longer than `limit`."""
        found = self.header(blob) if blob and not isinstance(blob, Submodule) else None
        return self.whole(found.id) if found and found.kind == "blob" and found.size <= limit else None

    def require(self, blob: str, limit: int) -> bytes | None:
        """Read a file that a commit lists. It is None only if it is longer than `limit`, or is a `Submodule`."""
        if not isinstance(blob, Submodule) and not self.has(blob):
            raise _missing(blob[:12])
        return self.read(blob, limit)

    def whole(self, object_id: str) -> bytes:
        """Read an object of any kind and size, which the clone must have."""
        if not (found := self._ask("--batch", object_id)):
            raise _missing(object_id[:12])
        process, complaints = self._running["--batch"]
        assert process.stdout
        data = process.stdout.read(found.size)
        if not process.stdout.read(1):
            raise self.repository.failure("cat-file", _written(complaints))
        return data

    def _read_tree(self, tree: str) -> dict[bytes, tuple[bytes, bytes]]:
        entries = re.findall(rb"(?s)0?(\d+) ([^\0]+)\0(.{%d})" % (len(tree) // 2), self.whole(tree))
        return {name: (mode, object_id) for mode, name, object_id in entries}

    def _describe(self, name: str) -> Header | None:
        return None if _UNASKABLE.search(name) else self._ask("--batch-check", name)

    def _ask(self, mode: str, name: str) -> Header | None:
        if mode not in self._running:
            log = self._stack.enter_context(TemporaryFile())  # noqa: SIM115 - A pipe that nobody reads would fill up.
            started = self.repository.start("cat-file", mode, env=self._env, stderr=log)
            self._running[mode] = self._stack.enter_context(started), log
        process, complaints = self._running[mode]
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), os.fsencode(name) + b"\n")
        if answer := process.stdout.readline():
            found = _HEADER.fullmatch(answer)
            return found and Header(found[1].decode(), found[2].decode(), int(found[3]))
        del self._running[mode]
        with process, complaints:
            complaint = _written(complaints)
        # Some versions of git stop at an object that a partial clone lacks, where others answer "missing".
        if b"from promisor remote" not in complaint:
            raise self.repository.failure("cat-file", complaint)
        return None


@contextmanager
def contents_of(repository: Repository, env: Mapping[str, str] | None = None) -> Iterator[Contents]:
    with ExitStack() as stack:
        yield Contents(repository, env, stack)


def _written(log: IO[bytes]) -> bytes:
    log.seek(0)
    return log.read()


def _missing(name: str) -> GitError:
    return GitError(f"This clone lacks the git object {name}.", FETCH_CONTENT)
