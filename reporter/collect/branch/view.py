"""What git and the hooks know of a branch, put together."""

from pathlib import Path

from reporter.collect.branch.notes import Notes
from reporter.collect.branch.past import BranchPast
from reporter.collect.branch.places import WorktreeMap
from reporter.git.branch import BranchRange
from reporter.git.reflog import worktrees
from reporter.git.run_notes.notes import read_notes
from reporter.model.evidence import Records


class BranchView:
    is_a_branch = True

    def __init__(self, branch_range: BranchRange) -> None:
        self.branch_range = branch_range
        self.notes = Notes(read_notes(branch_range.repository.root))
        self.places = WorktreeMap(worktrees(branch_range.repository))
        for root in sorted({note.worktree for note in self.notes.all}):
            self.places.add_removed(Path(root))
        self.past = BranchPast(branch_range, self.places)

    def written_here(self, *surveys: Records) -> set[str]:
        """Name the untracked files that sessions wrote. Any other is the user's own, and even its name is private."""
        root = self.branch_range.repository.root
        edited = (self.places.of_edit(edit) for records in surveys for edit in records.edits)
        return {edit.path for edit in edited if edit and edit.head.root == root} & self.branch_range.untracked
