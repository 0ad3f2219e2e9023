"""Reads the ref that a branch is to be merged into: what it holds, and what the branch changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Self

from reporter.git.contents import contents_of
from reporter.git.program import Repository
from reporter.git.working_tree import changes_since
from reporter.model.bundle import BUNDLE_FILE
from reporter.model.config import CONFIG_FILE
from reporter.model.errors import ReporterError, did_you_mean

_FETCH_ALL = "Fetch the history: `git fetch --unshallow`, `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab."


@dataclass(frozen=True)
class Base:
    """This is a ref's newest commit, and the commit at which the checked-out branch left it."""

    repository: Repository
    ref: str
    tip: str
    merge_base: str

    @classmethod
    def find(cls, path: Path, ref: str, head: str = "HEAD") -> Self:
        repository = Repository.at(path)
        if not (tip := repository.commit(ref)):
            raise _unknown_ref(repository, ref)
        if not repository.commit(head):
            raise ReporterError("This branch has no commit yet.", "Make one first.")
        if not (merge_base := repository.merge_base(tip, head)):
            cure = _FETCH_ALL if is_shallow(repository) else "Name the branch that this one will be merged into."
            raise ReporterError(f"`{ref}` and HEAD have no commit in common here.", cure)
        return cls(repository, ref, tip, merge_base)

    @cached_property
    def before(self) -> dict[str, str]:
        return self.repository.tree(self.merge_base)

    @cached_property
    def changed(self) -> dict[str, str | None]:
        """Edits that are not committed yet count. Untracked files do not: a CI job leaves many."""
        return changes_since(self.repository, [self.merge_base])[0]

    @cached_property
    def _at_tip(self) -> dict[str, str]:
        return self.before if self.tip == self.merge_base else self.repository.tree(self.tip)

    def read(self, name: str) -> bytes | None:
        """Read a file at the tip. The merge base would not do for settings: an author chooses where to branch."""
        with contents_of(self.repository) as contents:
            return contents.whole(self._at_tip[name]) if name in self._at_tip else None

    def config_for(self, name: str) -> str | None:
        """Find the nearest reporter.yaml of the tip, at or above a path."""
        path = PurePosixPath(name)
        candidates = (str(folder / CONFIG_FILE) for folder in (path, *path.parents))
        return next((candidate for candidate in candidates if candidate in self._at_tip), None)

    def holds(self, name: str | None) -> bool:
        """Say whether a file is as it was at the merge base."""
        return name in self.before and name not in self.changed

    def replaced_bundles(self) -> Iterator[bytes]:
        """Yield the old content of each bundle that the branch edited, moved or deleted."""
        with contents_of(self.repository) as contents:
            for name in self.changed:
                if name in self.before and PurePosixPath(name).name == BUNDLE_FILE:
                    yield contents.whole(self.before[name])


def is_shallow(repository: Repository) -> bool:
    return repository.line("rev-parse", "--is-shallow-repository") == "true"


def _unknown_ref(repository: Repository, ref: str) -> ReporterError:
    known = repository.line("for-each-ref", "--format=%(refname:short)").split("\n")
    if f"origin/{ref}" in known:
        cure = f"Did you mean `origin/{ref}`?"
    elif is_shallow(repository):
        cure = f"This clone is shallow. {_FETCH_ALL}"
    else:
        cure = did_you_mean(ref, known) or "Fetch it first."
    return ReporterError(f"The repository has no branch, tag or commit `{ref}`.", cure)
