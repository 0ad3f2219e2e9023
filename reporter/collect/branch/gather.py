"""Gathers the evidence of a branch, as the collector's subject.

Sessions are read twice. The first reading chooses, and nothing of it is kept. In the second, only the chosen steps
reach the collector, so no assertion, count or excerpt can hold a step of other work.
"""

import os
import platform
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from reporter.collect.branch.belonging import Belonging
from reporter.collect.branch.candidates import FoundWork, find_candidates, find_captures, session_key, session_name
from reporter.collect.branch.chosen import ChosenSteps
from reporter.collect.branch.coverage import coverage_of
from reporter.collect.branch.describe import describe_change
from reporter.collect.branch.observed import Observed
from reporter.collect.branch.own_results import add_test_results
from reporter.collect.branch.ownership import Ownership
from reporter.collect.branch.places import HeadLog
from reporter.collect.branch.removed import RemovedWorktrees
from reporter.collect.branch.segments import TurnCutter
from reporter.collect.branch.shortcuts import add_shortcuts
from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import Versions
from reporter.collect.branch.view import BranchView
from reporter.collect.branch.words import words_of
from reporter.collect.inputs.results import result_sources
from reporter.collect.inputs.walk import real
from reporter.collect.intake import Intake
from reporter.collect.reading import read_file
from reporter.git import hints
from reporter.git.branch import BranchFiles, BranchRange
from reporter.git.store import Store
from reporter.model.change import CI_WITNESS, GIT, Contribution
from reporter.model.code import path_digest
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.provenance import Limit
from reporter.model.session import Command, Step
from reporter.sources.junit import is_junit
from reporter.sources.results import RESULTS, run_of_ci
from reporter.sources.source import Source


class NothingToReport(ReporterError):  # noqa: N818 - To a hook it is no error.
    """The branch changes nothing."""


class BranchSubject(BranchView):
    def __init__(
        self, branch_range: BranchRange, results: Sequence[str] = (), *, is_named_by_the_user: bool = True
    ) -> None:
        super().__init__(branch_range)
        self._results = results
        self._coverage: list[Source] = []
        self._is_named_by_the_user = is_named_by_the_user
        self._contributions: list[Contribution] = []

    def read_more(self, intake: Intake, named: Collection[Path], progress: Callable[[Source], object] | None) -> None:
        self._take_whole(intake.records)
        if self._results:
            self._take_results(intake)
        candidates = [work for work in self._candidates(intake) if real(work.files[0].path) not in named]
        for candidate, chosen in self._choose(candidates, intake.test_commands):
            with intake.admitting(chosen.admits):
                main, *others = candidate.files
                for file in (main, *(other for other in others if other.name not in chosen.other_sources)):
                    read_file(file, intake, candidate.session, progress)
            self._contributions.append(
                Contribution(source=main.name, key=candidate.key, name=candidate.name, partial=chosen.is_partial)
            )

    def complete(self, intake: Intake) -> None:
        records = intake.records
        with self.branch_range.files(self.written_here(records)) as files:
            self._add_its_words(intake, files)
            versions = Versions(files)
            if self._coverage:
                intake.keep(coverage_of(self._coverage, versions))
            ties = Ties(records, versions, self)
            ties.add_to(records)
            change = describe_change(versions, ties, self._witnesses())
            if any(claim.subject == "push" for said in records.statements for claim in said.claims):
                change.is_pushed = self.branch_range.is_pushed
            records.changes.append(change)
            add_test_results(intake, change, versions, ties)
            quoted = add_shortcuts(records, versions, ties, self.places) | {found.path for found in change.weakenings}
            # None of these is stored, but each may show the redactor a name or a secret that is bare elsewhere.
            intake.learn(self.branch_range.people())
            intake.redactor.learn_environment(os.environ)
            for path in sorted(quoted | {test.path for test in change.tests if test.hunk}):
                for content in (versions.of_blob(files.before(path)), versions.now(path)):
                    intake.learn(content.decode(errors="replace"))
        records.code.clear()  # What a capture saw is now a snapshot, without the names of other files.

    def _candidates(self, intake: Intake) -> Iterator[FoundWork]:
        return find_candidates(self, pass_over=lambda why: intake.add(Limit(ref=GIT, text=why)))

    def _add_its_words(self, intake: Intake, files: BranchFiles) -> None:
        """What has been merged already, and is measured from a commit or a tag, spoke of other code."""
        if not files.changed:
            raise _nothing_to_report(self.branch_range)
        if self.branch_range.is_against_a_branch:
            for statement in words_of(files):
                intake.keep(statement)

    def _take_results(self, intake: Intake) -> None:
        """A later run of the same commit takes the place of this one, by its key."""
        sources = result_sources(self._results, self.branch_range, intake)
        self._coverage = [source for source in sources if not is_junit(source)]
        if junit := list(filter(is_junit, sources)):
            intake.keep(run_of_ci(junit))
            key = CI_WITNESS + self.branch_range.tip
            self._contributions.append(Contribution(source=RESULTS.source, key=key, name="CI's results", in_ci=True))

    def _witnesses(self) -> list[Contribution]:
        folder = self.branch_range.repository.common_dir().resolve()
        # The inode keeps the folder's name, which may be a person's, from being guessed.
        clone = path_digest(f"{platform.node()} {folder} {folder.stat().st_ino}")
        return [part.model_copy(update={"clone": "ci" if part.in_ci else clone}) for part in self._contributions]

    def _take_whole(self, named: Records) -> None:
        """The user vouches for what they name, wherever it ran."""
        leads = [session for session in named.sessions if not session.parent]
        captures = [command for command in named.commands if command.by == "capture"]
        for folder in (*(lead.cwd for lead in leads), *(capture.cwd for capture in captures)):
            if folder and self._is_named_by_the_user and not self.places.of_folder(folder):
                self.places.add_removed(Path(folder))
        for lead in leads:
            name = session_name(lead.runtime, lead.id)
            self._contributions.append(Contribution(source=lead.ref.source, key=session_key(lead.id), name=name))
        for command in captures:
            key = f"capture:{command.at}"
            self._contributions.append(Contribution(source=command.ref.source, key=key, name="capture"))

    def _choose(
        self, candidates: list[FoundWork], test_commands: Sequence[str]
    ) -> Iterator[tuple[FoundWork, ChosenSteps]]:
        surveys = [work.survey(test_commands) for work in candidates]
        with self.branch_range.files(self.written_here(*surveys)) as files:
            versions = Versions(files)
            removed = RemovedWorktrees(self, versions).recover(surveys)
            ownership, observed = Ownership(self.past, versions, removed), Observed(versions, files.changed)

            def saw_the_change(command: Command, head: HeadLog) -> bool:
                """Tell whether it ran on the very code that is shipped, not on another branch that holds the same."""
                note = self.notes.of(command, head.root)
                state = note and (note.before or note.after)
                if not state or state.branch in self.past.other_branches or not (trees := observed.trees_of(note)):
                    return False
                is_ours = state.commit in self.past.own or state.commit == self.branch_range.base
                return is_ours and not any(observed.differing(command, trees, (), ()))

            turns = [TurnCutter(survey, self, ownership).turns() for survey in surveys]
            belonging = Belonging((turn for group in turns for turn in group), ownership, saw_the_change)
            chosen = [belonging.steps(turn) for turn in turns]
        # A withdrawn session's steps are left out, also where another session opens with a copy of them.
        store = Store(self.branch_range.repository, hints.notices)
        pairs = zip(candidates, chosen, strict=True)
        withdrawn = {_mark(step) for work, steps in pairs if steps and store.withholds(work.key) for step in steps}
        chosen = [[step for step in steps if _mark(step) not in withdrawn] for steps in chosen]
        marks = [set(map(_mark, steps)) for steps in chosen]
        for candidate, records, steps, own in zip(candidates, surveys, chosen, marks, strict=True):
            # A fork opens with a copy of its parent's rows. If it holds them all, the parent adds nothing.
            if steps and not any(own < other for other in marks):
                yield candidate, ChosenSteps(records, steps, self.past.names)


class JobSubject(BranchSubject):
    """This is what the job that checks a branch has of it: CI's results and its own captures, and no session."""

    def __init__(self, branch_range: BranchRange, results: Sequence[str], stored: Sequence[Contribution]) -> None:
        super().__init__(branch_range, results)
        self._stored = stored

    def _candidates(self, intake: Intake) -> Iterator[FoundWork]:
        known = {part.key for part in self._stored}
        return (work for work in find_captures(self) if work.key not in known)

    def _add_its_words(self, intake: Intake, files: BranchFiles) -> None:
        """The check reads them itself, also of a branch that changes nothing."""

    def _witnesses(self) -> list[Contribution]:
        """A clone in which the work was done is no CI."""
        own, authors = super()._witnesses(), {part.clone for part in self._stored if not part.in_ci}
        return [part.model_copy(update={"in_ci": part.clone not in authors}) for part in own]


def _mark(step: Step) -> object:
    """Give a key that a step shares with its copy in another session. A step with no time shares none."""
    return (type(step), step.at, step.step) if step.at else id(step)


def _nothing_to_report(branch_range: BranchRange) -> NothingToReport:
    name = f"`{branch_range.branch}`" if branch_range.branch else "HEAD"
    return NothingToReport(
        f"{name} changes nothing against `{branch_range.against}`.",
        "Switch to the branch with the work, `git add` its new files, or name an earlier commit with --against.",
    )
