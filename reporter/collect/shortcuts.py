"""Notes, on each step that changed a file after a failure, how it may have got round that failure."""

from collections import defaultdict
from collections.abc import Callable
from heapq import merge
from itertools import groupby

from reporter.collect.shell_rewrites import shell_rewrites
from reporter.facts.shell.line import ShellLine
from reporter.facts.shell.words import join_path
from reporter.facts.shortcuts import Comparison, Failure, values_in
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.model.roles import is_source, role, serves_the_tests
from reporter.model.session import Action, Command, Edit
from reporter.model.shortcut import Rewrite, Shortcut
from reporter.model.verification import Verification

_PUTS_BACK = {"git", "rm", "cp", "mv"}
_UNREAD = "\0"
"""Stands for the text of a write that its command line does not spell out."""


def keep_for_shortcuts(command: Command, line: ShellLine) -> None:
    """Call it before the command's text and output are cut."""
    command.rewrites = shell_rewrites(command.text, line)
    if any(_may_have_failed(command, run) for run in command.verifications):
        command.failure = f"{command.output}\n{command.stderr}"


def _may_have_failed(command: Command, run: Verification) -> bool:
    return bool(command.failed or run.complaint or (run.summary and run.summary.broken))


def note_shortcuts(
    records: Records, place: Callable[[str], str] | None = None, on_base: Callable[[str], str] = lambda _: ""
) -> None:
    """On a branch, `place` gives a file's name in the repository, and `on_base` what it held before the work."""
    if not any(command.failure for command in records.commands):
        return
    trail, commands = _Trail(on_base), {command.ref: command for command in records.commands}
    homes: dict[str | None, str] = {session.id: f"{join_path('', session.cwd or '')}/" for session in records.sessions}

    def named(step: Command | Edit, written: str) -> str:
        path = join_path(step.cwd or "", written)
        return place(path) if place else path.removeprefix(homes.get(step.session, ""))

    steps: list[Command | Edit] = [*records.edits, *records.commands]
    steps.sort(key=lambda step: (step.ref.source, step.step))
    for step in merge(*(list(own) for _, own in groupby(steps, lambda step: step.ref.source)), key=when):
        step.shortcuts = []
        for rewrite in () if step.rewound else step.rewrites:
            trail.follow(step, rewrite._replace(path=named(step, rewrite.path)))
        if isinstance(step, Command):
            trail.note_runs(step)
        elif not (step.rewrites or step.rewound or ((line := commands.get(step.ref)) and line.rewrites)):
            if not line or _PUTS_BACK.intersection(line.programs):
                trail.take_back(named(step, step.path), lambda _: True)
            if line and not {"git", "rm"}.intersection(line.programs):
                trail.follow(step, Rewrite(named(step, step.path), "", _UNREAD))


class _Trail:
    """What the sessions had written and seen fail, step by step."""

    def __init__(self, on_base: Callable[[str], str]) -> None:
        self._on_base = on_base
        self._failures: dict[str, Failure] = {}
        """The last failure of each checker, and under "" that of a test."""
        self._written, self._since_the_last_run = defaultdict[str, set[str]](set), list[tuple[str, set[str]]]()
        self._source_lines, self._source_values = list[str](), set[str]()
        self._standing = defaultdict[str, list[tuple[Action, Shortcut]]](list)

    def note_runs(self, command: Command) -> None:
        while command.verifications and self._since_the_last_run:
            path, lines = self._since_the_last_run.pop()
            self._written[path] |= lines
        for run in command.verifications:
            checker = "" if run.kind == "test" and not run.unloaded else run.tool
            if _may_have_failed(command, run):
                self._failures[checker] = Failure(command.ref, run.text, command.failure)
            elif run.summary and run.summary.passed and (last := self._failures.get("")) and last.run == run.text:
                del self._failures[""]

    def take_back(self, path: str, is_undone: Callable[[Shortcut], bool]) -> None:
        for step, shortcut in self._standing.pop(path, []):
            if is_undone(shortcut):
                step.shortcuts.remove(shortcut)
            else:
                self._standing[path].append((step, shortcut))

    def follow(self, step: Action, rewrite: Rewrite) -> None:
        path, written = rewrite.path, self._written[rewrite.path]

        def is_own(text: str) -> bool:
            if not (text or is_source(path)):  # A snapshot may be that of a test which the session wrote.
                return any(lines and role(name) == "test" for name, lines in self._written.items())
            may_be = _UNREAD in written or text in written or any(text in line for line in written)
            return may_be and not (text and text in self._on_base(path))

        def is_undone(shortcut: Shortcut) -> bool:
            is_back = bool(shortcut.removed) and all(
                any(line in new for new in change.added) for line in shortcut.removed
            )
            gone = (
                rewrite.is_whole or any(old in line or line in old for old in change.removed) for line in shortcut.added
            )
            return is_back or (any(gone) and not any(line in rewrite.new for line in shortcut.added))

        change, found = Comparison(rewrite, is_own), list[Shortcut]()
        self.take_back(path, is_undone)
        for checker, failure in self._failures.items():
            found += change.with_a_checker(failure) if checker else change.with_a_test(failure, self._is_meant)
        step.shortcuts += found
        self._standing[path] += [(step, shortcut) for shortcut in found]
        self._since_the_last_run.append((path, set(change.added).difference(*(shortcut.added for shortcut in found))))
        self._source_lines += () if found or serves_the_tests(path) or role(path) == "documentation" else change.added

    def _is_meant(self, value: str) -> bool:
        """A value that the session itself put into the source is a deliberate change. A short one may be chance."""
        while self._source_lines:
            self._source_values |= values_in(self._source_lines.pop())
        return len(value) > 2 and value in self._source_values
