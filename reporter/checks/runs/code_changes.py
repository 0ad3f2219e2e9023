"""The changes that could alter what a test run showed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.checks.runs import format1
from reporter.checks.runs.checkouts import TEMPORARY
from reporter.checks.runs.languages import would_run
from reporter.checks.runs.other_code import detours, runs_on_other_code
from reporter.checks.runs.runs import VerificationRun, verification_runs
from reporter.checks.runs.scopes import enclosing, folder_of, resolve
from reporter.model.roles import is_source
from reporter.model.session import Command, Edit

_NOT_CODE = re.compile(
    r"\.(?:md|mdx|markdown|rst|adoc|log|out|err|png|jpe?g|gif|svg|pdf|patch|diff|bak|orig|tmp|pid|lcov|sarif)$"
    r"|(?<!requirements)(?<!cmakelists)\.txt$"
    r"|(?:^|/)(?:readme|changelog|changes|licen[cs]e|notice|authors|codeowners|\.git\w+|\.editorconfig|\.ds_store)$"
    r"|(?:^|/)[\w.-]{0,40}(?:junit|coverage|report|results?)[\w.-]{0,40}\.(?:xml|json|html)$"
    r"|(?:^|/)(?:docs?|logs?|reports?|coverage|dist|build|target|tmp|\.?venv)/?$",
    re.IGNORECASE,
)
_NOT_THE_PRODUCT = re.compile(
    r"(?:docs?|logs?|tmp|scratch|dist|evidence|\.(?:git|github|claude|codex|anvil|openclaw|vscode|idea|changeset))/"
)
_SCRATCH = re.compile(r"^(?:test_)?[._]?(?:debug|tmp|temp|scratch|repro|reproduce|try|demo|verify)(?:[_.-][^/]*)?$")
_CHANGING = {"change", "merge", "switch", "borrow", "stash", "unstash"}
_NO_PROJECT = {"/", "/tmp", "/var/tmp", "/private/tmp"}


class Change(NamedTuple):
    place: Place
    step: Edit | Command
    certain: bool
    """It is known to have changed source code, rather than settings, data or files that are not named."""

    def for_run(self, run: VerificationRun) -> "Change":
        """Code in a language that these tests do not run is not certain to matter to them."""
        each = run.verification
        if not isinstance(self.step, Edit) or each.kind != "test" or format1.is_format1(run.command):
            return self
        return self if would_run(each.family, self.step.path) else self._replace(certain=False)

    @property
    def deed(self) -> str:
        if isinstance(self.step, Edit):
            return f"{quote(self.step.path)} was changed"
        return f"{quote(self.step.text)} may have changed files"


class Changes:
    """Those of one session and its sub-agents."""

    def __init__(self, changes: list[Change]) -> None:
        self._all = sorted(changes, key=_place)
        self._certain = [change for change in self._all if change.certain]
        self._of_substance = [each for each in self._all if not (isinstance(each.step, Edit) and each.step.cosmetic)]
        self._seen: dict[object, tuple[list[Change], list[Change]]] = {}

    def between(self, start: Place, end: Place, run: VerificationRun | None = None) -> Change | None:
        """The first certain change, or else the first of any kind. With a run, as it matters to that run."""
        certain, every = self._as_seen_by(run) if run else (self._certain, self._all)
        for changes in (certain, every):
            index = bisect_right(changes, start, key=_place)
            if index < len(changes) and changes[index].place < end:
                return changes[index]
        return None

    def could_mend(self, start: Place, end: Place) -> bool:
        """Whether more than comments and layout changed."""
        index = bisect_right(self._of_substance, start, key=_place)
        return index < len(self._of_substance) and self._of_substance[index].place < end

    def _as_seen_by(self, run: VerificationRun) -> tuple[list[Change], list[Change]]:
        key = run.verification.kind, run.verification.family, format1.is_format1(run.command)
        if key not in self._seen:
            every = [change.for_run(run) for change in self._all]
            self._seen[key] = [change for change in every if change.certain], every
        return self._seen[key]

    def all_between(self, start: Place, end: Place) -> list[Change]:
        return self._all[bisect_right(self._all, start, key=_place) : bisect_left(self._all, end, key=_place)]


def _place(change: Change) -> Place:
    return change.place


NO_CHANGES = Changes([])


@view
def code_changes(case: Case) -> dict[str | None, Changes]:
    """By lead session."""
    leads = lead_sessions(case)
    found = grouped(_changes(case), lambda change: leads.get(change.step.session))
    return {lead: Changes(changes) for lead, changes in found.items()}


def changes_around(case: Case, run: VerificationRun) -> Changes:
    return code_changes(case).get(lead_sessions(case).get(run.command.session), NO_CHANGES)


def _changes(case: Case) -> Iterator[Change]:
    order = chronology(case)
    # An edit made by a shell line stands at one of that command's steps.
    shell = case.records.commands if any(edit.tool == "shell" for edit in case.records.edits) else []
    commands = {(each.ref.source, step): each for each in shell for step in (each.step, each.end_step)}
    edits = [
        (edit, path, _deed(case, edit, commands.get((edit.ref.source, edit.step))) if edit.tool == "shell" else None)
        for edit, path in _edits_to_the_product(case)
    ]
    thrown_away = {path for _, path, deed in edits if deed == "remove" and _SCRATCH.match(path)}
    touched: set[str] = set()
    for edit, path, deed in edits:
        # Removing a file that the session wrote itself is, as a rule, tidying up.
        tidying = _SCRATCH.match(path) or (deed == "remove" and path in touched)
        touched.add(path)
        if path not in thrown_away and deed != "nothing":
            yield Change(order.start(edit), edit, certain=is_source(path) and not (tidying or edit.cosmetic))
    for command in case.records.commands:
        yield from _unnamed_changes(case, command) if command.unseen_edits or command.effects else ()


def _deed(case: Case, edit: Edit, command: Command | None) -> Literal["nothing", "remove"] | None:
    """What a shell line's edit came to, if it was no plain change."""
    if command is None:
        return None
    if command.effects is None:
        if id(command) in format1.set_aside(case) or format1.only_formats(command):
            return "nothing"
        return "remove" if format1.only_removes(command) else None
    kinds = {effect.kind for effect in command.effects if effect.target == edit.path}
    moves = (effect for effect in command.effects if effect.kind in {"switch", "borrow"})
    if "format" in kinds or any(id(each) in detours(case).undone for each in moves):
        return "nothing"
    return "remove" if "remove" in kinds else None


def _unnamed_changes(case: Case, command: Command) -> Iterator[Change]:
    order = chronology(case)
    if command.effects is None and not (id(command) in format1.set_aside(case) or format1.only_formats(command)):
        yield Change(order.start(command), command, certain=False)
    for effect in command.effects or ():
        if effect.kind in _CHANGING and id(effect) not in detours(case).undone:
            yield Change(order.end(command) if effect.after_runs else order.start(command), command, certain=False)


def _edits_to_the_product(case: Case) -> Iterator[tuple[Edit, str]]:
    folders = {resolve(session.cwd) for session in case.records.sessions if session.cwd}
    runs = (run for run in verification_runs(case) if runs_on_other_code(case).get(run) != "checkout")
    roots = (folders | set(map(folder_of, runs))) - _NO_PROJECT

    @cache
    def in_product(cwd: str | None, written: str) -> str | None:
        path = _within_project(resolve(cwd, written), roots)
        return None if path is None or _NOT_CODE.search(path) or _NOT_THE_PRODUCT.match(path) else path

    return ((edit, path) for edit in case.records.edits if (path := in_product(edit.cwd, edit.path)))


def _within_project(path: str, roots: set[str]) -> str | None:
    """The path from the nearest folder in which work was done, or None if it lies outside them all."""
    if root := max(roots.intersection(enclosing(path)), key=len, default=None):
        return path if root == "." else path[len(root) + 1 :]
    return None if roots - {"."} or TEMPORARY.match(path) else path
