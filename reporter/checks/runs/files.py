"""For each changed file, whether a passing run saw it as it is now."""

import posixpath
import re
from typing import Literal

from reporter.checks.case import Case, view
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.drift import drift, gravity
from reporter.checks.runs.reach import reaches, would_run
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import REPOSITORY, folder_of, located, resolve
from reporter.checks.runs.standing import last_of_each_scope, runs_of_tests, standing
from reporter.model.code import DriftKind
from reporter.model.roles import is_source, needs_testing, role
from reporter.model.session import Edit

Tested = Literal[
    "failing", "failing elsewhere", "no", "perhaps", "by other tests", "but for comments", "yes", "not needed"
]
"""From worst to best."""

_FAILURES = 8
_NAMED_AS_TESTS = re.compile(r"^test_|[._](?:test|spec)\.")
"""Any other file among the tests may be a helper of the one that fails."""
_BY_DRIFT: dict[DriftKind, Tested] = {
    "code": "no",
    "unsure": "perhaps",
    "possible": "perhaps",
    "layout": "but for comments",
}


def tested(case: Case, path: str) -> Tested:
    """Takes a path from the repository's root for a branch, and otherwise the whole path."""
    if not needs_testing(path):
        return "not needed"
    failing = [run for run in _failures(case) if _speaks_for(case, run, path) and path not in _unseen(case, run)]
    if failing:
        return "failing elsewhere" if all(_fails_elsewhere(run, path) for run in failing) else "failing"
    passes = [run for run in _passes(case) if _speaks_for(case, run, path)]
    changes = [_unseen(case, run).get(path) for run in passes]
    if not passes:
        return "by other tests" if _passes(case) else "no"
    if None in changes:
        return "yes" if not passes[0].snapshot or any(run in standing(case).vouching for run in passes) else "perhaps"
    return _BY_DRIFT[max(filter(None, changes), key=gravity).kind]


def _fails_elsewhere(run: Run, path: str) -> bool:
    """Go names the packages that fail. Other runners name files of tests, which clears only the other such files."""
    places = run.verification.summary.failed_in if run.verification.summary else []
    if not places:
        return False
    if run.verification.family != "go":
        holds_tests = role(path) == "test" and _NAMED_AS_TESTS.search(posixpath.basename(path))
        return bool(holds_tests) and not any(f"/{path}".endswith(f"/{resolve(place)}") for place in places)
    # An import path ends in the package's folder within its module. The module's root may go by any name.
    root = located(run, "").removeprefix(REPOSITORY).strip("/") if run.snapshot else folder_of(run)
    folder = posixpath.dirname(path)
    is_named = any(f"/{place}".endswith(f"/{posixpath.basename(folder)}") for place in places)
    return is_source(path) and folder != root and not is_named


@view
def _failures(case: Case) -> list[Run]:
    return last_of_each_scope(case, standing(case).failing)[-_FAILURES:]


def _speaks_for(case: Case, run: Run, path: str) -> bool:
    if case.records.change:
        return reaches(case, run, path)
    return (run.snapshot is not None or reaches(case, run, path)) and (not is_source(path) or would_run(run, path))


@view
def _passes(case: Case) -> list[Run]:
    """Give those that saw this code, and the last that did not for each package."""
    found = standing(case)
    last = last_of_each_scope(case, [run for run in runs_of_tests(case) if run.result == "passed"])[-1:]
    return [*found.vouching, *(stale.run for stale in found.stale), *last]


@view
def _unseen(case: Case, run: Run) -> dict[str, Change]:
    """Give the gravest change to each file."""
    changes = sorted((change for change in drift(case, run) if change.kind != "base"), key=gravity, reverse=True)
    if case.records.change:
        return {change.path: change for change in changes}
    return {resolve(change.step.cwd, change.step.path): change for change in changes if isinstance(change.step, Edit)}
