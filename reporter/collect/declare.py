"""From a manifest to the declarations that a bundle stores. No path of the author's machine is among them."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from reporter.collect.inputs.locations import located
from reporter.collect.inputs.walk import Input, walk
from reporter.collect.manifest import Manifest, read_authored
from reporter.facts.prose.claims import find_note_claims
from reporter.model.assertions import Assertion, Selector, TestCounts
from reporter.model.base import Ref
from reporter.model.declarations import Declarations, Waiver
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.limits import MIB
from reporter.model.session import Statement

MAX_NOTES_BYTES = 1 * MIB

_AS_WRITTEN = {"title", "task", "release", "date", "result", "scope", "clock_tolerance", "policy"}


def declarations_of(manifest: Manifest, folder: Path) -> Declarations:
    assertions = [each.model_copy(deep=True) for each in manifest.assertions]
    waivers = [each.model_copy() for each in manifest.waivers]
    naming: list[Selector | TestCounts | Waiver] = [selector for each in assertions for selector in each.selectors]
    naming += [*(each.tests for each in assertions if each.tests), *waivers]
    for named in naming:
        named.source = named.source and _source_name(named.source, folder)
    return Declarations(
        **{key: getattr(manifest, key) for key in _AS_WRITTEN},
        supersedes=manifest.supersedes and _folder_name(manifest.supersedes),
        notes=_notes(located(manifest.notes, folder), folder, assertions) if manifest.notes else None,
        assertions=assertions,
        waivers=waivers,
    )


def _source_name(written: str, folder: Path) -> str:
    """A source as the bundle names it: from the manifest's folder or, outside that, by its own name."""
    path, base = Path(os.path.abspath(located(written, folder))), Path(os.path.abspath(folder))  # noqa: PTH100
    if path == base:
        return "*"
    return path.relative_to(base).as_posix() if path.is_relative_to(base) else path.name


def _folder_name(written: str) -> str:
    path = PurePosixPath(written.replace("\\", "/"))
    return (path.parent if path.name == "bundle.json" else path).name


def _notes(path: Path, folder: Path, assertions: Sequence[Assertion]) -> Statement:
    from reporter.text.notes import placements  # The Markdown parser takes 77 ms to load.

    if path.is_file() and path.stat().st_size > MAX_NOTES_BYTES:
        raise ReporterError(f"{path} is over the limit of {MAX_NOTES_BYTES // MIB} MiB for notes.", "Shorten it.")
    data = read_authored(path)
    (file,) = walk([Input(path, folder)])  # It refuses a credential file.
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ReporterError(f"{path}, line {line}: this is not UTF-8 text.", "Save the file as UTF-8.") from error
    ids = {each.id for each in assertions if each.id}
    for line, name in placements(text):
        if name not in ids:
            cure = did_you_mean(name, sorted(ids)) or "Give one that `id` in the manifest."
            raise ReporterError(f"{path}, line {line}: no assertion has the id `{name}`.", cure)
    return Statement(ref=Ref(source=file.name), speaker="notes", text=text, claims=find_note_claims(text))
