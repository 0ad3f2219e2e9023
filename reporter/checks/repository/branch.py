"""Does a branch's new evidence cover its code as it is now?

Files are compared by content, never by commit, so a rebase or a squash matters only where it changes them.
"""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from reporter.checks.repository.surroundings import REPO_MISSING, REPO_STALE, REPO_UNTIED, REPO_UNTOUCHED
from reporter.checks.repository.witness import Witness
from reporter.checks.rule import Finding, Observation, first_few, quote
from reporter.model.base import Ref
from reporter.model.branch import Branch
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE
from reporter.model.change import GIT
from reporter.model.code import CodeState, path_digest

_BESIDE_A_BUNDLE = {BUNDLE_FILE, REPORT_FILE, SIGNATURE_FILE}
_BOOKKEEPING = {".gitignore", "evidence.yaml"}
_EVIDENCE_SUFFIXES = {".json", ".jsonl", ".har", ".xml", ".log", ".md"}
_DOCUMENTATION_SUFFIXES = {".md", ".rst", ".adoc"}
_NAMED = 5


@dataclass(frozen=True)
class BranchReview:
    """`bundle_folders` holds the folder of every bundle on the branch, and `witnesses` the new ones."""

    branch: Branch
    bundle_folders: Collection[str]
    witnesses: Sequence[Witness]

    def of_bundle(self, index: int) -> Iterator[Observation]:
        """What is observed of one of the witnesses. The last one also takes what concerns them all."""
        witness = self.witnesses[index]
        yield REPO_UNTIED.expect(
            witness.state, "The bundle records no commit, so nothing shows which code it is about."
        )
        if witness.state:
            yield stale(witness.state, self._counted(index))
        if index == len(self.witnesses) - 1:
            yield from self._presence()
            yield from self._coverage()

    def _presence(self) -> Iterator[Observation]:
        if required := [path for path in self.diff if path in self.branch.required]:
            is_tied = any(each.state for each in self.witnesses)
            yield (
                REPO_MISSING.passed() if is_tied else missing(required, "evidence", "its evidence is tied to no commit")
            )

    def _coverage(self) -> Iterator[Observation]:
        if any(each.state or each.edited is not None for each in self.witnesses):
            reported = {path for index in range(len(self.witnesses)) for path in self._counted(index)}
            touched = {path for each in self.witnesses for path in self._touched(each)}
            rest = [path for path in self.diff if path not in touched and path not in reported]
            message = f"The branch changes {_listed(rest)}, which the evidence never touched."
            yield REPO_UNTOUCHED.expect(not rest, message, *_cited(rest))

    def _touched(self, witness: Witness) -> set[str]:
        touched = {path for path in self.diff if path in (witness.edited or ())}
        state = witness.state
        # A state read at collection shows only that a file was there, so a session's own edits say more.
        if state and (state.when == "run" or witness.edited is None):
            touched.update(set(self.diff) - self._differing(state))
        return touched

    def _counted(self, index: int) -> list[str]:
        """The changes that make a bundle stale. Beside a fresh bundle, it answers only for its own files."""
        witness, moved = self.witnesses[index], self._moved[index]
        if not moved or not witness.state or not self._has_fresh_bundle:
            return moved
        if any(each.supersedes == witness.name for each in self.witnesses if each is not witness):
            return []
        own = {each.path_digest for each in witness.state.files}
        return [path for path in moved if path_digest(path) in own]

    @cached_property
    def _has_fresh_bundle(self) -> bool:
        return any(each.state and not moved for each, moved in zip(self.witnesses, self._moved, strict=True))

    @cached_property
    def _moved(self) -> list[list[str]]:
        differing = (self._differing(each.state) if each.state else () for each in self.witnesses)
        return [sorted(filter(self._is_code, paths)) for paths in differing]

    def _differing(self, state: CodeState) -> set[str]:
        """The files of the branch, and of the state, that are not now as the state had them."""
        branch = self.branch
        recorded = {each.path_digest: each for each in state.files}
        # With both commits gone, a file that the state does not list is taken to have been as on the base.
        beneath = branch.trees.get(state.base or state.commit, branch.trees.get(state.commit, branch.before))
        differing = set()
        for path, now in branch.changed.items():
            file = recorded.get(path_digest(path))
            if now != (file.blob if file else beneath.get(path)):
                differing.add(path)
        for file in state.files:
            # Outside the diff, only a change that was dropped counts: other differences came from the base.
            if file.path and file.path not in branch.changed and path_digest(file.path) == file.path_digest:
                now = branch.now(file.path)
                if now != file.blob and (file.uncommitted or now == beneath.get(file.path)):
                    differing.add(file.path)
        return differing

    @cached_property
    def diff(self) -> list[str]:
        """The changed files that are not the evidence's own."""
        return sorted(path for path in self.branch.changed if not self._is_evidence(path))

    def _is_code(self, name: str) -> bool:
        path = PurePosixPath(name)
        if self._is_evidence(name) or (path.suffix == ".pyc" and path.parent.name == "__pycache__"):
            return False  # The recorded run itself writes these.
        return name in self.branch.required or path.suffix.lower() not in _DOCUMENTATION_SUFFIXES

    def _is_evidence(self, name: str) -> bool:
        path, optional = PurePosixPath(name), name not in self.branch.required
        if path.name in _BOOKKEEPING or (path.name in _BESIDE_A_BUNDLE and str(path.parent) in self.bundle_folders):
            return True
        if any(str(folder) in self._evidence_folders for folder in path.parents):
            return optional or path.suffix in _EVIDENCE_SUFFIXES
        is_source = path.suffix in _EVIDENCE_SUFFIXES and any(path.name in each.source_names for each in self.witnesses)
        return is_source and optional and name not in self.branch.before

    @cached_property
    def _evidence_folders(self) -> set[str]:
        """Putting a bundle into a folder of code does not make that code evidence."""
        before = self.branch.before
        parents = {PurePosixPath(each) for each in set(map(posixpath.dirname, before))}
        existed = {".", *(str(folder) for each in parents for folder in (each, *each.parents))}
        return {each for each in self.bundle_folders if each not in existed or f"{each}/{BUNDLE_FILE}" in before}


def missing(paths: list[str], wanted: str, lack: str) -> Finding:
    message = f"The branch changes {_listed(paths)}, for which {wanted} is required, and {lack}."
    return REPO_MISSING.broken(message, *_cited(paths))


def stale(state: CodeState, moved: list[str]) -> Observation:
    taken = "taken" if state.when == "run" else "collected"
    message = f"{_listed(moved)} changed after the evidence was {taken} at commit {quote(state.commit[:12])}."
    return REPO_STALE.expect(not moved, message, *_cited(moved), state.ref if state.ref != GIT else None)


def _readable(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="replace")


def _listed(paths: list[str]) -> str:
    return first_few(list(map(_readable, paths)), _NAMED, "file")


def _cited(paths: list[str]) -> list[Ref]:
    return [Ref(source=_readable(path)) for path in paths[:_NAMED]]
