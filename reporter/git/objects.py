"""Reads any number of git's objects with one process."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import NamedTuple

from reporter.git.program import GitError, Repository


class Header(NamedTuple):
    """What git knows of an object without reading it."""

    id: str
    kind: str
    size: int


def headers(repository: Repository, names: Iterable[str]) -> dict[str, Header]:
    """Those of the objects that the repository has. A name is an id, or `ID:PATH` with no line break."""
    asked = list(dict.fromkeys(names))
    lines = repository.run("cat-file", "--batch-check", "--buffer", stdin=_lines(asked)).splitlines() if asked else []
    answers = zip(asked, (line.decode(errors="replace").split() for line in lines), strict=True)
    return {name: Header(words[0], words[1], int(words[2])) for name, words in answers if words[-1].isdigit()}


def contents(repository: Repository, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each object's id and bytes, in the order asked. Only one is in memory at a time."""
    asked = list(ids)
    if not asked:
        return
    with TemporaryFile() as stream:
        done = repository.attempt("cat-file", "--batch", "--buffer", stdin=_lines(asked), stdout=stream)
        if done.returncode:
            raise repository.failure("cat-file", done.stderr)
        stream.seek(0)
        for name in asked:
            size = stream.readline().split()[-1]
            if not size.isdigit():
                raise missing_object(name)
            yield name, stream.read(int(size))
            stream.read(1)


def missing_object(name: str) -> GitError:
    return GitError(f"This clone lacks the git object {name[:12]}.", "If it is partial, clone it without `--filter`.")


def write(repository: Repository, kind: str, data: bytes) -> str:
    return repository.run("hash-object", "-w", "-t", kind, "--stdin", stdin=data).decode().strip()


def _lines(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
