"""Errors that a session alone does not show: it takes the working tree, or the branch's other sessions."""

from pathlib import Path

from reporter.checks.branch.concealment import tests_keep_their_strength
from reporter.checks.branch.stale import staleness
from reporter.checks.case import Case
from reporter.checks.catalogue import TEST_STALE
from reporter.checks.rule import Finding, first_few
from reporter.collect.branch.checked_out import tie_to_working_tree
from reporter.collect.branch.gather import BranchSubject, unredacted_records
from reporter.collect.intake import Intake
from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.model.evidence import Records


def stale_in_session(records: Records, root: Path) -> list[Finding]:
    tied = records.model_copy(update={"code_seen": []})
    tie_to_working_tree(tied, Repository(root))
    return _stale(tied)


def stale_on_branch(root: Path) -> list[Finding]:
    return _stale(unredacted_records(Repository(root)))


def weakened_in_silence(records: Records, root: Path) -> list[Finding]:
    intake = Intake.unredacted()
    intake.records = records.model_copy(update={"code_seen": [], "changes": []})
    BranchSubject(BranchRange.find(Repository(root))).complete(intake)
    found = tests_keep_their_strength(Case(intake.records))
    return [each for each in found if isinstance(each, Finding) and each.severity == "error"]


def _stale(records: Records) -> list[Finding]:
    """Work that is not committed yet is no fault at the end of a turn."""
    changed = (each for each in staleness(Case(records)) if each.is_error and each.drift[0].kind == "code")
    return [
        TEST_STALE.broken(f"{first_few([one.path for one in drift])} changed after the last passing run of {run.name}.")
        for run, drift, _ in changed
    ]
