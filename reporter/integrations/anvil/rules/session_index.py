"""Finds the sessions' commands and edits that bear on a submission, without a pass over all of them for each."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from reporter.checks.case import Case, view
from reporter.checks.grouping import grouped
from reporter.model.order import not_after, when
from reporter.model.session import Command, Edit

_WORD = re.compile(r"""[^\s"';|&()]+""")
_SUBMIT_ARGUMENTS = re.compile(r"""\banvil\s+submit\b(?:"[^"]*"|'[^']*'|\\\n|[^;&|\n])*""")
# Words that two spellings of one command may differ in.
_INCIDENTAL = {"python", "python3", "-m", "uv", "poetry", "run", "npx", "exec", "-q", "-v", "-vv", "--quiet", "2>", "1"}


class Commands:
    def __init__(self, commands: list[Command]) -> None:
        self._by_text = grouped(commands, lambda command: command.text)
        self._by_word: dict[str, list[tuple[Command, set[str]]]] = defaultdict(list)
        for command in (command for command in commands if command.state != "refused"):
            words = set(_WORD.findall(_SUBMIT_ARGUMENTS.sub("", command.text)))
            for word in words:
                self._by_word[word].append((command, words))

    def ran(self, text: str, before: Command) -> bool:
        """Whether an earlier command has this text, or all of its words that matter."""
        wanted = set(_WORD.findall(text)) - _INCIDENTAL
        if not wanted or any(not_after(command, before) for command in self._by_text[text]):
            return True
        fewest = min((self._by_word[word] for word in wanted), key=len)
        return any(wanted <= words and not_after(command, before) for command, words in fewest)


class Edits:
    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        self._by_time = sorted((when(edit), number) for number, edit in enumerate(edits))
        self._by_step = sorted((edit.ref.source, edit.step, number) for number, edit in enumerate(edits))
        self._by_name = grouped(edits, lambda edit: _name(edit.path))

    def before(self, last: Command, likely: str) -> Iterable[Edit]:
        """The edits up to a command. Those of a file with the `likely` one's name come first."""
        return (edit for part in (self._by_name[_name(likely)], self._edits) for edit in part if not_after(edit, last))

    def between(self, first: Command, last: Command) -> list[Edit]:
        numbers = self._in_time(when(first), when(last))
        if first.ref.source == last.ref.source:
            numbers += self._in_steps(first.ref.source, first.step, last.step)
        else:
            numbers += self._in_steps(first.ref.source, first.step, float("inf"))
            numbers += self._in_steps(last.ref.source, 0, last.step)
        near = (self._edits[number] for number in sorted(set(numbers)))
        return [edit for edit in near if not_after(first, edit) and not_after(edit, last)]

    def _in_time(self, start: float, end: float) -> list[int]:
        found = self._by_time
        return [number for _, number in found[bisect_left(found, (start,)) : bisect_right(found, (end, len(found)))]]

    def _in_steps(self, source: str, start: float, end: float) -> list[int]:
        first, last = bisect_left(self._by_step, (source, start)), bisect_left(self._by_step, (source, end + 1))
        return [number for _, _, number in self._by_step[first:last]]


@view
def commands_of(case: Case) -> Commands:
    return Commands(case.records.commands)


@view
def edits_of(case: Case) -> Edits:
    return Edits(case.records.edits)


def _name(path: str) -> str:
    return posixpath.basename(path.replace("\\", "/"))
