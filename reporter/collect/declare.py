"""From a manifest to the declarations that a bundle stores. No path of the author's machine is among them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from reporter.collect.inputs.locations import located
from reporter.collect.manifest import Manifest, SourceEntry
from reporter.model.assertions import DeclaredAssertion, Found, Selector, TestCounts
from reporter.model.bundle import canonical_digest, stored_form
from reporter.model.declarations import Declarations, KeyDigest, Waiver
from reporter.storage.yaml_models import YamlFile

_AS_WRITTEN = {"title", "task", "release", "date", "result", "scope", "clock_tolerance", "policy"}


def declarations_of(manifest: Manifest, file: YamlFile) -> Declarations:
    """All but the notes' links, which may lead to sources."""
    folder = Path(file.name).parent
    assertions = list(_assertions(manifest))
    waivers = [waiver.model_copy() for waiver in manifest.waivers]
    naming: list[Selector | TestCounts | Waiver] = [
        selector for assertion in assertions for selector in assertion.selectors
    ]
    naming += [*(assertion.tests for assertion in assertions if assertion.tests), *waivers]
    for named in naming:
        named.source = named.source and source_name(named.source, folder)
    declarations = Declarations(
        **{key: getattr(manifest, key) for key in _AS_WRITTEN},
        supersedes=manifest.supersedes and _folder_name(manifest.supersedes),
        read_with=list(_read_with(manifest, folder)),
        assertions=assertions,
        waivers=waivers,
    )
    if manifest.summary or manifest.notes:
        from reporter.collect.notes.texts import notes_of, summary_of  # The Markdown parser takes 77 ms to load.

        declarations.summary, declarations.notes = summary_of(manifest, file), notes_of(manifest, folder)
    return declarations


def _assertions(manifest: Manifest) -> Iterator[DeclaredAssertion]:
    yield from (DeclaredAssertion(**stored_form(assertion)) for assertion in manifest.assertions)
    for name, selector in manifest.values.items():
        found = Found(**stored_form(selector), count=1)
        yield DeclaredAssertion(says=f"`{name}` has one value", id=name, found=found, role="value")
    for name, selector in manifest.excerpts.items():
        found = Found(**stored_form(selector))
        yield DeclaredAssertion(says=f"`{name}` is in the evidence", id=name, found=found, role="excerpt")


def _read_with(manifest: Manifest, folder: Path) -> Iterator[KeyDigest]:
    def named(entries: Sequence[SourceEntry]) -> list[tuple[str, str]]:
        return sorted({(source_name(entry.path, folder), entry.kind or "") for entry in entries})

    keys = {
        "sources": named(manifest.sources),
        "session": manifest.session,
        "test_commands": sorted(manifest.test_commands),
        "earlier_attempts": [(named(attempt.sources), attempt.session) for attempt in manifest.earlier_attempts],
    }
    return (KeyDigest(name=key, sha256=canonical_digest(value)) for key, value in keys.items() if value)


def source_name(written: str, folder: Path) -> str:
    """A source as the bundle names it: from the manifest's folder or, outside that, by its own name."""
    path, base = Path(os.path.abspath(located(written, folder))), Path(os.path.abspath(folder))  # noqa: PTH100
    if path == base:
        return "*"
    return path.relative_to(base).as_posix() if path.is_relative_to(base) else path.name


def _folder_name(written: str) -> str:
    path = PurePosixPath(written.replace("\\", "/"))
    return (path.parent if path.name == "bundle.json" else path).name
