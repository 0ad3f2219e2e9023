"""Which files a test run speaks for: those of the packages that it tested, in the languages that it runs."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from reporter.checks.case import Case, view
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.scopes import REPOSITORY, enclosing, folder_of, located, resolve
from reporter.model.change import GIT
from reporter.model.packages import (
    RUNNER_LANGUAGES,
    WORKSPACE_MEMBER,
    Language,
    Package,
    holds,
    language_of,
    package_of,
)
from reporter.model.roles import is_source

_LINKED_IN = {"python": (".c", ".cpp", ".h", ".rs"), "go": (".c", ".h"), "rust": (".c", ".h")}
_CHECKED_LANGUAGES: dict[str, Language] = {
    **RUNNER_LANGUAGES,
    **dict.fromkeys(["mypy", "pyright", "ruff", "flake8"], "python"),
    **dict.fromkeys(["tsc", "eslint"], "javascript"),
}
_PICK_A_PACKAGE = {"javascript": "-w --workspace workspace --filter -F --scope -p --projects", "rust": "-p --package"}
_PICKS_BY_RELATION = re.compile(r"\.\.\.|^!|\[")
_ROOT = Package(ref=GIT, folder=".")


def would_run(run: Run, source_file: str) -> bool:
    """For a runner whose language is not known here, all code counts."""
    language = _CHECKED_LANGUAGES.get(run.verification.family.partition(" ")[0])
    is_linked_in = source_file.endswith((*_LINKED_IN.get(language or "", ()), ".sql"))
    return language in (None, language_of(source_file)) or is_linked_in


def reaches(case: Case, run: Run, path: str) -> bool:
    """Takes a path from the repository's root if the run has a snapshot, and otherwise the whole path."""
    if run.verification.kind != "test":
        return True
    if run.snapshot is None:
        return _reaches_by_custom(run, path)
    language, package = language_of(path), _package_of(case, path)
    has_a_suite = language in _languages_run(case) or (package.language == language and package.has_tests)
    if language and has_a_suite and not (would_run(run, path) or _may_start_any_runner(run)):
        return False
    is_shared = package.folder == "." and not is_source(path)
    return is_shared or not package.has_tests or _tests(case, run, package)


def depends_on(case: Case, run: Run, path: str) -> bool:
    """Whether a change to a file could alter what a run with a snapshot showed."""
    if reaches(case, run, path):
        return True
    folder = _package_of(case, path).folder
    return any(folder in package.uses and _tests(case, run, package) for package in case.records.packages)


@view
def _package_of(case: Case, path: str) -> Package:
    return package_of(path, case.records.packages, language_of(path)) or _ROOT


@view
def _languages_run(case: Case) -> set[Language | None]:
    return {RUNNER_LANGUAGES.get(run.verification.family) for run in verification_runs(case)}


def language_tested(run: Run) -> Language | None:
    """It is None where the run may have tested any."""
    return None if _may_start_any_runner(run) else RUNNER_LANGUAGES.get(run.verification.family)


def _may_start_any_runner(run: Run) -> bool:
    """What `make test` printed last says little of what else it ran."""
    return run.verification.task and not run.verification.tool.startswith(("npm", "pnpm", "yarn", "bun", "tox", "nox"))


def _tests(case: Case, run: Run, package: Package) -> bool:
    if picks := _picks(run):
        return _is_picked(package.folder, package.name, picks)
    language = RUNNER_LANGUAGES.get(run.verification.family)
    if language == "rust" and _is_picked(package.folder, package.name, _values(run, ["--exclude"])):
        return False
    manifests = map(posixpath.dirname, _values(run, ["--manifest-path"]))
    for asked in run.verification.paths or list(manifests) or [""]:
        target = located(run, asked).removeprefix(REPOSITORY).removeprefix("/").partition("::")[0] or "."
        # Jest and Vitest take any part of a path, and Go an import path.
        is_named = bool(asked) and (f"/{asked}/" in f"/{package.folder}/" or asked.endswith(f"/{package.folder}"))
        around = package_of(target, case.records.packages, language) or _ROOT
        if holds(target, package.folder) or around.folder == package.folder or is_named:
            return True
    return False


def _reaches_by_custom(run: Run, path: str) -> bool:
    """With no repository, only a folder such as `packages/cart` shows a package."""
    if not (member := WORKSPACE_MEMBER.match(path)):
        return True
    if picks := _picks(run):
        return _is_picked(member[0], member[0].rpartition("/")[2], picks)
    workspace = member[0].rpartition("/")[0]
    targets = (resolve(folder_of(run), asked) for asked in run.verification.paths or [""])
    return any(holds(member[0], target) or workspace not in enclosing(target)[1:] for target in targets)


def _picks(run: Run) -> list[str]:
    """List the packages of a workspace that its options pick."""
    language = RUNNER_LANGUAGES.get(run.verification.family, "javascript")
    is_workspace_tool = language == "rust" or run.verification.task
    return _values(run, _PICK_A_PACKAGE.get(language, "").split()) if is_workspace_tool else []


def _values(run: Run, options: Sequence[str]) -> list[str]:
    pairs: Iterable[tuple[str, str, str]] = (text.partition(" ") for text in run.verification.filters)
    return [value for option, _, value in pairs if option in options]


def _is_picked(folder: str, name: str | None, picks: Sequence[str]) -> bool:
    """Which packages depend on which is not worked out, so a pick such as `cart...` may take in any."""
    names = {name or "", (name or "").rpartition("/")[2]}
    patterns = [pattern.strip("{}/").removeprefix("./") for pick in picks for pattern in pick.split(",")]
    return any(
        _PICKS_BY_RELATION.search(pattern)
        or any(fnmatchcase(known, spelling) for known in names for spelling in (pattern, pattern.rpartition("/")[2]))
        or f"/{pattern.removesuffix('/*')}/" in f"/{folder}/"
        for pattern in patterns
    )
