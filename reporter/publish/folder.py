"""Moves finished files into the user's folder, touching only those that reporter put there."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from reporter.model.errors import ReporterError
from reporter.storage.files import PUBLISHED_FILES, is_scratch, locked, scratch, sweep

_ANOTHER_FOLDER = "Choose a new or an empty folder."


def require_ours(target: Path) -> None:
    """Refuse a folder that holds things and was not made by us."""
    holds_things = not all(map(is_scratch, target.iterdir())) if target.is_dir() else target.exists()
    if holds_things and not (target / PUBLISHED_FILES).is_file():
        raise ReporterError(f"{target} holds files that reporter did not write, so it is left alone.", _ANOTHER_FOLDER)


def workspace(target: Path) -> AbstractContextManager[Path]:
    """A scratch folder on the target's file system, so that a full disk shows before anything is replaced."""
    places = [place for place in (target.resolve(), *target.resolve().parents) if place.is_dir()]
    for place in places:  # Any of them may have been the nearest when a build was killed.
        sweep(place)
    return scratch(places[0])


def deliver(staged: Path, target: Path) -> None:
    """Put the staged files in the target, and remove those of ours that are no longer among them."""
    new = set(_files_under(staged))
    target.mkdir(parents=True, exist_ok=True)
    with locked(target):
        listed = _listed(target)
        # The list may come from a checkout, so it counts only for what lies in the folder, behind no link.
        old = listed.intersection(_files_under(target))
        if foreign := sorted(name for name in new - old if (target / name).exists()):
            raise ReporterError(
                f"{target / foreign[0]} was not written by reporter, so it is not replaced.", _ANOTHER_FOLDER
            )
        _list(staged, target, listed | new)  # A run that is killed half way must still know its files.
        for name in sorted(new):
            source, place = staged / name, target / name
            if not (name in old and place.is_file() and filecmp.cmp(source, place, shallow=False)):
                place.parent.mkdir(parents=True, exist_ok=True)
                source.replace(place)
        for name in old - new:
            (target / name).unlink(missing_ok=True)
        _remove_emptied_folders(target, listed - new)
        _list(staged, target, new)


def _files_under(root: Path) -> Iterator[str]:
    for folder, _, names in os.walk(root):
        inside = Path(folder).relative_to(root).as_posix()
        yield from (f"{inside}/{name}".removeprefix("./") for name in names)


def _listed(target: Path) -> set[str]:
    file = target / PUBLISHED_FILES
    return set(file.read_text("utf-8").splitlines() if file.is_file() else [])


def _list(staged: Path, target: Path, names: set[str]) -> None:
    listing, file = "".join(f"{name}\n" for name in sorted(names)).encode(), target / PUBLISHED_FILES
    if not file.is_file() or file.read_bytes() != listing:
        (staged / PUBLISHED_FILES).write_bytes(listing)
        (staged / PUBLISHED_FILES).replace(file)


def _remove_emptied_folders(target: Path, gone: set[str]) -> None:
    emptied = {target / folder for name in gone for folder in Path(name).parents[:-1]}
    for folder, _, _ in os.walk(target, topdown=False) if emptied else ():
        if Path(folder) in emptied:
            with suppress(OSError):  # It still holds something.
                Path(folder).rmdir()
