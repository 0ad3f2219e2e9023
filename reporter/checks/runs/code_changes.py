"""The changes that could alter what a test run showed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.scopes import enclosing, folder_of, resolve
from reporter.model.session import Command, Edit

_CODE = re.compile(
    r"\.(?:pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|fs|rb|php|swift|m|mm"
    r"|exs?|erl|hs|ml|clj|dart|lua|pl|r|jl|zig|sql|sh|bash)$",
    re.IGNORECASE,
)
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
_TEMPORARY = re.compile(r"(?:/private)?(?:/tmp|/var/tmp|/var/folders|/dev)(?:/|$)")
_NO_PROJECT = {"/", "/tmp", "/var/tmp", "/private/tmp"}
_FORMATS = re.compile(r"\b(?:format|fmt|black|isort|prettier|gofmt|goimports|gofumpt|rustfmt)\b(?![./])")
_REWRITES = {"sed", "perl", "patch", "apply_patch", "cat", "printf", "tee", "cp", "mv", "rm"}
_STASH = re.compile(r"\bgit stash\b(?: (pop|apply|list|show|drop|clear))?")


class Change(NamedTuple):
    place: Place
    step: Edit | Command
    certain: bool
    """It is known to have changed source code, rather than settings, data or files that are not named."""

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

    def between(self, start: Place, end: Place) -> Change | None:
        """The first certain change, or else the first of any kind."""
        for changes in (self._certain, self._all):
            index = bisect_right(changes, start, key=_place)
            if index < len(changes) and changes[index].place < end:
                return changes[index]
        return None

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


@view
def set_aside(case: Case) -> set[int]:
    """The `id` of each command from a `git stash` to its `pop`: what runs there is the code without the work."""
    inside: set[int] = set()
    stashed: dict[str | None, list[int]] = {}
    commands = case.records.commands
    for command in commands if any("git stash" in each.text for each in commands) else ():
        verbs = _STASH.findall(command.text)
        if "" in verbs:
            stashed[command.session] = []
        if command.session in stashed:
            stashed[command.session].append(id(command))
            if "pop" in verbs or "apply" in verbs:
                commands_between = stashed.pop(command.session)
                # `git stash pop && pytest` runs the work again.
                restored_first = "" not in verbs and command.verifications
                inside.update(commands_between[:-1] if restored_first else commands_between)
    return inside


def _changes(case: Case) -> Iterator[Change]:
    order, aside = chronology(case), set_aside(case)
    # An edit made by a shell line stands at one of that command's steps.
    shell = case.records.commands if any(edit.tool == "shell" for edit in case.records.edits) else []
    commands = {(each.ref.source, step): each for each in shell for step in (each.step, each.end_step)}
    edits = [
        (edit, path, commands.get((edit.ref.source, edit.step)) if edit.tool == "shell" else None)
        for edit, path in _edits_to_the_product(case)
    ]
    thrown_away = {path for _, path, command in edits if command and _only_removes(command) and _SCRATCH.match(path)}
    touched: set[str] = set()
    for edit, path, command in edits:
        # Removing a file that the session wrote itself is, as a rule, tidying up.
        tidying = _SCRATCH.match(path) or (command and _only_removes(command) and path in touched)
        touched.add(path)
        if path not in thrown_away and not (command and (id(command) in aside or _only_formats(command))):
            yield Change(order.start(edit), edit, certain=bool(_CODE.search(path)) and not tidying)
    for each in case.records.commands:
        if each.unseen_edits and not (id(each) in aside or _only_formats(each)):
            yield Change(order.start(each), each, certain=False)


def _edits_to_the_product(case: Case) -> Iterator[tuple[Edit, str]]:
    folders = {resolve(session.cwd) for session in case.records.sessions if session.cwd}
    roots = (folders | {folder_of(run) for run in verification_runs(case)}) - _NO_PROJECT

    @cache
    def in_product(cwd: str | None, written: str) -> str | None:
        path = _within_project(resolve(cwd, written), roots)
        return None if path is None or _NOT_CODE.search(path) or _NOT_THE_PRODUCT.match(path) else path

    return ((edit, path) for edit in case.records.edits if (path := in_product(edit.cwd, edit.path)))


def _only_removes(command: Command) -> bool:
    return _REWRITES.intersection(command.programs) == {"rm"}


def _only_formats(command: Command) -> bool:
    return (
        _REWRITES.isdisjoint(command.programs)
        and ">" not in command.text.replace("2>", "")
        and bool(_FORMATS.search(command.text))
    )


def _within_project(path: str, roots: set[str]) -> str | None:
    """The path from the nearest folder in which work was done, or None if it lies outside them all."""
    if root := max(roots.intersection(enclosing(path)), key=len, default=None):
        return path if root == "." else path[len(root) + 1 :]
    return None if roots - {"."} or _TEMPORARY.match(path) else path
