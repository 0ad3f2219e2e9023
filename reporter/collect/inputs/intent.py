"""Which of a project's sessions a user means by the latest: the newest that did work on what is checked out here."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from reporter.collect.inputs.walk import File, real_folder
from reporter.collect.intake import Intake
from reporter.collect.reading import read_file
from reporter.git.program import GitError, Repository
from reporter.git.reflog import Checkout, worktrees
from reporter.git.working_tree import TRUNK_NAMES
from reporter.model.base import Record
from reporter.model.errors import ReporterError
from reporter.model.session import Command, Edit
from reporter.sources.agents.stores import SessionStore, StoredSession

_SESSIONS_OPENED = 20


class WorkingTrees:
    """This working tree, and the others of its repository."""

    def __init__(self, root: Path, *, is_repository: bool) -> None:
        self._repository, listed = Repository(root), []
        with suppress(GitError):
            listed = worktrees(self._repository) if is_repository else []
        self._by_root = {root: Checkout(root)} | {tree.root: tree for tree in listed}
        self.here, self.around = self._by_root[root], cache(self._around)

    def _around(self, folder: str) -> Checkout | None:
        path = real_folder(folder)
        return next((self._by_root[root] for root in (path, *path.parents) if root in self._by_root), None)

    def hold(self, folder: str) -> bool:
        return self.around(folder) is not None

    def has_work_of(self, branch: str) -> bool:
        """A trunk also has the work of the branches that were merged into it, or merged and deleted."""
        return branch == self.here.branch or (self.here.branch in TRUNK_NAMES and branch not in self._unmerged)

    @cached_property
    def _unmerged(self) -> set[str]:
        found = {tree.branch for tree in self._by_root.values() if tree.branch}
        with suppress(GitError):  # There is no commit yet.
            listed = self._repository.line(
                "for-each-ref", "--no-merged=HEAD", "--format=%(refname:strip=2)", "refs/heads"
            )
            found.update(listed.split("\n"))
        return found


@dataclass(frozen=True, eq=False)
class ProjectSession:
    store: SessionStore
    stored: StoredSession

    @property
    def name(self) -> str:
        return f"{self.store.runtime} session {self.stored.id}"

    @cached_property
    def branch(self) -> str | None:
        return self.store.branch(self.stored.path)

    @cached_property
    def companions(self) -> list[Path]:
        return self.store.companions(self.stored.path, self.stored.id)

    def did_work(self, trees: WorkingTrees) -> bool:
        """It is read up to its first edit of the project, or its first test, lint or build."""
        probe = _WorkProbe.unredacted()
        probe.trees, session = trees, self.stored.id if self.stored.in_store else None
        try:
            for path in (self.stored.path, *self.companions):
                with suppress(ReporterError):
                    read_file(File(path, path.name, named_outright=False), probe, session, None)
        except _FoundWork:
            return True
        return False


class _FoundWork(Exception):  # noqa: N818 - It ends a search.
    pass


class _WorkProbe(Intake):
    trees: WorkingTrees

    def add(self, record: Record, raw: object = None) -> None:
        if isinstance(record, Command):
            super().add(record, raw)
            if record.verifications:
                raise _FoundWork
        # An agent also writes plans and memories, in its own folder.
        if isinstance(record, Edit) and (not Path(record.path).is_absolute() or self.trees.hold(record.path)):
            raise _FoundWork


def choose(
    sessions: list[ProjectSession], trees: WorkingTrees, environ: Mapping[str, str]
) -> tuple[ProjectSession, str]:
    """Given the newest first: the one that is meant and, if that is another, a sentence on why."""
    running = [session for session in sessions if environ.get(session.store.running_setting) == session.stored.id]
    ours = list(_on_this_work(sessions, trees))
    likeliest = list(dict.fromkeys([*running, *ours, *sessions]))
    working = (session for session in islice(likeliest, _SESSIONS_OPENED) if session.did_work(trees))
    chosen = next(working, None) or next((session for session in likeliest if session not in running), likeliest[0])
    newest = sessions[0]
    if chosen is newest:
        return chosen, ""
    if chosen in running:
        why = "this command runs in the one that was taken"
    elif newest in ours or newest in running:
        why = "it changed no file and ran no check"
    else:
        why = f"it was on the branch {newest.branch}" if newest.branch else f"it ran in {newest.stored.cwd}"
    return chosen, f"{newest.name} is newer, but {why}; to take it, name {newest.stored.path}."


def _on_this_work(sessions: list[ProjectSession], trees: WorkingTrees) -> Iterator[ProjectSession]:
    """A worktree with no branch is one that an agent made for a task from here. One with a branch is other work."""
    near = {
        session
        for session in sessions
        if (tree := trees.around(session.stored.cwd)) is trees.here or not (tree and tree.branch)
    }
    # Work often begins before its branch is made, so a session's branch counts only if some session was on this one.
    by_branch = trees.here.branch and any(session.branch == trees.here.branch for session in sessions)
    for session in sessions:
        if trees.has_work_of(session.branch) if by_branch and session.branch else session in near:
            yield session
