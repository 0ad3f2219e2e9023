"""Ties evidence that the user named to the working tree, as `--commit` and `--latest` do."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import Versions
from reporter.collect.branch.view import BranchView
from reporter.collect.intake import Intake
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.git.working_tree import readable_name
from reporter.model.code import ChangedFile, CodeState, path_digest
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.session import Command
from reporter.sources.source import Source


class WorkingTreeSubject:
    is_a_branch = False

    def __init__(self, repository: Repository, state: CodeState) -> None:
        self._repository, self._state = repository, state

    def read_more(self, intake: Intake, named: Collection[Path], progress: Callable[[Source], object] | None) -> None:
        """Read nothing more, since only what was named is read."""

    def complete(self, intake: Intake) -> None:
        intake.add(_tied(intake.records, self._repository, self._state))


def _tied(records: Records, repository: Repository, state: CodeState) -> CodeState:
    """Record the code of each run that was made on this branch. Give the working tree, told from the same base."""
    runs = [command for command in records.commands if command.verifications]
    if not runs:
        return state
    tip = state.commit
    branch_range = BranchRange.find(repository, against=tip)
    with suppress(ReporterError):  # With no default branch to go by, the work is measured from where it began.
        branch_range = BranchRange.find(repository)
    view = BranchView(branch_range)
    head = view.places.heads[repository.root]
    began = head.commit_at(head.surely_before(min(map(when, runs))))
    if branch_range.base == tip and began and repository.merge_base(began, tip) == began != tip:
        view = BranchView(replace(branch_range, base=began))
        head = view.places.heads[repository.root]

    def is_here(command: Command) -> bool:
        location = view.places.of_command(command)
        if not location or location.head is not head or not head.covers(when(command)):
            return False
        branch = head.branches[head.position(when(command), command.branch)]
        return branch not in view.past.other_branches - view.past.trunks

    here = records.model_copy(update={"commands": list(filter(is_here, runs))})
    with view.branch_range.files(view.written_here(records)) as files:
        Ties(here, Versions(files), view).add_to(records)
        changed = {file.path_digest: file for file in state.files if not file.path}
        for path, blob in files.changed.items():
            name = None if path in view.branch_range.untracked else readable_name(path)
            changed[path_digest(path)] = ChangedFile(
                path_digest=path_digest(path),
                path=name,
                blob=blob,
                before=files.before(path),
                uncommitted=path in files.uncommitted,
            )
    base = view.branch_range.base
    return state.model_copy(update={"base": None if base == tip else base, "files": list(changed.values())})
