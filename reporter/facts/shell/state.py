"""Keeps what a shell remembers from one command to the next, and the builtins that change it."""

import re
from dataclasses import dataclass, field, replace

from reporter.facts.shell.calls import Flow, ShellCall
from reporter.facts.shell.syntax import MAX_DEPTH, UnreadableError
from reporter.facts.shell.words import Argv, is_literal, join_path, names

_MOVES = names("cd pushd chdir")
_FROM_POWERSHELL = {"set-location": "cd", "push-location": "pushd", "pop-location": "popd"}
_SUCCEEDS = names("true : echo printf pwd sleep date set export unset popd disown") | _MOVES
_ACTIVATION = re.compile(r"activate|env|profile|rc$|nvm", re.IGNORECASE)
_LAST_STATUS = re.compile(r"\$\?|\$\{\?\}|\$LASTEXITCODE")
_FIRST_STATUS = re.compile(r"\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_PLAIN_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_MAX_DIRECTORY = 4096
_MAX_VALUE = 500


@dataclass(slots=True)
class Shell:
    test_commands: tuple[str, ...]
    depth: int = 0
    directory: str = ""
    previous: str = ""
    errexit: bool = False
    pipefail: bool = False
    last: list[ShellCall] = field(default_factory=list)
    """The runs whose exit code is in `$?`; `first` has those in `PIPESTATUS[0]`, and `saved` those in variables."""
    first: list[ShellCall] = field(default_factory=list)
    saved: dict[str, list[ShellCall]] = field(default_factory=dict)
    returned: list[ShellCall] = field(default_factory=list)
    """The runs whose exit code is handed to `exit`."""

    values: dict[str, str] = field(default_factory=dict)
    """The variables that the line itself has set."""

    def assign(self, assignment: str) -> None:
        name, _, value = assignment.partition("=")
        value = f"/tmp/{name}" if value.startswith("$(mktemp") else self.expand(value)
        if is_literal(value) and len(value) < _MAX_VALUE and not value.startswith("("):
            self.values[name] = value
        else:
            self.values.pop(name, None)

    def expand(self, word: str) -> str:
        if not (self.values and "$" in word) or len(word) > _MAX_VALUE:
            return word
        return _PLAIN_VARIABLE.sub(lambda found: self.values.get(found[1] or found[2], found[0]), word)

    def child(self) -> "Shell":
        if self.depth > MAX_DEPTH:
            raise UnreadableError
        return replace(self, depth=self.depth + 1, returned=[], values=dict(self.values))

    def behind(self, word: str) -> tuple[list[ShellCall], re.Match[str] | None]:
        """Find the runs whose exit code the word holds, and where it holds it."""
        if found := _LAST_STATUS.search(word):
            return self.last, found
        if found := _FIRST_STATUS.search(word):
            return self.first, found
        found = _VARIABLE.search(word)
        return (self.saved.get(found[1], []) if found else []), found


def run_builtin(argv: Argv, shell: Shell, flow: Flow) -> None:
    program = _FROM_POWERSHELL.get(argv[0].lower(), argv[0])
    if program in _SUCCEEDS or (program in {"source", "."} and _ACTIVATION.search(argv[-1])):
        flow.ends = "well"
    if program in _MOVES or program == "popd":
        _move((program, *argv[1:]), shell)
    elif program == "set":
        _set_options(argv, shell)
    elif program in {"echo", "printf"}:
        _note_printed_exit(argv, shell)
    elif program == "export":
        for assignment in argv[1:]:
            shell.assign(assignment)
    elif program == "false":
        flow.ends = "badly"
    elif program in {"exit", "return"}:
        code = argv[1] if argv[1:] else "$?"
        shell.returned += shell.behind(code)[0]
        flow.ends, flow.exits = "well" if code == "0" else "badly", code != "0"


def _move(argv: Argv, shell: Shell) -> None:
    target = argv[-1] if argv[1:] else "~"
    if target == "-" or argv[0] == "popd":
        directory = shell.previous
    else:
        target = f"/tmp/{target}" if target.startswith("$(mktemp") else target
        directory = "" if "--show-toplevel" in target else join_path(shell.directory, target)
    if len(directory) > _MAX_DIRECTORY:
        raise UnreadableError
    shell.previous, shell.directory = shell.directory, directory


def _set_options(argv: Argv, shell: Shell) -> None:
    turned_on = True
    for word in argv[1:]:
        short = word[:1] in {"-", "+"} and word[1:].isalpha()
        turned_on = word[0] == "-" if short else turned_on
        if word == "errexit" or (short and "e" in word):
            shell.errexit = turned_on
        elif word == "pipefail":
            shell.pipefail = turned_on


def _note_printed_exit(argv: Argv, shell: Shell) -> None:
    text = " ".join(word for word in argv[1:] if word not in {"-e", "-n"})
    runs, found = shell.behind(text)
    if found and len(runs) == 1 and argv[0] == "echo":
        before, after = text[: found.start()], text[found.end() :]
        runs[0].exit_label = (before.rpartition("\\n")[2].strip(), after.partition("\\n")[0].strip())
