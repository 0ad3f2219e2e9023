"""Refuses a manifest that would have collected other evidence, since `amend` cannot."""

from pathlib import Path
from typing import Any

from reporter.collect.assertions.comparisons import same_json
from reporter.collect.assertions.patterns import fits_path
from reporter.collect.declare import source_name
from reporter.collect.inputs.locations import located
from reporter.collect.manifest import Manifest, SourceEntry
from reporter.model.bundle import Bundle
from reporter.model.declarations import Declarations
from reporter.model.errors import ReporterError
from reporter.model.provenance import SourceFile
from reporter.storage.yaml_models import KeyPath, YamlFile
from reporter.workflows.verify.comparison import alike

TIED_TO_THE_EVIDENCE = ("assertions", "earlier_attempts", "scope", "clock_tolerance", "policy")

_SECTIONS = {"assertions": None, "values": "value", "excerpts": "excerpt"}


def require_same_declarations(old: dict[str, Any], new: dict[str, Any], file: YamlFile) -> None:
    """Team rules are no part of a manifest, and stay as they were resolved."""
    for key, role in _SECTIONS.items():
        was, now = ([item for item in side.get("assertions", ()) if item.get("role") == role] for side in (old, new))
        if role:
            _require_same({item["id"]: item for item in was}, {item["id"]: item for item in now}, key, file)
        else:
            _require_same(was, now, key, file)
    for key in TIED_TO_THE_EVIDENCE[1:]:
        _require_same(old.get(key), new.get(key), key, file)


def _require_same(was: Any, now: Any, key: str, file: YamlFile) -> None:
    if same_json(was, now):
        return
    if isinstance(was, list) and isinstance(now, list):
        was, now = dict(enumerate(was)), dict(enumerate(now))
    places = now if isinstance(was, dict) and isinstance(now, dict) else {}
    raise _differs((key, next((at for at in places if not same_json(was.get(at), now[at])), "")), file)


def require_same_inputs(bundle: Bundle, manifest: Manifest, declared: Declarations, file: YamlFile) -> None:
    """A bundle that a manifest made has digests of the keys that chose its files. Any other has only their names."""
    was, now = ({key.name: key.sha256 for key in side.read_with} for side in (bundle.declarations, declared))
    if was:
        for key in was | now:
            if was.get(key) != now.get(key):
                raise _differs((key,), file)
    elif manifest.sources:
        _require_same_names(manifest.sources, bundle, file)


def _require_same_names(entries: list[SourceEntry], bundle: Bundle, file: YamlFile) -> None:
    folder, sources = Path(file.name).parent, bundle.evidence.records.sources
    for index, entry in enumerate(entries):
        if not any(_gives(entry, source, folder) for source in sources):
            raise _differs(("sources", index), file)
    # Since format 2 a session brings files along that no entry names.
    named = (source for source in sources if bundle.content.format == 1 or "/" not in source.name)
    if not all(any(_gives(entry, source, folder) for entry in entries) for source in named):
        raise _differs(("sources",), file)


def _gives(entry: SourceEntry, source: SourceFile, folder: Path) -> bool:
    name, path = source_name(entry.path, folder), located(entry.path, folder)
    if entry.kind != (source.kind if source.kind in ("probe", "text") else None) and path.suffix:
        return False
    is_outside = not path.resolve().is_relative_to(folder.resolve())
    return (
        fits_path(source.name, name)
        or fits_path(name, source.name)
        or ("<" in source.name and (alike(source.name, name) or not path.suffix or "*" in name))
        or (path / source.name).is_file()
        or (is_outside and not path.suffix)  # The files of such a folder are named without it.
    )


def _differs(place: KeyPath, file: YamlFile) -> ReporterError:
    return file.error(
        place,
        f"`{place[0]}` differs from what the bundle was collected with, and that cannot change without the raw files.",
        "Put it back as it was, or collect again with `reporter report`.",
    )
