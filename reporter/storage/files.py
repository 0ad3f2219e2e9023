"""Bundles on disk: finding them, opening them, and writing files so that nothing is lost."""

import hashlib
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.model.errors import ReporterError, did_you_mean
from reporter.storage.images import read_images, remove_other_images

PUBLISHED_FILES = ".reporter-files"
"""In a folder that `reporter site` wrote to: the list of the files that it wrote."""

_MAKE_ONE = "Make one with `reporter report INPUT -o DIR`."
_SCRATCH = re.compile(r"\.reporter-\w{8}\.tmp")
_IN_USE = ".lock"


def missing_path(path: Path) -> ReporterError:
    """The error for a path that does not exist, with the nearest name beside it."""
    siblings = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
    return ReporterError(f"{path} does not exist.", did_you_mean(path.name, siblings) or "Check the path.")


def bundle_file(path: Path) -> Path:
    """The bundle that a path means: the file itself, or the one in that folder."""
    if not path.exists():
        raise missing_path(path)
    file = path / BUNDLE_FILE if path.is_dir() else path
    if not file.is_file():
        raise ReporterError(f"{path} holds no {BUNDLE_FILE}.", _MAKE_ONE)
    return file


def find_bundles(paths: Iterable[Path], *, required: bool = True) -> list[Path]:
    """The bundle files at or under the paths. A path with none is an error, so that a typo cannot pass CI."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = list(_bundles_under(path)) if path.is_dir() else [bundle_file(path)]
        if required and not files:
            raise ReporterError(f"{path} holds no {BUNDLE_FILE}.", _MAKE_ONE)
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _bundles_under(root: Path) -> Iterator[Path]:
    for folder, children, files in os.walk(root):
        # The downloads of a site, published or half built, are copies and no evidence of their own.
        inside = (Path(folder, name) for name in sorted(children))
        children[:] = [
            child.name for child in inside if not is_scratch(child) and not (child / PUBLISHED_FILES).exists()
        ]
        if BUNDLE_FILE in files and Path(folder, BUNDLE_FILE).is_file():
            yield Path(folder, BUNDLE_FILE)


def load_bundle(path: Path | str) -> Bundle:
    """Open a stored bundle, given its file or its folder."""
    file = bundle_file(Path(path))
    bundle = Bundle.parse(file.read_bytes(), str(file))
    return replace(bundle, images=read_images(file.parent, bundle.declarations), folder=file.parent)


def write_bundle(folder: Path, bundle: Bundle, beside: Mapping[str, bytes] | None = None) -> None:
    """bundle.json with its images, and other files that must change together with it."""
    write_files(folder, {**bundle.images, BUNDLE_FILE: bundle.data, **(beside or {})})
    remove_other_images(folder, bundle)


def write_files(folder: Path, files: Mapping[str, bytes], mode: int = 0o666) -> None:
    """Replace files in a folder. All are written out before the first takes its name, and writers take turns."""
    staged = {name: folder / f".{name}.{secrets.token_hex(4)}.tmp" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, data in files.items():
                with open(staged[name], "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
            with locked(folder):
                for name, temporary in staged.items():
                    temporary.replace(folder / name)
        finally:
            for temporary in staged.values():
                temporary.unlink(missing_ok=True)
    except OSError as error:
        cure = "Check that it is a folder which you may write to."
        raise ReporterError(f"Could not write to {folder}: {error.strerror}.", cure) from error


def locked(folder: Path) -> AbstractContextManager[object]:
    """Take turns with the user's other writers. The lock file lies elsewhere, so that it is never committed."""
    from filelock import FileLock  # 0.015 s, which the commands that only read are spared.

    user = os.getuid() if hasattr(os, "getuid") else ""  # One user cannot open the file that another left.
    name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:16]
    temporary = Path(tempfile.gettempdir())
    shared = temporary.parent if is_scratch(temporary) else temporary
    return FileLock(shared / f"reporter-locks-{user}" / name)


def is_scratch(path: Path) -> bool:
    return _SCRATCH.fullmatch(path.name) is not None


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A temporary folder. It holds a lock that ends with this process, so `sweep` can tell when it was abandoned."""
    from filelock import FileLock

    folder = parent / f".reporter-{secrets.token_hex(4)}.tmp"
    in_use = FileLock(folder / _IN_USE)
    try:
        # No sweep may come between the two steps. A file system without locks can't be swept.
        with locked(parent), suppress(NotImplementedError):
            folder.mkdir(mode=0o700)
            in_use.acquire()
        yield folder
    finally:
        in_use.release()
        shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove the scratch folders that killed runs left in a folder."""
    from filelock import FileLock

    for folder in filter(is_scratch, parent.glob(".reporter-*")):
        with suppress(OSError, NotImplementedError):  # It is in use, or another user's.
            if folder.is_dir() and not folder.is_symlink():
                with locked(parent), FileLock(folder / _IN_USE, timeout=0):
                    pass
                shutil.rmtree(folder)


@contextmanager
def own_temporary_folder() -> Iterator[None]:
    """Meanwhile, all the temporary files of this process go into one scratch folder, which a later run can sweep."""
    system = tempfile.gettempdir()
    sweep(Path(system))
    with scratch(Path(system)) as folder:
        tempfile.tempdir = str(folder)
        try:
            yield
        finally:
            tempfile.tempdir = system
