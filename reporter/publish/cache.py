"""Keeps the work of one build for the next. An entry is named by a hash of all that it was made from, so none is stale.

It lies outside the site, and holds only what the last build used. A build that cannot use it is slower, and the same.
"""

import hashlib
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path
from pydantic import TypeAdapter

from reporter.extensions import integrations
from reporter.render.templating import TEMPLATES

Entry = TypeVar("Entry")

CACHE_VARIABLE = "REPORTER_SITE_CACHE"
_UNUSED_SECONDS = 30 * 24 * 3600
_PREFIX = "site-"
_adapter: Callable[..., TypeAdapter[Any]] = cache(TypeAdapter)


class Cache:
    """The entries of one site. They are kept as JSON, so that reading one runs nothing."""

    def __init__(self, target: Path, templates: Path | None) -> None:
        root = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("reporter", appauthor=False) / "sites").resolve()
        published = root.is_relative_to(target.resolve())
        self._folder = None if published else root / f"{_PREFIX}{_digest(os.fsencode(target.resolve()))[:16]}"
        self._maker = _digest(product(), *(_contents(templates) if templates else ()))
        self._used: set[str] = set()

    def key(self, *inputs: str | bytes) -> str:
        return _digest(self._maker, *inputs)

    def get(self, key: str, kind: type[Entry]) -> Entry | None:
        self._used.add(key)
        if self._folder:
            with suppress(OSError, zlib.error):  # zlib's checksum finds a damaged entry.
                entry: Entry = _adapter(kind).validate_json(zlib.decompress((self._folder / key).read_bytes()))
                return entry
        return None

    def put(self, key: str, entry: object) -> None:
        """Keep what `get` did not find."""
        if self._folder:
            with suppress(OSError, ValueError):  # JSON has no spelling for a folder's name that is not Unicode.
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / key).write_bytes(zlib.compress(_adapter(type(entry)).dump_json(entry), 1))

    def prune(self) -> None:
        """Forget what this build did not use, and the sites that were not built for a month."""
        if not self._folder:
            return
        with suppress(OSError):
            for unused in {entry.name for entry in self._folder.iterdir()} - self._used:
                (self._folder / unused).unlink(missing_ok=True)
            os.utime(self._folder)
            for other in self._folder.parent.glob(_PREFIX + "[0-9a-f]" * 16):
                if other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    shutil.rmtree(other)


@cache
def product() -> str:
    """Changes with our code and templates, an integration's, and the version of any installed package."""
    packages = ["reporter", *(name for name in integrations() if not name.startswith("reporter."))]
    folders = [TEMPLATES, *(Path(str(files(package))) for package in packages)]
    versions = sorted({f"{package.name} {package.version}" for package in distributions()})
    return _digest(*integrations(), *versions, *(part for folder in folders for part in _contents(folder)))


def _contents(folder: Path) -> Iterator[str | bytes]:
    for parent, children, names in os.walk(folder, followlinks=True):
        children[:] = sorted(child for child in children if child != "__pycache__" and not child.startswith("."))
        for file in filter(Path.is_file, (Path(parent, name) for name in sorted(names))):
            yield file.relative_to(folder).as_posix()
            yield file.read_bytes()


def _digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        whole.update(b"%d:%b" % (len(data), data))
    return whole.hexdigest()
