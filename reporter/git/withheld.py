"""Remembers the sessions of bundles that were withdrawn. A hook would otherwise share them again in the next report."""

from collections.abc import Collection

from reporter.git.program import Repository
from reporter.storage.files import write_files


class Withheld:
    def __init__(self, repository: Repository) -> None:
        self._file = repository.common_dir() / "reporter" / "withheld"
        self._keys = set(self._file.read_text("utf-8").splitlines() if self._file.exists() else ())

    def any_of(self, keys: Collection[str]) -> bool:
        return not self._keys.isdisjoint(keys)

    def add(self, keys: Collection[str]) -> None:
        self._write(self._keys.union(keys))

    def release(self, keys: Collection[str]) -> None:
        self._write(self._keys.difference(keys))

    def _write(self, keys: set[str]) -> None:
        if keys != self._keys:
            write_files(self._file.parent, {self._file.name: "".join(f"{key}\n" for key in sorted(keys)).encode()})
            self._keys = keys
