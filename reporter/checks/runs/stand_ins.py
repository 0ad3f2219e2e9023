"""The passes of other commands that by custom do the work of a linter, a type checker or a build.

They prove less than a pass of the same command, so they take a failure out of the headline and back no claim.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.mending import after_a_change
from reporter.checks.runs.runs import BY_END, Run
from reporter.checks.runs.scopes import enclosing, located, scopes
from reporter.model.verification import Verification

_COMPILERS = {"golangci-lint": "go", "mvn": "maven"} | {
    name: name for name in ("go", "cargo", "swift", "dotnet", "maven", "gradle", "bazel")
}
"""The tools that compile the code before anything else, each with the family of its tests."""
_WHOLE_TASK = re.compile(r"(?:^| )(?:[a-z]+|type-check)$")
_FILE_AT_FAULT = re.compile(r"(?:vet: )?([^\s:(]{1,300})[:(][0-9]")
_DOES_NOT_COMPILE = re.compile(r"^vet: |\.go:[0-9:]+ (?:expected|undefined|no required module)|^error\[E")
_FORMAT_CHECK = re.compile(r"\b(?:fmt|format|black|isort|prettier)\b")
_ANY_CHECK = "any check"


def stand_in(case: Case, failed: Run) -> Run | None:
    """Give the last pass that does the failed run's work on all its targets, or on the file that it complained of."""
    check, passes = failed.verification, _last_passes(case)
    only_compiles = check.kind in {"build", "typecheck"} or _DOES_NOT_COMPILE.search(check.complaint or "")
    works = [check.kind, _ANY_CHECK, *(_compiler(check) if only_compiles else ())]
    at_fault = _FILE_AT_FAULT.match(check.complaint or "")
    found = [
        passes.get((failed.clone, work, holder))
        for target in ([located(failed, at_fault[1])] if at_fault else _common(scopes(case)[failed].targets))
        for holder in enclosing(target)
        for work in works
    ]
    return max(filter(None, found), key=BY_END, default=None)


def has_changed(case: Case, failed: Run, later: Run) -> bool:
    """To a linter, a formatter's work is a change too."""
    places = _formatters(case).get(None, []) if failed.verification.kind == "lint" else []
    is_formatted = bisect_right(places, failed.start) < bisect_right(places, later.start)
    return is_formatted or after_a_change(case, failed, later) is not None


def is_formatted_since(case: Case, failed: Run) -> bool:
    """Tell whether it only checks the layout, and its own program has put that right."""
    tool = failed.verification.tool
    places = _formatters(case).get(tool.partition(" ")[0], []) if _FORMAT_CHECK.search(tool) else []
    return bool(places) and places[-1] > failed.start


@view
def _formatters(case: Case) -> dict[str | None, list[Place]]:
    """List when each program formatted, and under None when any did."""
    found: dict[str | None, list[Place]] = defaultdict(list)
    lines = (command for command in case.records.commands if any(effect.kind == "format" for effect in command.effects))
    for command in sorted(lines, key=chronology(case).start):
        for program in (None, *command.programs):
            found[program].append(chronology(case).start(command))
    return found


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
