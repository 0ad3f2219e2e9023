"""Notes, on each step that changed a file after a failure, how it may have got round that failure."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from heapq import merge
from itertools import groupby

from reporter.collect.shell_rewrites import shell_rewrites
from reporter.facts.shell.line import ShellLine
from reporter.facts.shell.words import join_path
from reporter.facts.shortcuts.compared import Difference, Failure, words_in
from reporter.facts.shortcuts.evasions import detections, ignores, stubs
from reporter.facts.shortcuts.expected import new_expectation, values_in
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
                trail.take_back(named(step, step.path))
            if line and not {"git", "rm"}.intersection(line.programs):
                trail.follow(step, Rewrite(named(step, step.path), "", _UNREAD))


class _Trail:
    """What the sessions had written and seen fail, step by step."""

    def __init__(self, on_base: Callable[[str], str]) -> None:
        self._on_base = on_base
        self._failures: dict[str, tuple[str, Callable[[], Failure]]] = {}
        """The last failed run of each checker, and under "" that of a test. Its output is read if an edit follows."""
        self._written, self._since_the_last_run = defaultdict[str, str](str), list[tuple[str, set[str]]]()
        self._has_written_tests = False
        self._to_the_source, self._put_in, self._taken_out = list[Difference](), set[str](), set[str]()
        self._standing = defaultdict[tuple[str, str], list[tuple[Action, Shortcut]]](list)
        """Each shortcut is under its path with "", and with each word that it changed."""

    def note_runs(self, command: Command) -> None:
        while command.verifications and self._since_the_last_run:
            path, lines = self._since_the_last_run.pop()
            self._written[path] += "".join(f"{line}\n" for line in lines)
            self._has_written_tests |= bool(lines) and role(path) == "test"
        for run in command.verifications:
            checker = "" if run.kind == "test" and not run.unloaded else run.tool
            if _may_have_failed(command, run):
                self._failures[checker] = run.text, cache(partial(Failure, command.ref, command.failure))
            elif run.summary and run.summary.passed and "" in self._failures and self._failures[""][0] == run.text:
                del self._failures[""]

    def take_back(self, path: str, change: Difference | None = None) -> None:
        """Without a change, the file was put back. A change can only undo a shortcut whose words it reverses."""
        for word in _changed_words(change.added, change.removed) if change and not change.rewrite.is_whole else [""]:
            for step, shortcut in self._standing.pop((path, word), []):
                if change and not _undoes(change, shortcut):
                    self._standing[path, word].append((step, shortcut))
                else:
                    step.shortcuts = [other for other in step.shortcuts if other is not shortcut]

    def follow(self, step: Action, rewrite: Rewrite) -> None:
        path, change, found = rewrite.path, Difference(rewrite, partial(self._is_own, rewrite.path)), list[Shortcut]()
        self.take_back(path, change)
        for checker, (_, read) in self._failures.items():
            if checker:
                found += ignores(change, read())
            else:
                found += (*new_expectation(change, read(), self._is_meant), *stubs(change, read()))
                found += detections(change, read())
        step.shortcuts += found
        for shortcut in found:
            for word in {"", *_changed_words(shortcut.removed, shortcut.added)}:
                self._standing[path, word].append((step, shortcut))
        self._since_the_last_run.append((path, set(change.added).difference(*(shortcut.added for shortcut in found))))
        self._to_the_source += [] if found or serves_the_tests(path) or role(path) == "documentation" else [change]

    def _is_own(self, path: str, text: str) -> bool:
        written = self._written[path]
        if not text:  # A snapshot may be that of a test which the session wrote.
            return bool(written) if is_source(path) else self._has_written_tests
        return (_UNREAD in written or text in written) and text not in self._on_base(path)

    def _is_meant(self, old: str, new: str) -> bool:
        """A test may follow the source to a new value. A short one may be chance, unless the old one left there too."""
        while self._to_the_source:
            change = self._to_the_source.pop()
            before, after = _in_values(change.removed), _in_values(change.added)
            self._taken_out |= before - after
            self._put_in |= after - before
        lost, gained = _in_values([old]) - _in_values([new]), _in_values([new]) - _in_values([old])
        is_mirrored = bool(lost) and lost <= self._taken_out
        return gained <= self._put_in and (is_mirrored or any(len(word) > 2 for word in gained))


def _in_values(lines: list[str]) -> set[str]:
    return {word for line in lines for value in values_in(line) for word in words_in(value)}


def _changed_words(before: list[str], after: list[str]) -> set[str]:
    old, new = words_in(" ".join(before)), words_in(" ".join(after))
    return {f"-{word}" if word in old else f"+{word}" for word in old ^ new} or {"="}


def _undoes(change: Difference, shortcut: Shortcut) -> bool:
    """Either may hold only part of a line."""
    if shortcut.removed and all(any(line in new for new in change.added) for line in shortcut.removed):
        return True
    is_touched = any(old in line or line in old for old in change.removed for line in shortcut.added)
    is_kept = any(line in change.rewrite.new for line in shortcut.added)
    return bool(shortcut.added) and (change.rewrite.is_whole or is_touched) and not is_kept
