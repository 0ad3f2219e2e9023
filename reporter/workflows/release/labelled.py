"""All the evidence that a release can draw on, stored or committed, known by its labels until it is wanted."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from reporter.checks.change.witness import deciding_state
from reporter.checks.release.superseding import superseded
from reporter.git.contents import Contents
from reporter.git.entries import StoredBundle
from reporter.git.store import Store
from reporter.model.bundle import Bundle
from reporter.model.change import CI_WITNESS
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from reporter.model.order import when
from reporter.model.roles import needs_testing
from reporter.model.selection import without_repeats
from reporter.model.snapshot import BaseChange
from reporter.storage.located import BundleFile
from reporter.workflows.check.stored import as_one
from reporter.workflows.check.target import base_changes


@dataclass(frozen=True, eq=False)
class LabelledBundle:
    """A bundle that records work, and says on which code."""

    name: str
    label: Label
    entry: StoredBundle | None = None
    """None if it lies in a folder."""


Group = tuple[LabelledBundle, ...]
"""Bundles that are judged as one. The first is about the code as it landed."""


def labelled(entries: Iterable[StoredBundle], folders: Iterable[BundleFile]) -> list[LabelledBundle]:
    """Oldest first."""
    found = [
        *(LabelledBundle(entry.name, entry.label, entry) for entry in entries if entry.label.witnesses),
        *_committed(folders),
    ]
    return sorted(found, key=lambda bundle: bundle.label.stored_at)


def withdrawn(store: Store) -> list[LabelledBundle]:
    """List what withdrawals left of their bundles' labels."""
    notices = (notice for notice in store.withdrawals if not notice.origin.is_fork)
    return [LabelledBundle(notice.id, notice.label) for notice in notices if notice.label]


def as_groups(bundles: list[LabelledBundle]) -> list[Group]:
    """Each committed one is judged by itself, and the stored ones as one. CI's latest results decide without them."""
    newest_first = [bundle for bundle in reversed(bundles) if bundle.entry]
    of_ci = [bundle for bundle in newest_first if any(key.startswith(CI_WITNESS) for key in bundle.label.witnesses)]
    stored = tuple(of_ci[:1] or without_repeats(newest_first))
    committed: list[Group] = [(bundle,) for bundle in bundles if not bundle.entry]
    return [*committed, stored] if stored else committed


def _committed(folders: Iterable[BundleFile]) -> Iterator[LabelledBundle]:
    """One that supersedes another comes after it, and so is preferred where both fit."""
    labels, supersedes = {}, {}
    for folder in folders:
        with suppress(ReporterError, OSError):  # Its own check reports it as unreadable.
            bundle = folder.load()
            if (label := _label_of(bundle, folder.name)) and label.witnesses:
                labels[folder.name], supersedes[folder.name] = label, bundle.declarations.supersedes
    for name, label in labels.items():
        old = superseded(name, written, labels) if (written := supersedes[name]) else None
        after = labels[old].stored_at + timedelta(microseconds=1) if old else label.stored_at
        yield LabelledBundle(name, label.model_copy(update={"stored_at": max(label.stored_at, after)}))


def _label_of(bundle: Bundle, name: str) -> Label | None:
    records = bundle.evidence.records
    at = datetime.fromtimestamp(max([0, *map(when, records.commands)]), UTC)
    if records.change:
        return Label.of(records.change, at)
    if not (state := deciding_state(records)):
        return None
    files = {file.path_digest: file.blob for file in state.files}
    code = {file.path_digest: file.blob for file in state.files if file.path and needs_testing(file.path)}
    others = {digest: blob for digest, blob in files.items() if digest not in code}
    base = state.base or state.commit
    return Label(stored_at=at, commit=state.commit, base=base, code=code, others=others, witnesses=[name])


def is_commit(contents: Contents, base: str | None) -> bool:
    """Say whether the clone has a label's base. Only a full id counts: a label must not be able to name `HEAD`."""
    found = contents.header(base) if base and re.fullmatch("[0-9a-f]{40,64}", base) else None
    return found is not None and found.kind == "commit"


def unpack(groups: Iterable[Group], store: Store, contents: Contents, stack: ExitStack) -> dict[Group, BundleFile]:
    """Give one file for each group of stored bundles. It lasts as long as `stack`."""
    stored = [group for group in dict.fromkeys(groups) if group[0].entry]
    members = list(dict.fromkeys(member for group in stored for member in group))
    unpacked = stack.enter_context(store.unpacked(member.entry for member in members if member.entry))
    files = dict(zip(members, unpacked, strict=True))
    pairs = {(str(member.label.base), str(group[0].label.base)) for group in stored for member in group}
    apart = [(old, new) for old, new in pairs if old != new and is_commit(contents, old) and is_commit(contents, new)]
    moved = dict(zip(apart, base_changes(store.repository, apart), strict=True))
    return {group: _as_one([files[member] for member in group], moved, stack) for group in stored}


def _as_one(
    files: Sequence[BundleFile], moved: Mapping[tuple[str, str], Mapping[str, BaseChange]], stack: ExitStack
) -> BundleFile:
    if len(files) == 1:
        return files[0]
    bundles = []
    for file in files:
        # Sealing the whole would hide that a part is damaged, so that part speaks for the group.
        try:
            bundles.append(file.load())
        except ReporterError:
            return file
        if not bundles[-1].intact:
            return file
    target = bundles[0].evidence.records.target
    assert target
    other_bases = {old: changes for (old, new), changes in moved.items() if new == target.snapshot.base}
    return as_one(files, bundles, replace(target, other_bases=other_bases), stack)
