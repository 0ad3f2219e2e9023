"""Ties each run and closing message to the code of its moment: by the hashes that a hook noted, or by inference."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from reporter.collect.branch.inferred import Inferred, PlacedEdit, order
from reporter.collect.branch.observed import NotedTree, Observed, SeenFile
from reporter.collect.branch.packages import packages_around
from reporter.collect.branch.places import HeadLog, joined
from reporter.collect.branch.revised import revised
from reporter.collect.branch.versions import Versions
from reporter.collect.branch.view import BranchView
from reporter.git.graph import diffs
from reporter.git.working_tree import readable_name
from reporter.model.change import GIT
from reporter.model.code import NOT_SHIPPED, ChangedFile, path_digest
from reporter.model.coverage import Coverage
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.roles import needs_testing
from reporter.model.session import Command, Statement
from reporter.model.snapshot import BEHIND_NAMED, Alike, CodeSeen, Revised, Snapshot, packed


class Tie(NamedTuple):
    step: Command | Statement | Coverage
    observed: bool
    commit: str | None
    """The one that was checked out."""
    differing: list[SeenFile]


class Ties:
    def __init__(self, records: Records, versions: Versions, view: BranchView) -> None:
        self._records, self._places, self._notes = records, view.places, view.notes
        self._versions, self._files = versions, versions.files
        self.edits: dict[str, list[PlacedEdit]] = {}
        self._edited_at: dict[tuple[str, int], set[str]] = defaultdict(set)
        for edit in sorted(records.edits, key=order):
            if location := view.places.of_edit(edit):
                edit.path_digest = path_digest(location.path)
                self.edits.setdefault(location.path, []).append((edit, location.head))
                self._edited_at[edit.ref.source, edit.step].add(location.path)
        self._paths = {*versions.files.changed, *view.past.paths}
        self._observed = Observed(versions, self._paths)
        self._inferred = Inferred(versions, view.past, self._paths, self.edits)
        self._states = {state.ref.source: state for state in records.code if state.when == "run"}

    @cached_property
    def all(self) -> list[Tie]:
        """Give the ties of commands that ran something in the repository, of noted ends of turns, and of coverage."""
        runs = (self._of_command(command) for command in self._records.commands if command.verifications)
        closings = (self._of_closing(said) for said in self._records.statements if said.ends_turn)
        measured = (Tie(coverage, True, None, []) for coverage in self._records.coverage)
        return sorted(filter(None, (*runs, *closings, *measured)), key=lambda tie: order(tie.step))

    def add_to(self, records: Records) -> None:
        stored = list(map(self._record, self.all))
        records.snapshots += packed(zip(stored, map(self._snapshot, self.all), strict=True))
        records.alike += self._alike()
        records.revised += self._revised()
        asked = {
            joined(folder, path)
            for tie, record in zip(self.all, stored, strict=True)
            if isinstance(tie.step, Command)
            for run, folder in zip(tie.step.verifications, record.folders, strict=True)
            for path in run.paths or [""]
        }
        records.packages += packages_around(self._versions, {*self._paths, *asked})

    def _of_command(self, command: Command) -> Tie | None:
        if command.by == "ci":  # Whoever gives the results vouches that they are of this code.
            return Tie(command, True, None, [])
        is_remote = command.verifications[-1].remote
        if not (location := self._places.of_folder(command.cwd) if is_remote else self._places.of_command(command)):
            return None
        head = location.head
        trees = self._observed.trees_of(self._notes.of(command, head.root))
        state = self._states.get(command.ref.source) if command.by == "capture" else None
        if state and not trees and not (trees := self._observed.tree_of(state)):
            return None  # It was made in another project.
        if not trees:
            commit = head.commit_at(head.position(when(command), command.branch))
            return Tie(command, False, commit, [*self._inferred.differing(command, head), *self._unshipped])
        first, last = (self._edited_at.get((command.ref.source, at), ()) for at in (command.step, command.end_step))
        return self._completed(command, head, trees[0], self._observed.differing(command, trees, first, last))

    def _of_closing(self, closing: Statement) -> Tie | None:
        note = self._notes.of_turn(closing)
        location = note and self._places.of_folder(note.worktree)
        if not location or not (trees := self._observed.trees_of(note)):
            return None
        return self._completed(closing, location.head, trees[0], iter(self._observed.against(trees[0]).values()))

    def _completed(self, step: Command | Statement, head: HeadLog, tree: NotedTree, files: Iterator[SeenFile]) -> Tie:
        """Infer what a note does not show: untracked files past its limit, and content that git has since pruned."""
        differing = list(self._unshipped)
        for file in files:
            if file.blob is None and not tree.complete and file.path not in tree.files:
                differing += filter(None, [self._inferred.seen(file.path, step, head)])
            elif file.content is None and (inferred := self._inferred.seen(file.path, step, head)):
                differing.append(file._replace(content=inferred.content, cosmetic=inferred.cosmetic))
            else:
                differing.append(file)
        return Tie(step, True, tree.commit, differing)

    @cached_property
    def _unshipped(self) -> list[SeenFile]:
        """List the modules that the change imports and does not ship. No note has those that git ignores."""
        written = (path for path, edits in self.edits.items() if (edits[-1][1].root / path).is_file())
        found = [*filter(self._versions.is_imported, written), *self._versions.ignored_imports()]
        return [SeenFile(path, NOT_SHIPPED) for path in sorted(set(found)) if not self._files.now(path)]

    def _record(self, tie: Tie) -> CodeSeen:
        step = tie.step
        runs = step.verifications if isinstance(step, Command) else ()
        cwd = step.cwd if isinstance(step, Command) else None
        places = (self._places.of_folder(joined(cwd, "" if run.remote else run.directory)) for run in runs)
        folders = [place.path if place else "." for place in places]
        base = self._files.branch_range.base
        return CodeSeen(ref=step.ref, step=step.step, base=base, observed=tie.observed, folders=folders)

    def _snapshot(self, tie: Tie) -> Snapshot:
        files = dict(self._shipped)
        for file in tie.differing:
            digest = path_digest(file.path)
            if not file.unsure and self._is_as_on_base(file):
                files.pop(digest, None)
            elif digest in files or not self._versions.are_alike(file.path, file.blob, self._files.now(file.path)):
                files[digest] = self._stored(file)
        return Snapshot(self._files.branch_range.base, files, self._behind.get(tie.commit, []))

    def _stored(self, file: SeenFile, *, is_named: bool = True) -> ChangedFile:
        return ChangedFile(
            path_digest=path_digest(file.path),
            path=readable_name(file.path) if is_named else None,
            blob=file.blob,
            unsure=file.unsure,
            only_tests=self._versions.has_only_other_tests(file.path, file.blob, file.content),
        )

    def _is_as_on_base(self, file: SeenFile) -> bool:
        before = self._files.before(file.path)
        return file.blob == before or file.content == self._versions.of_blob(before)

    @cached_property
    def _shipped(self) -> dict[str, ChangedFile]:
        """An untracked file that nothing imports may never be committed, so it goes without its name."""
        scratch = {path for path in self._files.branch_range.untracked if not self._versions.is_imported(path)}
        return {
            path_digest(path): self._stored(SeenFile(path, blob), is_named=path not in scratch)
            for path, blob in self._files.changed.items()
            if needs_testing(path)
        }

    @cached_property
    def _behind(self) -> dict[str | None, list[str]]:
        """For each commit that ran, list some files that the branch never touched and that are now otherwise."""
        branch_range = self._files.branch_range
        commits = [commit for commit in {tie.commit for tie in self.all} if commit and self._files.contents.has(commit)]
        since = diffs(branch_range.repository, [(commit, branch_range.tip) for commit in commits])
        found: dict[str | None, list[str]] = {}
        for commit, diff in zip(commits, since, strict=True):
            paths = sorted(filter(needs_testing, diff.keys() - self._paths))
            if not all(self._versions.are_alike(path, *diff[path]) for path in paths):
                found[commit] = list(map(readable_name, paths[:BEHIND_NAMED]))
        return found

    def _revised(self) -> Iterator[Revised]:
        branch_range = self._files.branch_range
        pushed = {branch_range.base, *(commit.id for commit in branch_range.commits)}
        seen = {file: tie.commit for tie in self.all if isinstance(tie.step, Command) for file in tie.differing}
        for file, commit in seen.items():
            if file.content is not None and not file.unsure:
                is_on_base = self._is_as_on_base(file)
                blob = self._files.before(file.path) if is_on_base else file.blob
                in_git = is_on_base or (commit in pushed and self._files.contents.blob(commit, file.path) == blob)
                yield from revised(self._versions, file.path, blob, file.content, was_committed=in_git)

    def _alike(self) -> Iterator[Alike]:
        groups: dict[tuple[str, str | None], set[str | None]] = defaultdict(set)
        for file in {file for tie in self.all for file in tie.differing}:
            path, final = file.path, self._files.now(file.path)
            final_shape = self._versions.shape(path, self._versions.now(path))
            groups[path, final_shape].add(final)
            shape = final_shape if file.cosmetic else self._versions.shape(path, file.content)
            groups[path, shape].add(self._files.before(path) if self._is_as_on_base(file) else file.blob)
        alike = (sorted(filter(None, blobs)) for (_, shape), blobs in groups.items() if shape)
        return (Alike(ref=GIT, blobs=blobs) for blobs in sorted(alike) if len(blobs) > 1)
