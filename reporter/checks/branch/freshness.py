"""Which runs saw the code as it is shipped, and which failures they leave open."""

import posixpath
from typing import get_args

from reporter.checks.case import Case, view
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import cleared_by, passed_alone
from reporter.checks.runs.runs import VerificationRun
from reporter.checks.runs.scopes import Scope, covers, folder_of, resolve, scopes
from reporter.model.change import CodeSeen, Drift, DriftKind

OTHER_CODE: tuple[DriftKind, ...] = ("code", "unshipped")

_ROOT = "/repository"


@view
def _by_command(case: Case) -> dict[tuple[str, int], CodeSeen]:
    return {(each.ref.source, each.step): each for each in case.records.code_seen}


def code_seen(case: Case, run: VerificationRun) -> CodeSeen | None:
    return _by_command(case).get((run.command.ref.source, run.command.step))


def drift_of(case: Case, run: VerificationRun) -> list[Drift]:
    """The files that are not shipped as it saw them, the worst first."""
    seen = code_seen(case, run)
    return sorted(seen.drift, key=lambda each: get_args(DriftKind).index(each.kind)) if seen else []


def is_fresh(case: Case, run: VerificationRun) -> bool:
    """Whether it saw the code that is shipped, as far as anything shows."""
    seen = code_seen(case, run)
    return seen is not None and not any(each.kind in OTHER_CODE for each in seen.drift)


def runs_of(case: Case, kind: str, result: str) -> list[VerificationRun]:
    return [run for run in whole_history(case).runs if run.verification.kind == kind and run.result == result]


def fresh_passes(case: Case, kind: str = "test") -> list[VerificationRun]:
    return [run for run in runs_of(case, kind, "passed") if is_fresh(case, run)]


def folder_in_repository(case: Case, run: VerificationRun) -> str:
    seen = code_seen(case, run)
    folders = zip(run.command.verifications, seen.folders if seen else (), strict=False)
    return next((folder for each, folder in folders if each is run.verification), ".")


def takes_in(case: Case, wide: VerificationRun, narrow: VerificationRun) -> bool:
    """Whether one run asks for all that another did, though they ran in two worktrees or on two machines."""
    return covers(_portable(case, wide), _portable(case, narrow))


def _portable(case: Case, run: VerificationRun) -> Scope:
    scope, folder = scopes(case)[run], resolve(_ROOT, folder_in_repository(case, run))
    paths = (posixpath.relpath(f"/{target}", f"/{folder_of(run)}") for target in scope.targets)
    return scope._replace(targets=tuple(resolve(folder, path) for path in paths))


@view
def made_good(case: Case) -> set[VerificationRun]:
    """The failed runs that a pass of the shipped code covers: a later one, or any if what failed is not shipped."""
    latest = list({_portable(case, run): run for run in fresh_passes(case)}.values())

    def is_made_good(failed: VerificationRun) -> bool:
        if is_fresh(case, failed):
            return any(run.end > failed.end and takes_in(case, run, failed) for run in latest)
        # The code has changed since, so a pass of the very tests that failed shows a mend and no flake.
        needed = filter(None, (failed, passed_alone(case, failed)))
        return any(takes_in(case, run, each) for each in needed for run in latest)

    return set(filter(is_made_good, runs_of(case, "test", "failed")))


@view
def open_failures(case: Case) -> list[VerificationRun]:
    return [
        run for run in runs_of(case, "test", "failed") if run not in cleared_by(case) and run not in made_good(case)
    ]
