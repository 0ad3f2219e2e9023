"""From the paths and globs of a manifest to the inputs of each attempt."""

import os
import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from reporter.collect.inputs.walk import Input, is_walked, real
from reporter.collect.manifest import Manifest, SourceEntry
from reporter.storage.files import missing_path
from reporter.storage.yaml_models import KeyPath, YamlFile

WILDCARD = re.compile(r"[*?\[]")
_STARS = re.compile(r"\*+")


def located(written: str, folder: Path) -> Path:
    """A path as a manifest means it, whichever system it was typed on."""
    if not os.path.lexists(folder / written):
        written = written.replace("\\", "/")
    return folder / os.path.expanduser(written)  # noqa: PTH111 - Path.expanduser raises for an unknown user


def inputs_of(manifest: Manifest, file: YamlFile) -> tuple[list[Input], list[list[Input]]]:
    """The main inputs, and those of each earlier attempt. A file belongs to the entry that names it most closely."""
    folder = Path(file.name).parent
    authored = {real(Path(file.name)), *([real(located(manifest.notes, folder))] if manifest.notes else [])}
    main = _expanded(manifest.sources or [SourceEntry(path=".")], folder, file, ("sources",))
    earlier = [
        _expanded(attempt.sources, folder, file, ("earlier_attempts", number, "sources"))
        for number, attempt in enumerate(manifest.earlier_attempts)
    ]
    named = {real(given.path) for given in main if not given.found_under}
    taken: set[Path] = set()
    for number, (attempt, inputs) in enumerate(zip(manifest.earlier_attempts, earlier, strict=True)):
        if attempt.session and manifest.session:  # Two sessions of one database.
            continue
        if shared := [given for given in inputs if not given.found_under and real(given.path) in named]:
            place = "earlier_attempts", number, "sources"
            raise file.error(place, f"{shared[0].path} is in the main `sources` too.", "Keep it in one place.")
        earlier[number] = _apart_from(inputs, named | authored)
        taken |= {real(given.path) for given in earlier[number]}
    return _apart_from(main, taken | authored), [_named_from_own_folder(inputs) for inputs in earlier]


def _expanded(entries: list[SourceEntry], folder: Path, file: YamlFile, place: KeyPath) -> list[Input]:
    inputs = []
    for index, entry in enumerate(entries):
        path = located(entry.path, folder)
        if path.exists():
            inputs.append(Input(path, folder, entry.kind))
        elif not WILDCARD.search(entry.path):
            error = missing_path(path)
            raise file.error((*place, index), error.problem, error.cure)
        elif matches := globbed(entry, folder):
            inputs += matches
        else:
            raise file.error((*place, index), f"no file fits `{entry.path}`.", "Paths are relative to the manifest.")
    return inputs


def globbed(entry: SourceEntry, folder: Path) -> list[Input]:
    # The manifest's own folder may have brackets in its name, so only what the author wrote is a pattern.
    parts = PurePosixPath(entry.path.replace("\\", "/")).parts
    fixed = PurePosixPath(*takewhile(lambda part: not WILDCARD.search(part), parts))
    root = located(str(fixed), folder)
    pattern = "/".join(part if part == "**" else _STARS.sub("*", part) for part in parts[len(fixed.parts) :])
    is_inside = root.is_relative_to(folder) and ".." not in fixed.parts and root.is_absolute() == folder.is_absolute()
    found = (path for path in sorted(root.glob(pattern)) if is_walked(path.relative_to(root)))
    return [Input(path, folder if is_inside else root, entry.kind, found_under=root) for path in found]


def _apart_from(inputs: list[Input], others: set[Path]) -> list[Input]:
    without = frozenset(others)
    return [replace(given, without=without) for given in inputs if not _is_claimed(given, others)]


def _is_claimed(found: Input, others: set[Path]) -> bool:
    """Whether another entry names what a glob found, or a folder that the glob passed through."""
    if not found.found_under:
        return False
    passed = takewhile(lambda path: path != found.found_under, (found.path, *found.path.parents))
    return any(real(path) in others for path in passed)


def _named_from_own_folder(inputs: list[Input]) -> list[Input]:
    """The attempt's name is put before its files' names, so a single folder's name would say it twice."""
    return [replace(inputs[0], base=None)] if len(inputs) == 1 and inputs[0].path.is_dir() else inputs
