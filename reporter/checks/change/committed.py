"""Do the bundles that a branch commits cover its code as it is now?

Files are compared by content, never by commit, so a rebase or a squash matters only where it changes them.
"""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from reporter.checks.case import Outcome, Signal
from reporter.checks.change.surroundings import (
    REPO_MISSING,
    REPO_UNTIED,
    REPO_UNTOUCHED,
    cited,
    listed,
    missing,
    outdated,
)
from reporter.checks.change.witness import Witness
from reporter.checks.release.superseding import superseded
from reporter.checks.rule import Observation
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE
from reporter.model.code import CodeState
from reporter.model.roles import needs_testing
from reporter.model.snapshot import UNNAMED, FileDifference, Snapshot, Target

_BESIDE_A_BUNDLE = {BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE}
_BOOKKEEPING = {".gitignore", "evidence.yaml"}
_EVIDENCE_SUFFIXES = {".json", ".jsonl", ".har", ".xml", ".log", ".md"}


@dataclass(frozen=True)
class BranchReview:
    target: Target
    before: Collection[str]
    """The paths of the merge base."""
    required: Collection[str]
    """The changed paths that need evidence."""
    bundle_folders: Collection[str]
    """The folder of every bundle on the branch."""
    witnesses: Sequence[Witness]
    """The bundles that are new."""

    def of_bundle(self, index: int) -> Iterator[Observation | Signal[Outcome]]:
        """Give what is observed of one of the witnesses. The last one also takes what concerns them all."""
        state = self.witnesses[index].state
        yield REPO_UNTIED.expect(state, "The bundle records no commit, so nothing shows which code it is about.")
        if state:
            yield outdated(state, self._counted(index))
            if self._counted(index) or all(self._unseen[at] for at, other in enumerate(self.witnesses) if other.state):
                yield Signal("unknown", "the code changed after the evidence was taken")
        if index == len(self.witnesses) - 1:
            yield from self._presence()
            yield from self._coverage()

    @cached_property
    def diff(self) -> list[str]:
        """List the changed files that are not the evidence's own."""
        return [file.path for file in self.target.code.files if file.path and not self._is_evidence(file.path)]

    def _presence(self) -> Iterator[Observation]:
        if required := [path for path in self.diff if path in self.required]:
            is_tied = any(witness.state for witness in self.witnesses)
            lack = "its evidence is tied to no commit"
            yield REPO_MISSING.passed() if is_tied else missing(required, "evidence", lack)

    def _coverage(self) -> Iterator[Observation]:
        if any(witness.state or witness.edited is not None for witness in self.witnesses):
            known = {
                path for index in range(len(self.witnesses)) for path in (*self._counted(index), *self._touched(index))
            }
            rest = [path for path in self.diff if path not in known]
            message = f"The branch changes {listed(rest)}, which the evidence never touched."
            yield REPO_UNTOUCHED.expect(not rest, message, *cited(rest))

    def _touched(self, index: int) -> set[str]:
        state, edited = self.witnesses[index].state, self.witnesses[index].edited
        touched = {path for path in self.diff if path in (edited or ())}
        # A state read at collection shows only that a file was there, so a session's own edits say more.
        if state and (edited is None or (isinstance(state, CodeState) and state.when == "run")):
            touched |= set(self.diff) - {found.path for found in self._differences[index] if found.kind != "layout"}
        return touched

    def _counted(self, index: int) -> list[str]:
        """List the changes that make a bundle stale. Beside a fresh bundle, it answers only for its own files."""
        witness, moved = self.witnesses[index], self._moved(index)
        if witness.state and any(other.state and not self._moved(at) for at, other in enumerate(self.witnesses)):
            own = () if witness.folder in self._superseded else {file.path_digest for file in witness.state.files}
            moved = [found for found in moved if found.digest in own]
        return [found.path for found in moved]

    @cached_property
    def _superseded(self) -> set[str | None]:
        folders = {*self.bundle_folders, *(witness.folder for witness in self.witnesses)}
        return {superseded(new.folder, new.supersedes, folders) for new in self.witnesses if new.supersedes}

    def _moved(self, index: int) -> list[FileDifference]:
        return [found for found in self._unseen[index] if found.kind != "base"]

    @cached_property
    def _differences(self) -> list[list[FileDifference]]:
        return [self.target.compare(Snapshot.of(witness.state)) if witness.state else [] for witness in self.witnesses]

    @cached_property
    def _unseen(self) -> list[list[FileDifference]]:
        return [list(filter(self._counts, differences)) for differences in self._differences]

    def _counts(self, difference: FileDifference) -> bool:
        path = difference.path
        if path == UNNAMED or difference.kind == "layout":
            return difference.kind != "layout"
        is_asked_for = path in self.required and "__pycache__" not in path  # The recorded run itself writes there.
        return (needs_testing(path) or is_asked_for) and not self._is_evidence(path)

    def _is_evidence(self, name: str) -> bool:
        path, optional = PurePosixPath(name), name not in self.required
        if path.name in _BOOKKEEPING or (path.name in _BESIDE_A_BUNDLE and str(path.parent) in self.bundle_folders):
            return True
        if any(str(folder) in self._evidence_folders for folder in path.parents):
            return optional or path.suffix in _EVIDENCE_SUFFIXES
        is_read = any(path.name in witness.source_names for witness in self.witnesses)
        return path.suffix in _EVIDENCE_SUFFIXES and is_read and optional and name not in self.before

    @cached_property
    def _evidence_folders(self) -> set[str]:
        """Putting a bundle into a folder of code does not make that code evidence."""
        parents = {PurePosixPath(folder) for folder in set(map(posixpath.dirname, self.before))}
        existed = {".", *(str(folder) for parent in parents for folder in (parent, *parent.parents))}
        return {
            folder
            for folder in self.bundle_folders
            if folder not in existed or f"{folder}/{BUNDLE_FILE}" in self.before
        }
