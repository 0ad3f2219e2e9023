"""Reads what a command line does, from its text alone. Nothing is ever run."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.edits import changed_paths, writes_files
from reporter.facts.shell.environment import dumps_environment, may_dump_environment
from reporter.facts.shell.flow import follow
from reporter.facts.shell.programs import only_looks
from reporter.facts.shell.syntax import UnreadableError
from reporter.facts.shell.words import Argv, is_literal, names

_ASKS_ANY_TOOL = names("--version -version -V")
_ASKS_SOME_TOOLS = {
    "-v": names("node npm pnpm yarn bun ruby php perl mvn gradle tsc claude openclaw"),
    "version": names("go git docker podman helm kubectl terraform openssl anvil"),
}
_LONGEST_CACHED = 4096
_HERE_STRING = re.compile(r"""@(['"])\n(?>(?:[^'"@]++|['"](?!@)|@(?!['"]\n))*)\1@""")
"""PowerShell's, whose lines bash would take for commands."""
_CONTINUED = re.compile(r"(?m)^([^`\n]*[^`\s] )`\n")
"""PowerShell carries a line on with a backtick."""


@dataclass(frozen=True)
class ShellEdit:
    path: str
    """As it was written, joined to any `cd` on the line."""
    after_verification: bool
    """It comes after the line's last verification. False on a line that has none."""


@dataclass(frozen=True)
class ShellLine:
    commands: tuple[Argv, ...] = ()
    """The argv of each simple command, its wrappers peeled and `argv[0]` a bare program name."""
    edits: tuple[ShellEdit, ...] = ()
    """Files that the line certainly changes."""
    unseen_edits: bool = False
    """It may change files that it does not name."""
    cannot_fail: bool = False
    """Its exit code is 0 whatever its work comes to."""
    dumps_environment: bool = False
    version_of: str | None = None
    """The line only asks this tool for its version."""
    calls: tuple[ShellCall, ...] = field(default=(), compare=False, repr=False)
    """For the readings that also need the output."""

    @property
    def runs(self) -> list[ShellCall]:
        """List the calls that are known by their names to be checks, or that may be."""
        return [call for call in self.calls if call.run]

    @cached_property
    def only_looks(self) -> bool:
        """All that it does is to list, show or search files."""
        does_more = self.edits or self.unseen_edits or self.dumps_environment or self.runs
        return bool(self.commands) and not does_more and all(map(only_looks, self.commands))


def analyse(line: str, test_commands: tuple[str, ...] = ()) -> ShellLine:
    """Read any text as a command line. `test_commands` are globs for a project's own test commands."""
    return (_cached if len(line) <= _LONGEST_CACHED else _analyse)(line, test_commands)


def _analyse(line: str, test_commands: tuple[str, ...]) -> ShellLine:
    script = line.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n").removeprefix("\ufeff")
    try:
        flow = follow(_CONTINUED.sub(r"\1", _HERE_STRING.sub("''", script)), test_commands)
    except UnreadableError:
        return ShellLine(unseen_edits=True, dumps_environment=may_dump_environment(script))
    commands = [call for call in flow.calls if call.argv]
    edits, unseen = _edits(flow.calls)
    return ShellLine(
        commands=tuple(call.argv for call in commands),
        edits=edits,
        unseen_edits=unseen or runs_own_script(commands, edits),
        cannot_fail=flow.ends == "well" and any(call.argv[0] != "cd" for call in commands),
        dumps_environment=any(dumps_environment((*call.argv, *call.reads), call.stdin) for call in commands),
        version_of=_version_of([call.argv for call in commands]),
        calls=tuple(flow.calls),
    )


_cached = lru_cache(maxsize=4096)(_analyse)


def _edits(calls: list[ShellCall]) -> tuple[tuple[ShellEdit, ...], bool]:
    runs = [(not call.run.tentative, index) for index, call in enumerate(calls) if call.run and not call.run.idle]
    last_run = max(runs)[1] if runs else len(calls)
    edits: dict[ShellEdit, None] = {}
    unseen = False
    for index, call in enumerate(calls):
        for path in changed_paths(call):
            if call.certain and is_literal(path):
                edits[ShellEdit(path, index > last_run)] = None
            else:
                unseen = True
    return tuple(edits), unseen


def runs_own_script(commands: list[ShellCall], edits: tuple[ShellEdit, ...]) -> bool:
    """Say whether the line writes a program that changes files, and starts it."""
    if not edits or not any(writes_files(call.stdin) for call in commands):
        return False
    written = {edit.path for edit in edits}
    return any(call.argv[0] in {"python", "node", "ruby"} and written.intersection(call.argv) for call in commands)


def _version_of(commands: list[Argv]) -> str | None:
    asked = [argv for argv in commands if argv[0] not in {"cd", "true", "head"}]
    if len(asked) != 1:
        return None
    program, words = asked[0][0].lower(), asked[0][1:]
    asks = len(words) == 1 and (words[0] in _ASKS_ANY_TOOL or program in _ASKS_SOME_TOOLS.get(words[0], ()))
    return program if asks else None
