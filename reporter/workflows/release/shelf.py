"""All the evidence that a release can draw on, stored or committed, known by its labels until it is wanted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath

from reporter.checks.repository.joining import Part
from reporter.checks.repository.witness import deciding_state
from reporter.git.entries import StoredBundle
from reporter.git.store import Store
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from reporter.model.order import when
from reporter.model.roles import is_source, needs_testing
from reporter.storage.located import BundleFile
from reporter.workflows.check.committed import EVIDENCE_FOLDER
from reporter.workflows.check.stored import joined_file


@dataclass(frozen=True, eq=False)
class LabelledBundle:
    """A bundle that records work, and says on which code."""

    name: str
    label: Label
    entry: StoredBundle | None = None
    """None if it lies in a folder."""


Group = tuple[LabelledBundle, ...]
"""Bundles that are judged as one. The first is about the code as it landed."""


def is_code(path: str) -> bool:
    """What a test run may depend on. The raw files beside a committed bundle are not."""
    return needs_testing(path) and (EVIDENCE_FOLDER not in path.split("/")[:-1] or is_source(path))


def labelled(entries: Iterable[StoredBundle], folders: Iterable[BundleFile]) -> list[LabelledBundle]:
    """Oldest first."""
    found = [
        *(LabelledBundle(each.name, each.label, each) for each in entries if each.label.witnesses),
        *_committed(folders),
    ]
    return sorted(found, key=lambda each: each.label.stored_at)


def _committed(folders: Iterable[BundleFile]) -> Iterator[LabelledBundle]:
    labels, superseded = {}, set()
    for each in folders:
        with suppress(ReporterError, OSError):  # Its own check reports it as unreadable.
            bundle, own = each.load(), PurePosixPath(each.name).name
            labels[each.name] = _label_of(bundle, each.name)
            superseded |= {PurePosixPath(bundle.declarations.supersedes or "").name} - {own}
    for name, label in labels.items():
        if label and label.witnesses and PurePosixPath(name).name not in superseded:
            yield LabelledBundle(name, label)


def _label_of(bundle: Bundle, name: str) -> Label | None:
    records = bundle.evidence.records
    at = datetime.fromtimestamp(max([0, *map(when, records.commands)]), UTC)
    if records.change:
        return Label.of(records.change, at)
    if not (state := deciding_state(records)):
        return None
    files = {each.path_digest: each.blob for each in state.files}
    code = {each.path_digest: each.blob for each in state.files if each.path and is_code(each.path)}
    others = {digest: blob for digest, blob in files.items() if digest not in code}
    base = state.base or state.commit
    return Label(stored_at=at, commit=state.commit, base=base, code=code, others=others, witnesses=[name])


def unpack(
    groups: Iterable[Group], store: Store, paths: Mapping[str, str], stack: ExitStack
) -> dict[Group, BundleFile]:
    """One file for each group of stored bundles. It lasts as long as `stack`."""
    stored = [group for group in dict.fromkeys(groups) if group[0].entry]
    members = list(dict.fromkeys(each for group in stored for each in group))
    unpacked = stack.enter_context(store.unpacked(each.entry for each in members if each.entry))
    files = dict(zip(members, unpacked, strict=True))
    return {group: _as_one(group, [files[each] for each in group], paths, stack) for group in stored}


def _as_one(group: Group, files: Sequence[BundleFile], paths: Mapping[str, str], stack: ExitStack) -> BundleFile:
    if len(files) == 1:
        return files[0]
    parts, now = [], group[0].label.code
    for each, file in zip(group, files, strict=True):
        # Sealing the whole would hide that a part is damaged, so that part speaks for the group.
        try:
            bundle = file.load()
        except ReporterError:
            return file
        if not bundle.intact:
            return file
        moved = {digest for digest, _ in now.items() ^ each.label.code.items()}
        parts.append(Part(bundle, sorted(paths.get(digest, "another file") for digest in moved)))
    name = "+".join([files[0].name, *(each.name.rpartition("-")[2] for each in files[1:6])])
    return joined_file(name, parts[0].bundle, parts, stack)
