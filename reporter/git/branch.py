"""Reads what a branch ships: its commits and its files, at a commit or as they are in the working tree."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from reporter.git.base import Base
from reporter.git.contents import Contents, contents_of
from reporter.git.hashing import PLAIN_DIFF, RAW_DIFF, raw_changes
from reporter.git.hunks import Hunk, Sides, hunks_by_content
from reporter.git.program import Repository, as_lines
from reporter.git.working_tree import TRUNK_NAMES, untracked_files, working_index
from reporter.model.errors import ReporterError

# A file over the threshold counts as binary, and is not read.
_BIG_FILES = ("-c", "core.bigFileThreshold=8m")
_RENAMES = ("--find-renames", "-l1000")
_PATHS_AT_ONCE = 100


class LoggedCommit(NamedTuple):
    id: str
    parents: list[str]
    authored: int
    committed: int
    subject: str
    paths: frozenset[str]


class LineCounts(NamedTuple):
    added: int | None
    removed: int | None
    moved_from: str | None


@dataclass(frozen=True)
class BranchRange:
    repository: Repository
    branch: str | None
    against: str
    base: str
    """The merge base."""
    tip: str
    uncommitted: bool
    """The working tree's changes are part of it."""

    @classmethod
    def find(
        cls, repository: Repository, commit: str | None = None, branch: str | None = None, against: str | None = None
    ) -> Self:
        """Without a commit, take the working tree and the branch that is checked out."""
        if not (tip := repository.commit(commit or "HEAD")):
            problem = f"The repository has no commit `{commit}`." if commit else "The repository has no commit yet."
            raise ReporterError(problem, "A branch is measured from a commit: make one first.")
        if not commit:
            branch = repository.current_branch()
        against = against or default_branch(repository, tip)
        return cls(repository, branch, against, Base.find(repository.root, against, tip).merge_base, tip, not commit)

    @cached_property
    def commits(self) -> list[LoggedCommit]:
        """They come oldest first."""
        return logged_commits(self.repository, [self.tip, f"^{self.base}"], "--topo-order", "--reverse")

    @property
    def is_against_a_branch(self) -> bool:
        name = self.repository.line("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", self.against)
        return name.startswith(("refs/heads/", "refs/remotes/"))

    @property
    def head(self) -> str:
        """Give the author's last commit. A forge tests a trial merge of that, whose first parent is the base."""
        parents = self.commits[-1].parents if self.commits else []
        return parents[1] if len(parents) == 2 and parents[0] == self.base else self.tip

    @property
    def is_pushed(self) -> bool:
        """Tell whether a remote has the author's last commit. A commit is named only for the report of its push."""
        holders = ("for-each-ref", "--count=1", "--contains", self.head, "refs/remotes")
        return not self.uncommitted or bool(self.repository.line(*holders))

    @cached_property
    def base_tree(self) -> dict[str, str]:
        return self.repository.tree(self.base)

    @cached_property
    def untracked(self) -> frozenset[str]:
        return frozenset(untracked_files(self.repository) if self.uncommitted else ())

    def people(self) -> str:
        """List the user, and the authors and committers of its commits, as `git log` shows an author."""
        shown = "--format=Author: %an <%ae>%nAuthor: %cn <%ce>"
        logged = self.repository.run("rev-list", shown, self.tip, f"^{self.base}", "--")
        user = self.repository.attempt("var", "GIT_COMMITTER_IDENT").stdout.rpartition(b">")[0]
        lines = {line for line in (*logged.split(b"\n"), b"Author: %b>" % user) if b"<" in line}
        return b"\n".join(sorted(lines)).decode(errors="replace")

    @contextmanager
    def files(self, untracked: Collection[str] = ()) -> Iterator["BranchFiles"]:
        """Open the branch's files, with these untracked files counted in."""
        if not self.uncommitted:
            with contents_of(self.repository) as contents:
                yield BranchFiles(self, contents, None)
            return
        with (
            working_index(self.repository, sorted(untracked), readable=True) as env,
            contents_of(self.repository, env) as contents,
        ):
            yield BranchFiles(self, contents, env)


@dataclass(frozen=True)
class BranchFiles:
    branch_range: BranchRange
    contents: Contents
    index: dict[str, str] | None
    """The settings under which git sees the working tree as its index."""

    @cached_property
    def changed(self) -> dict[str, str | None]:
        """Give the content id of each file that differs from the merge base. None means deleted."""
        return raw_changes(self._diff(self.branch_range.base, *RAW_DIFF))

    @cached_property
    def paths(self) -> Collection[str]:
        """Give every file that is there now, changed or not, in a steady order."""
        return dict.fromkeys(path for path, blob in (self.branch_range.base_tree | self.changed).items() if blob)

    @cached_property
    def uncommitted(self) -> Collection[str]:
        return set(self._diff(self.branch_range.tip, "--name-only", "--no-renames")) if self.index else ()

    @cached_property
    def lines(self) -> dict[str, LineCounts]:
        """A file that was moved is under its new name."""
        fields, counts = iter(self._diff(self.branch_range.base, "--numstat", *_RENAMES)), {}
        for field in fields:
            added, removed, path = field.split("\t", 2)
            old, new = (None, path) if path else (next(fields), next(fields))
            counts[new] = LineCounts(None, None, old) if added == "-" else LineCounts(int(added), int(removed), old)
        return counts

    def old_name(self, path: str) -> str:
        counts = self.lines.get(path)
        return counts.moved_from if counts and counts.moved_from else path

    def before(self, path: str) -> str | None:
        return self.contents.blob(self.branch_range.base, path)

    def now(self, path: str) -> str | None:
        return self.changed[path] if path in self.changed else self.before(path)

    def hunks(self, paths: Sequence[str], context: int) -> dict[str, list[Hunk]]:
        """Give git's own diff of these changed files. That of a moved file is against its old name."""
        options = ("--patch", "--full-index", "--text", f"--unified={context}", "--inter-hunk-context=0", *_RENAMES)
        found: dict[Sides, list[Hunk]] = {}
        for start in range(0, len(paths), _PATHS_AT_ONCE):
            names = [name for path in paths[start : start + _PATHS_AT_ONCE] for name in (path, self.old_name(path))]
            found |= hunks_by_content(self._printed(self.branch_range.base, options, names).decode(errors="replace"))
        sides = {path: (self.before(self.old_name(path)), self.now(path)) for path in paths}
        # Git shows a link that became a file as one that is deleted and one that is added.
        return {
            path: found.get((before, now), found.get((None, now), [])) if before != now else []
            for path, (before, now) in sides.items()
        }

    def _diff(self, since: str, *options: str) -> list[str]:
        return os.fsdecode(self._printed(since, ("-z", *options))).split("\0")[:-1]

    def _printed(self, since: str, options: Sequence[str], paths: Sequence[str] = ()) -> bytes:
        command = ("diff-index", "--cached") if self.index else ("diff-tree", "-r")
        sides = (since,) if self.index else (since, self.branch_range.tip)
        named = (f":(literal){path}" for path in dict.fromkeys(paths))
        arguments = (*_BIG_FILES, *command, *PLAIN_DIFF, *options, *sides, "--", *named)
        return self.branch_range.repository.run(*arguments, env=self.index)


def logged_commits(repository: Repository, revisions: Sequence[str], *options: str) -> list[LoggedCommit]:
    """List commits, each with the files that it changed. A merge has none."""
    if not revisions:
        return []
    ids = repository.run("rev-list", *options, "--stdin", stdin=as_lines(revisions))
    shown = ("--stdin", "-z", "-r", "--root", "--always", "--name-only", "--no-renames", "--encoding=UTF-8")
    printed = repository.run("diff-tree", *shown, "--format=%x00%x00%H %at %ct %P%n%s", stdin=ids)
    commits = []
    # No name is empty, so only our format has NULs in a row.
    for entry in printed.decode(errors="surrogateescape").split("\0\0\0"):
        if entry := entry.strip("\0"):
            header, _, names = entry.partition("\0")
            facts, _, subject = header.partition("\n")
            name, authored, committed, *parents = facts.split()
            paths = frozenset(filter(None, names.removeprefix("\n").split("\0")))
            commits.append(LoggedCommit(name, parents, int(authored or 0), int(committed), subject, paths))
    return commits


def default_branch(repository: Repository, tip: str) -> str:
    """Find a remote's default branch, or else a local one.

    Of a fork's and its upstream's, the one that lacks least of the branch.
    """
    wanted = [f"refs/remotes/*/{name}" for name in ("HEAD", *TRUNK_NAMES)] + ["refs/heads"]
    rows = repository.line("for-each-ref", "--format=%(refname) %(symref)", *wanted).split("\n")
    refs = {name: target or name for name, _, target in (row.partition(" ") for row in rows)}
    remotes = {name.split("/")[2] for name in refs if name.startswith("refs/remotes/")}
    usual = [remote for remote in ("origin", "upstream") if remote in remotes] or sorted(remotes)[:1]
    for folders in ([f"refs/remotes/{remote}" for remote in usual], ["refs/heads"]):
        choices = ([refs[ref] for name in ("HEAD", *TRUNK_NAMES) if (ref := f"{at}/{name}") in refs] for at in folders)
        if trunks := [found[0] for found in choices if found]:
            nearest = min(trunks, key=lambda ref: int(repository.line("rev-list", "--count", tip, f"^{ref}", "--")))
            return nearest.split("/", 2)[2]
    raise ReporterError(
        "Nothing shows which branch is the repository's default.",
        "Name the branch that this one will be merged into with --against, or run `git remote set-head origin --auto`.",
    )
