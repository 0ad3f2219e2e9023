"""Ties each run to the code that it saw: by hashes where they were noted, and else by inference."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import get_args

from reporter.collect.branch.inferred import Inferred, PlacedEdit, order
from reporter.collect.branch.notes import Notes
from reporter.collect.branch.observed import Observed, SeenFile
from reporter.collect.branch.past import BranchPast
from reporter.collect.branch.places import HeadLog, WorktreeMap, joined
from reporter.collect.branch.versions import Versions
from reporter.git.graph import diffs
from reporter.git.working_tree import readable_name
from reporter.model.base import Ref
from reporter.model.change import CodeSeen, Drift, DriftKind
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.roles import needs_testing
from reporter.model.session import Command

_COMMANDS_TIED = 300
_LAST_COMMANDS = 20
_FILES_OF_THE_LAST, _FILES_OF_THE_REST = 500, 3


class Ties:
    def __init__(
        self, records: Records, versions: Versions, past: BranchPast, places: WorktreeMap, notes: Notes
    ) -> None:
        self._records, self._places, self._notes = records, places, notes
        self.edits: dict[str, list[PlacedEdit]] = defaultdict(list)
        for edit in sorted(records.edits, key=order):
            if location := places.of_edit(edit):
                self.edits[location.path].append((edit, location.head))
        self.edits = dict(self.edits)
        paths = {*versions.files.changed, *past.paths}
        self._paths, self._files = paths, versions.files
        self._observed, self._inferred = Observed(versions, paths), Inferred(versions, past, paths, self.edits)
        self._commits: dict[tuple[Ref, int], str | None] = {}
        self._states = {each.ref.source: each for each in records.code if each.when == "run"}

    @cached_property
    def seen(self) -> list[tuple[Command, bool, list[SeenFile]]]:
        """The last commands that ran something in the repository, whether each was observed, and what has changed."""
        commands = sorted((each for each in self._records.commands if each.verifications), key=order)
        located = ((each, self._places.of_command(each)) for each in commands[-_COMMANDS_TIED:])
        return [(command, *self._tie(command, location.head)) for command, location in located if location]

    def records(self) -> Iterator[CodeSeen]:
        for index, (command, observed, files) in enumerate(self.seen):
            most = _FILES_OF_THE_LAST if len(self.seen) - index <= _LAST_COMMANDS else _FILES_OF_THE_REST
            folders = (self._places.of_folder(joined(command.cwd, each.directory)) for each in command.verifications)
            yield CodeSeen(
                ref=command.ref,
                step=command.step,
                observed=observed,
                folders=[each.path if each else "." for each in folders],
                drift=[Drift(path=readable_name(each.path), kind=each.kind, edit=each.edit) for each in files[:most]],
                unlisted=len(files[most:]),
                base_moved=self._commits.get((command.ref, command.step)) not in self._on_this_base,
            )

    def _tie(self, command: Command, head: HeadLog) -> tuple[bool, list[SeenFile]]:
        trees = self._observed.trees_of(self._notes.of(command, head.root))
        if not trees and command.by == "capture" and (state := self._states.get(command.ref.source)):
            trees = self._observed.tree_of(state)
        commit = trees[0].commit if trees else head.commit_at(head.position(when(command), command.branch))
        self._commits[command.ref, command.step] = commit
        if trees:
            first, last = (self._edited_by(command, step) for step in (command.step, command.end_step))
            files = [self._with_edit(each, command) for each in self._observed.differing(command, trees, first, last)]
        else:
            files = list(self._inferred.differing(command, head))
        return bool(trees), sorted(files, key=lambda each: (get_args(DriftKind).index(each.kind), each.path))

    @cached_property
    def _on_this_base(self) -> set[str]:
        """Those of the commits that ran in which all the code that the branch never touched is as it is shipped."""
        commits = [each for each in set(self._commits.values()) if each and self._files.contents.has(each)]
        branch_range = self._files.branch_range
        since = zip(
            commits, diffs(branch_range.repository, [(each, branch_range.tip) for each in commits]), strict=True
        )
        return {commit for commit, diff in since if not any(map(needs_testing, diff.keys() - self._paths))}

    def _edited_by(self, command: Command, step: int) -> set[str]:
        return self._edited_at.get((command.ref.source, step), set())

    @cached_property
    def _edited_at(self) -> dict[tuple[str, int], set[str]]:
        found = defaultdict(set)
        for path, edits in self.edits.items():
            for edit, _ in edits:
                found[edit.ref.source, edit.step].add(path)
        return found

    def _with_edit(self, file: SeenFile, command: Command) -> SeenFile:
        later = (edit.ref for edit, _ in self.edits.get(file.path, ()) if order(edit) > order(command))
        return file._replace(edit=next(later, None))
