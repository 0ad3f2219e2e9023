"""What one bundle says about code: little enough to hold for every bundle of a branch at once."""

import posixpath
from dataclasses import dataclass
from typing import Self

from reporter.model.bundle import Bundle
from reporter.model.change import BranchChange
from reporter.model.code import CodeState
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.weakening import Weakening


@dataclass(frozen=True)
class Witness:
    """A bundle that a branch brings."""

    folder: str
    """From the repository's root."""
    supersedes: str | None
    state: BranchChange | CodeState | None
    edited: frozenset[str] | None
    """Every ending of the paths that its sessions edited. None if they may have edited others."""
    source_names: frozenset[str]
    identity: tuple[str, ...]
    """The same for a bundle that was only amended, moved or reformatted."""
    weakenings: tuple[Weakening, ...] = ()

    @classmethod
    def of(cls, folder: str, bundle: Bundle) -> Self:
        records = bundle.evidence.records
        state = records.change or deciding_state(records)
        tie = (state.commit, *(file.blob or "" for file in state.files if file.uncommitted)) if state else ()
        return cls(
            folder=folder,
            supersedes=bundle.declarations.supersedes,
            state=state,
            edited=_edited(records),
            source_names=frozenset(posixpath.basename(source.name) for source in records.sources),
            identity=(*sorted(source.sha256 for source in records.sources), *tie),
            weakenings=tuple(records.change.weakenings if records.change else ()),
        )


def deciding_state(records: Records) -> CodeState | None:
    """Give the code of the last test run. A later lint, or `--commit`, must not make an old run look fresh."""
    ranks: dict[str, tuple[bool, float]] = {}
    for command in records.commands:
        rank = (any(check.kind == "test" for check in command.verifications), when(command))
        ranks[command.ref.source] = max(rank, ranks.get(command.ref.source, rank))
    return max(
        reversed(records.code),
        key=lambda state: (state.when == "run", ranks.get(state.ref.source, (False, 0))),
        default=None,
    )


def _edited(records: Records) -> frozenset[str] | None:
    if records.change or not records.sessions or any(command.unseen_edits for command in records.commands):
        return None
    paths = {posixpath.join(edit.cwd or "", edit.path).replace("\\", "/") for edit in records.edits}
    parts = (posixpath.normpath(path).split("/") for path in paths)
    return frozenset("/".join(part[start:]) for part in parts for start in range(len(part)))
