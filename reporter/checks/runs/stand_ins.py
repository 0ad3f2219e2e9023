"""The passes of other commands that by custom do the work of a linter, a type checker or a build.

They prove less than a pass of the same command, so they take a failure out of the headline and back no claim.
"""

import re
from collections.abc import Iterator

from reporter.checks.case import Case, view
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.runs import Run
from reporter.checks.runs.scopes import enclosing, located, scopes
from reporter.model.verification import Verification

_COMPILERS = {"golangci-lint": "go", "mvn": "maven"} | {
    name: name for name in ("go", "cargo", "swift", "dotnet", "maven", "gradle", "bazel")
}
"""The tools that compile the code before anything else, each with the family of its tests."""
_WHOLE_TASK = re.compile(r"(?:^| )(?:[a-z]+|type-check)$")
_FILE_AT_FAULT = re.compile(r"(?:vet: )?([^\s:(]{1,300})[:(][0-9]")
_ANY_CHECK = "any check"


def stand_in(case: Case, failed: Run) -> Run | None:
    """Give the last pass that does the failed run's work on all its targets, or on the file that it complained of."""
    check, passes = failed.verification, _last_passes(case)
    only_compiles = check.kind in {"build", "typecheck"} or (check.tool == "go vet" and "vet: " in str(check.complaint))
    works = [check.kind, _ANY_CHECK, *(_compiler(check) if only_compiles else ())]
    at_fault = _FILE_AT_FAULT.match(check.complaint or "")
    found = [
        passes.get((failed.clone, work, holder))
        for target in ([located(failed, at_fault[1])] if at_fault else _common(scopes(case)[failed].targets))
        for holder in enclosing(target)
        for work in works
    ]
    return max(filter(None, found), key=lambda run: run.end, default=None)


def _common(targets: tuple[str, ...]) -> list[str]:
    return [holder for holder in enclosing(targets[0]) if all(holder in enclosing(other) for other in targets)]


@view
def _last_passes(case: Case) -> dict[tuple[str | None, str, str], Run]:
    passes = (run for run in whole_history(case).runs if run.result == "passed")
    return {
        (run.clone, work, target): run
        for run in passes
        for work in _works(run.verification)
        for target in scopes(case)[run].targets
    }


def _works(check: Verification) -> Iterator[str]:
    yield from _compiler(check)
    if check.everything and not check.filters:
        yield _ANY_CHECK
    elif check.task and not check.filters and _WHOLE_TASK.search(check.family):
        yield check.kind


def _compiler(check: Verification) -> list[str]:
    program = check.family.partition(" ")[0]
    return [_COMPILERS[program]] if program in _COMPILERS and check.family != "cargo fmt" else []
