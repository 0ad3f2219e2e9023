"""What each run took in."""

import posixpath
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.runs.runs import Run, verification_runs
from reporter.model.verification import TestSummary, Verification

_TEST_FOLDERS = {"test", "tests", "spec", "src", "__tests__", "."}
_WORKTREE = re.compile(r"/(?:\.\w+/worktrees|\.worktrees)/[^/]+")
_EVERY_TEST = re.compile(r"(?:/\*\*)?/(?:test_\*|\*(?:[._](?:test|spec))?)(?:\.[^./]{1,20})?$|/\*\*$")
_DRIVE_IN_BASH = re.compile(r"(?:/mnt|/cygdrive)?/([a-zA-Z])(?:/|$)")
_DESELECTED = re.compile(r"\b(\d{1,9}) deselected")
_OTHER_DISCOVERY = re.compile(r"\b(?:testpaths|norecursedirs|python_(?:files|classes|functions))=")
ANY_TOOL = ""
REPOSITORY = "/repository"
"""Stands for the root, so that runs in two worktrees or on two machines can ask for the same tests."""


class Scope(NamedTuple):
    """Two runs with one scope ask for the same tests."""

    kind: str
    tool: str
    targets: tuple[str, ...]
    filters: tuple[str, ...]


def is_broad(run: Verification) -> bool:
    """Tell whether the run took in a project's whole suite, as far as its words and its summary show."""
    folders = (_EVERY_TEST.sub("", f"/{path}")[1:] or "." for path in run.paths)
    return not (picks_tests(run) or run.spared_packages) and _TEST_FOLDERS.issuperset(folders)


def picks_tests(run: Verification) -> bool:
    """Settings and the environment can pick tests too. A suite that leaves out a few slow ones is still the suite."""
    summary = run.summary or TestSummary()
    left_out = _DESELECTED.search(summary.line)
    is_mostly_left_out = left_out and int(left_out[1]) >= summary.total
    lacks_files = summary.files_passed_over and not run.is_shallow
    return bool(run.filters or is_mostly_left_out or lacks_files or _OTHER_DISCOVERY.search(run.text))


@lru_cache(maxsize=4096)
def resolve(*parts: str | None) -> str:
    """Join paths as a shell would. One from the home folder or a drive starts afresh."""
    path = "."
    for part in filter(None, parts):
        part = part.replace("\\", "/")
        part = part[0].upper() + part[1:] if part[1:3] == ":/" else part
        if path[1:2] == ":" and (drive := _DRIVE_IN_BASH.match(part)):
            part = f"{drive[1].upper()}:/{part[drive.end() :]}"
        path = part if _is_absolute(part) else f"{path}/{part}"
    return posixpath.normpath(path)


@lru_cache(maxsize=4096)
def enclosing(target: str) -> tuple[str, ...]:
    """Give a test id or a path, and all that holds it."""
    holders = [target[: match.start()] or "/" for match in re.finditer(r"/|::|\[", target[:1000])]
    return (target, *holders) if _is_absolute(target) else (target, *holders, ".")


def _is_absolute(path: str) -> bool:
    return path[0] in "/~" or path[1:2] == ":"


def folder_of(run: Run) -> str:
    return resolve(run.command.cwd, run.verification.directory)


@view
def scopes(case: Case) -> dict[Run, Scope]:
    return {run: _scope(run) for run in verification_runs(case)}


def located(run: Run, path: str = "") -> str:
    """Give a path that a run was given as any checkout would have it."""
    folder = folder_of(run)
    if run.folder is None:  # The worktrees that an agent keeps inside a project hold the same tests.
        return _WORKTREE.sub("", resolve(folder, path))
    return resolve(REPOSITORY, run.folder, posixpath.relpath(f"/{resolve(folder, path)}", f"/{folder}"))


def _scope(run: Run) -> Scope:
    asked = run.verification
    targets = sorted(located(run, path) for path in asked.paths or ["*_test.go" if asked.spared_packages else ""])
    return Scope(asked.kind, asked.family, tuple(targets), tuple(sorted(asked.filters)))


def covers(wide: Scope, narrow: Scope) -> bool:
    return (
        wide.kind == narrow.kind
        and wide.tool in {narrow.tool, ANY_TOOL}
        and wide.filters in {narrow.filters, ()}
        and all(takes_in(wide.targets, target) for target in narrow.targets)
    )


def takes_in(targets: Collection[str], path: str) -> bool:
    """Tell whether one of a run's targets is the path, holds it, or is a glob that matches either."""
    holders = enclosing(path)
    return any(target in holders or ("*" in target and _matches(target, holders)) for target in targets)


def _matches(glob: str, paths: Iterable[str]) -> bool:
    """Only `**` crosses folders. Brackets are plain, as in a test's id."""
    pattern = glob.replace("[", "[[]").replace("**/", "*")
    return any(fnmatchcase(path, pattern) for path in paths if "**" in glob or path.count("/") == glob.count("/"))
