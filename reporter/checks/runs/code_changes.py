"""What the sessions changed, in order. With no repository at hand, this stands in for the content of files."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Literal, NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME, Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.checks.runs.checkouts import TEMPORARY
from reporter.checks.runs.other_code import detours, runs_on_other_code
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.scopes import enclosing, folder_of, resolve
from reporter.model.code import DriftKind
from reporter.model.roles import is_source, needs_testing
from reporter.model.session import Command, Edit, Statement
from reporter.model.snapshot import UNNAMED

_SELDOM_COMMITTED = re.compile(
    r"""\.(?:out|err|png|jpe?g|gif|svg|pdf|patch|diff|exe|msi)$ | (?<!requirements)(?<!cmakelists)\.txt$
      | (?:^|/)(?:\.git\w+|[\w.-]{0,40}(?:junit|coverage|report|results?)[\w.-]{0,40}\.(?:xml|json|html))$
      | (?:^|/)(?:docs?|logs?|reports?|coverage|dist|build|target|tmp|\.?venv)/?$ | ^(?:docs?|logs?|evidence)/""",
    re.IGNORECASE | re.VERBOSE,
)
"""Git would tell whether such a file is part of the project. None of it is source code."""
NOT_THE_PROJECT = re.compile(r"(?:tmp|scratch|dist|\.(?:git|github|claude|codex|anvil|openclaw|vscode|idea))/")
_SCRATCH = re.compile(r"^(?:test_)?[._]?(?:debug|tmp|temp|scratch|repro|reproduce|try|demo|verify)(?:[_.-][^/]*)?$")
_CHANGING = {"change", "merge", "switch", "borrow", "stash", "unstash"}
_BY_PLACE = attrgetter("place")
_NO_PROJECT = {"/", "/tmp", "/var/tmp", "/private/tmp"}


class Change(NamedTuple):
    """One way in which code is no longer as it was."""

    kind: DriftKind
    path: str = UNNAMED
    step: Edit | Command | Statement | None = None
    """The step of a session that made it, or the closing message by which it had been made."""
    place: Place = END_OF_TIME
    digest: str | None = None

    @property
    def clause(self) -> str:
        """Say what happened, to follow "and then" or to come before "after the last run"."""
        if not self.path and isinstance(self.step, Command):
            return f"{quote(self.step.text)} may have changed files"
        return changed(self.kind, quote(self.path) if self.path else "other code")


def changed(kind: DriftKind, files: str) -> str:
    if kind == "base":
        return f"a merge or a rebase changed {files}"
    return f"{files} {'may have changed' if kind == 'unsure' else 'changed'}"


class Changes:
    """Some changes, in the order in which they were made."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._all = sorted(changes, key=_BY_PLACE)
        self._of_substance = [change for change in self._all if change.kind != "layout"]

    def __iter__(self) -> Iterator[Change]:
        return iter(self._all)

    def between(self, start: Place, end: Place) -> Iterator[Change]:
        return _between(self._all, start, end)

    def first(self, start: Place, end: Place) -> Change | None:
        """Give the first that changed more than comments and layout."""
        return next(_between(self._of_substance, start, end), None)


def _between(changes: list[Change], start: Place, end: Place) -> Iterator[Change]:
    for index in range(bisect_right(changes, start, key=_BY_PLACE), len(changes)):
        if changes[index].place >= end:
            break
        yield changes[index]


NO_CHANGES = Changes([])


@view
def all_changes(case: Case) -> Changes:
    return Changes(_changes(case))


@view
def code_changes(case: Case) -> dict[str | None, Changes]:
    """Give those of each lead session and its sub-agents."""
    leads = lead_sessions(case)
    found = grouped(all_changes(case), lambda change: leads.get(change.step.session if change.step else None))
    return {lead: Changes(changes) for lead, changes in found.items()}


def changes_around(case: Case, run: Run) -> Changes:
    return code_changes(case).get(lead_sessions(case).get(run.command.session), NO_CHANGES)


def _changes(case: Case) -> Iterator[Change]:
    order = chronology(case)
    # An edit made by a shell line stands at one of that command's steps.
    shell = case.records.commands if any(edit.tool == "shell" for edit in case.records.edits) else []
    commands = {(command.ref.source, step): command for command in shell for step in (command.step, command.end_step)}
    edits = [
        (edit, path, _result(case, edit, commands.get((edit.ref.source, edit.step))) if edit.tool == "shell" else None)
        for edit, path in _edits_to_the_project(case)
    ]
    thrown_away = {path for _, path, result in edits if result == "remove" and _SCRATCH.match(path)}
    touched: set[str] = set()
    for edit, path, result in edits:
        # Removing a file that the session wrote itself is, as a rule, tidying up.
        tidying = _SCRATCH.match(path) or (result == "remove" and path in touched)
        touched.add(path)
        if path not in thrown_away and result != "nothing":
            is_code = is_source(path) and not (tidying or edit.cosmetic)
            kind: DriftKind = "code" if is_code else "layout" if edit.cosmetic and not edit.pragma else "possible"
            yield Change(kind, edit.path, edit, order.start(edit), edit.path_digest)
    for edit in case.records.edits:
        if edit.amounts_to and edit.amounts_to != "nothing":
            yield Change(edit.amounts_to, edit.path, edit, order.start(edit), edit.path_digest)
    for command in case.records.commands:
        for effect in command.effects:
            if effect.kind in _CHANGING and id(effect) not in detours(case).undone:
                place = order.end(command) if effect.after_runs else order.start(command)
                yield Change("possible", UNNAMED, command, place)


def _result(case: Case, edit: Edit, command: Command | None) -> Literal["nothing", "remove"] | None:
    """Tell what a shell line's edit came to, if it was no plain change."""
    effects = command.effects if command else []
    kinds = {effect.kind for effect in effects if effect.target == edit.path}
    moves = (effect for effect in effects if effect.kind in {"switch", "borrow"})
    if "format" in kinds or any(id(move) in detours(case).undone for move in moves):
        return "nothing"
    return "remove" if "remove" in kinds else None


def _edits_to_the_project(case: Case) -> Iterator[tuple[Edit, str]]:
    folders = {resolve(session.cwd) for session in case.records.sessions if session.cwd}
    runs = (run for run in verification_runs(case) if runs_on_other_code(case).get(run) not in ("checkout", "project"))
    roots = (folders | set(map(folder_of, runs))) - _NO_PROJECT

    @cache
    def in_project(cwd: str | None, written: str) -> str | None:
        path = _within_project(resolve(cwd, written), roots)
        if path is None or not needs_testing(path) or NOT_THE_PROJECT.match(path):
            return None
        return None if _is_output(path) else path

    named = (edit for edit in case.records.edits if not edit.amounts_to)
    return ((edit, path) for edit in named if (path := in_project(edit.cwd, edit.path)))


def looks_like_litter(path: str) -> bool:
    """Tell whether a file that git does not track is, by its name, a tool's output or a scratch script."""
    return _is_output(path) or bool(_SCRATCH.match(path))


def _is_output(path: str) -> bool:
    return not is_source(path) and bool(_SELDOM_COMMITTED.search(path))


def _within_project(path: str, roots: set[str]) -> str | None:
    """Give the path from the nearest folder in which work was done, or None if it lies outside them all."""
    if root := max(roots.intersection(enclosing(path)), key=len, default=None):
        return path if root == "." else path[len(root) + 1 :]
    return None if roots - {"."} or TEMPORARY.match(path) else path
