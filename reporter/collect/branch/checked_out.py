"""Ties evidence that the user named to the working tree, as `--commit` and `--latest` do."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reporter.collect.branch.versions import Versions
from reporter.collect.branch.view import BranchView
from reporter.collect.intake import Intake
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.model.code import CodeState
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.session import Command
from reporter.sources.source import Source


class WorkingTreeSubject:
    def __init__(self, repository: Repository, state: CodeState) -> None:
        self._repository, self._state = repository, state

    def read_more(self, intake: Intake, named: Collection[Path], progress: Callable[[Source], object] | None) -> None:
        intake.add(self._state)

    def complete(self, intake: Intake) -> None:
        tie_to_working_tree(intake.records, self._repository)


def tie_to_working_tree(records: Records, repository: Repository) -> None:
    """Record how the working tree differs from what each run saw, for the runs that were made here, on this branch."""
    runs = [each for each in records.commands if each.verifications]
    if not runs or not (tip := repository.commit("HEAD")):
        return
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
        records.code_seen += view.ties(here, Versions(files)).records()
