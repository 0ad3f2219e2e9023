"""What each run took in, and which later run settles one that failed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place
from reporter.checks.runs.runs import VerificationRun, verification_runs
from reporter.model.verification import Verification

_INTERCHANGEABLE = {
    **dict.fromkeys(["pytest", "unittest", "manage.py", "tox", "nox"], "python"),
    **dict.fromkeys(["jest", "vitest", "mocha", "node", "npm", "pnpm", "yarn", "bun"], "javascript"),
    "nextest": "cargo",
    "mvn": "maven",
}
_TASK = re.compile(r"(?:npm|pnpm|yarn|bun|turbo|make|just|task|rake|tox|nox|act|nx|mise|poe|pre-commit)\b|\S+\.\w+$")
_TEST_FOLDERS = {"test", "tests", "spec", "src", "__tests__", "."}
_ANY_TOOL = ""


class Scope(NamedTuple):
    """Two runs with one scope ask for the same tests."""

    kind: str
    tool: str
    targets: tuple[str, ...]
    filters: tuple[str, ...]


def is_task(verification: Verification) -> bool:
    """Whether it is a task or a script, which may run any tool."""
    return bool(_TASK.match(verification.tool))


def is_broad(verification: Verification) -> bool:
    """Whether it asks for a project's whole suite."""
    return not verification.filters and _TEST_FOLDERS.issuperset(verification.paths)


@lru_cache(maxsize=4096)
def resolve(*parts: str | None) -> str:
    """Join paths as a shell would. One from the home folder or a drive starts afresh."""
    path = "."
    for part in filter(None, parts):
        part = part.replace("\\", "/")
        path = part if _is_absolute(part) else f"{path}/{part}"
    return posixpath.normpath(path)


@lru_cache(maxsize=4096)
def enclosing(target: str) -> tuple[str, ...]:
    """A test id or a path, and all that holds it."""
    holders = [target[: match.start()] or "/" for match in re.finditer(r"/|::|\[", target[:1000])]
    return (target, *holders) if _is_absolute(target) else (target, *holders, ".")


def _is_absolute(path: str) -> bool:
    return path[0] in "/~" or path[1:2] == ":"


def folder_of(run: VerificationRun) -> str:
    return resolve(run.command.cwd, run.verification.directory)


@view
def scopes(case: Case) -> dict[VerificationRun, Scope]:
    return {run: _scope(run) for run in verification_runs(case)}


def _scope(run: VerificationRun) -> Scope:
    each, folder = run.verification, folder_of(run)
    name = each.summary.runner if each.summary and each.summary.runner else each.tool.partition(" ")[0]
    if each.kind != "test":
        name = each.tool
    elif not each.summary and name not in _INTERCHANGEABLE and is_task(each):
        name = _ANY_TOOL
    targets = tuple(sorted(resolve(folder, path) for path in each.paths)) or (folder,)
    return Scope(each.kind, _INTERCHANGEABLE.get(name, name), targets, tuple(sorted(each.filters)))


def covers(wide: Scope, narrow: Scope) -> bool:
    return (
        wide.kind == narrow.kind
        and wide.tool in {narrow.tool, _ANY_TOOL}
        and wide.filters in {narrow.filters, ()}
        and all(not set(wide.targets).isdisjoint(enclosing(target)) for target in narrow.targets)
    )


class _LaterPasses:
    """The nearest passing run for each thing that can be run, while the runs are read from last to first."""

    def __init__(self) -> None:
        self._by_target: dict[tuple[str, str, tuple[str, ...]], dict[str, VerificationRun]] = defaultdict(dict)
        self._broad: dict[tuple[str, str], VerificationRun] = {}

    def add(self, run: VerificationRun, scope: Scope) -> None:
        for target in scope.targets:
            self._by_target[scope.kind, target, scope.filters][scope.tool] = run
        if is_broad(run.verification):
            self._broad[scope.kind, scope.tool] = self._broad[scope.kind, _ANY_TOOL] = run

    def settling(self, run: VerificationRun, scope: Scope) -> VerificationRun | None:
        nearest = [min(self._covering(scope, each), key=_end, default=None) for each in scope.targets]
        found = [max(filter(None, nearest), key=_end)] if all(nearest) else []
        broad = self._broad.get((scope.kind, scope.tool))
        if broad and not scope.filters and _stands_in(broad, run):
            found.append(broad)
        return min(found, key=_end, default=None)

    def _covering(self, scope: Scope, target: str) -> Iterator[VerificationRun]:
        for holder in enclosing(target):
            for filters in {scope.filters, ()}:
                for tool, run in self._by_target.get((scope.kind, holder, filters), {}).items():
                    if tool == scope.tool or _ANY_TOOL in {tool, scope.tool}:
                        yield run


def _end(run: VerificationRun) -> Place:
    return run.end


def _stands_in(broad: VerificationRun, failed: VerificationRun) -> bool:
    """A run that never got to a test was started wrongly, and `pytest tests` may be all that `pytest` finds."""
    before, after = failed.verification.summary, broad.verification.summary
    if before is None or not (before.passed or before.failed):
        return failed.verification.kind == "test"
    same_place = folder_of(broad) == folder_of(failed) and is_broad(failed.verification)
    return same_place and after is not None and after.total >= before.total


@view
def cleared_by(case: Case) -> dict[VerificationRun, VerificationRun]:
    """For each failed run that was put right, the first later passing run that covers it."""
    later, cleared = _LaterPasses(), {}
    for run, scope in reversed(scopes(case).items()):
        if run.result == "passed":
            later.add(run, scope)
        elif run.result == "failed" and (passing := later.settling(run, scope)):
            cleared[run] = passing
    return cleared
