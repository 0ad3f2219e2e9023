"""Gives each run the results of the change's tests that it saw as they are now."""

from collections import defaultdict
from functools import cache
from itertools import zip_longest

from reporter.collect.branch.observed import SeenFile
from reporter.collect.branch.ties import Ties
from reporter.collect.branch.versions import Versions
from reporter.collect.intake import Intake
from reporter.facts.diff.change import Revision
from reporter.facts.diff.changed_tests import changed_tests
from reporter.facts.diff.inventory import read_inventory
from reporter.facts.diff.survey import Survey
from reporter.facts.diff.unit import Unit
from reporter.facts.own_results.passed_over import files_passed_over, go_files_below
from reporter.facts.own_results.project import Project, key_of
from reporter.facts.own_results.results import OwnResults
from reporter.model.base import Ref
from reporter.model.change import BranchChange
from reporter.model.packages import Language, language_of
from reporter.model.roles import role
from reporter.model.session import Command
from reporter.model.verification import TestResult


def add_test_results(intake: Intake, change: BranchChange, versions: Versions, ties: Ties) -> None:
    """Fill in `Verification.tests` and what each run passes over, and forget all other names."""
    project = cache(lambda: Project(versions.files.paths, versions.now))
    folders = {(seen.ref, seen.step): seen.folders for seen in intake.records.snapshots}
    if any(test.change != "removed" for test in change.tests):
        _add(folders, change, project(), versions, ties)
    for command in intake.records.commands:
        for run, folder in zip_longest(command.verifications, folders.get((command.ref, command.step), ())):
            if command.by == "ci" and run.summary and run.named:
                run.summary.files_passed_over = files_passed_over(project(), run.named.cases)
            elif folder and run.summary and run.is_shallow and not run.paths:
                run.summary.files_passed_over = go_files_below(project(), folder)
            run.named = None


def _add(
    folders: dict[tuple[Ref, int], list[str]], change: BranchChange, project: Project, versions: Versions, ties: Ties
) -> None:
    tests = {(test.path, tuple(test.scope), test.name): test for test in change.tests if test.change != "removed"}
    units = [
        unit for path in sorted({key[0] for key in tests}) for unit in project.tests(path) if key_of(unit) in tests
    ]
    added = {unit for unit in units if tests[key_of(unit)].change == "added"}
    by_language: dict[Language, list[Unit]] = defaultdict(list)
    for unit in units:
        by_language[language_of(unit.path) or "python"].append(unit)
    joins = [OwnResults(project, language, own, added) for language, own in by_language.items()]
    digests_in = cache(_digests_in)

    @cache
    def keeps_its_helpers(then: SeenFile) -> bool:
        """A test that failed for its fixture's sake is another test once that is mended."""
        before = read_inventory(then.path, then.content) if role(then.path) == "test" else None
        helpers = {unit.node.shape for unit in before.units if unit.role == "helper"} if before else set()
        return not helpers or helpers <= {unit.node.shape for unit in project.units(then.path)}

    for tie in ties.all:
        if not isinstance(command := tie.step, Command):
            continue
        differing = {file.path: file for file in tie.differing if not file.cosmetic}
        if not all(map(keeps_its_helpers, differing.values())):
            continue
        for run, folder in zip(command.verifications, folders[command.ref, command.step], strict=True):
            if run.idle or not (run.summary or run.named):
                continue
            results = (found for join in joins for found in join.of(run, "" if command.by == "ci" else folder))
            for unit, ending, cases in results:
                then, digest = differing.get(unit.path), tests[key_of(unit)].digest
                # What kept a test from being collected may have lain outside it.
                is_comparable = then and not then.unsure and ending != "absent"
                if not then or (is_comparable and digest in digests_in(then.path, then.content)):
                    run.tests.append(TestResult(digest=digest, ending=ending, cases=cases))


def _digests_in(path: str, content: bytes | None) -> set[str]:
    survey = Survey([Revision(None, path, None, content)])
    return {test.digest for test in changed_tests(survey)}
