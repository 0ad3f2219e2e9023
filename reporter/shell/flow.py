"""Follows a script as bash would run it: where each command runs, and whether its failure reaches the exit code."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from reporter.shell.invocation import Invocation
from reporter.shell.recognise import recognise, recognise_declared
from reporter.shell.syntax import MAX_DEPTH, Chain, Command, Pipeline, Script, UnreadableError, parse
from reporter.shell.words import Argv, join_path, names, program_name
from reporter.shell.wrappers import peel

_MOVES = names("cd pushd chdir Set-Location")
_SUCCEEDS = names("true : echo printf pwd sleep date set export unset popd wait disown") | _MOVES
_PASSES_THROUGH = names("tail head tee cat sort uniq wc cut tr sed awk less more Select-Object Out-String")
_ACTIVATION = re.compile(r"activate|env|profile|rc$|nvm", re.IGNORECASE)
_LAST_STATUS = re.compile(r"\$\?|\$\{\?\}|\$LASTEXITCODE")
_FIRST_STATUS = re.compile(r"\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_MAX_DIRECTORY = 4096


@dataclass(slots=True, eq=False)
class Call:
    """A simple command, its wrappers peeled. Redirects into files make one of their own, with no `argv`."""

    argv: Argv
    text: str = ""
    directory: str = ""
    stdin: str = ""
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    """Where its output is redirected, joined to the shell's folder."""
    run: Invocation | None = None
    status: Literal["own", "shared", "hidden"] = "own"
    certain: bool = True
    """It runs on this file system, and in no branch."""
    repeated: bool = False
    logs_run: bool = False
    """What it prints is the output of a run."""
    requires: "Call | None" = None
    """The run that has to succeed for the line to get here."""
    exit_label: tuple[str, str] | None = None
    """What the line prints before and after this command's exit code."""


@dataclass(slots=True)
class Flow:
    """The calls of a part of a script, each with its status as to that part's exit code."""

    calls: list[Call]
    ends: Literal["well", "badly", "either"] = "either"
    exits: bool = False
    """Its failure ends the script."""

    def hide(self) -> None:
        for call in self.calls:
            call.status = "hidden"


@dataclass(slots=True)
class _Shell:
    test_commands: tuple[str, ...]
    depth: int = 0
    directory: str = ""
    previous: str = ""
    errexit: bool = False
    pipefail: bool = False
    last: list[Call] = field(default_factory=list)
    """The runs whose exit code is in `$?`; `first` has those in `PIPESTATUS[0]`, and `saved` those in variables."""
    first: list[Call] = field(default_factory=list)
    saved: dict[str, list[Call]] = field(default_factory=dict)
    returned: list[Call] = field(default_factory=list)
    """The runs whose exit code is handed to `exit`."""

    def child(self) -> "_Shell":
        if self.depth > MAX_DEPTH:
            raise UnreadableError
        return replace(self, depth=self.depth + 1, returned=[])

    def behind(self, word: str) -> tuple[list[Call], re.Match[str] | None]:
        """The runs whose exit code the word holds, and where it holds it."""
        if found := _LAST_STATUS.search(word):
            return self.last, found
        if found := _FIRST_STATUS.search(word):
            return self.first, found
        found = _VARIABLE.search(word)
        return (self.saved.get(found[1], []) if found else []), found


def follow(script: str, test_commands: tuple[str, ...]) -> Flow:
    return _in_own_shell(parse(script), _Shell(test_commands))


def _in_own_shell(script: Script, shell: _Shell) -> Flow:
    flow = _script(script, shell)
    for call in shell.returned:
        call.status = "own" if len(shell.returned) == 1 else "shared"
    flow.exits = False
    return flow


def _deciding_runs(flow: Flow) -> list[Call]:
    return [call for call in flow.calls if call.run and call.status != "hidden"]


def _all_of(flows: list[Flow], *, in_turn: bool = True) -> Flow:
    """Parts of which any one's failure is the failure of the whole."""
    fallible = [flow for flow in flows if flow.ends != "well"]
    required = None
    for flow in fallible:
        for call in flow.calls:
            call.requires = call.requires or required
            if len(fallible) > 1 and call.status == "own":
                call.status = "shared"
        if in_turn and (runs := _deciding_runs(flow)):
            required = runs[-1]
    whole = Flow([call for flow in flows for call in flow.calls], exits=any(flow.exits for flow in flows))
    whole.ends = "well" if not fallible else "badly" if fallible[-1].ends == "badly" else "either"
    return whole


def _script(script: Script, shell: _Shell) -> Flow:
    calls: list[Call] = []
    deciding: list[Flow] = []
    for chain in script:
        errexit = shell.errexit
        flow = _chain(chain, shell.child() if chain.background else shell)
        calls += flow.calls
        if chain.background or not (chain is script[-1] or flow.exits or errexit):
            flow.hide()
        else:
            deciding.append(flow)
    return replace(_all_of(deciding), calls=calls)


def _chain(chain: Chain, shell: _Shell) -> Flow:
    parts: list[Flow] = []
    for pipeline in chain.pipelines:
        flow = _pipeline(pipeline, shell)
        parts = [_or_else(_all_of(parts), flow)] if pipeline.operator == "||" else [*parts, flow]
    if len(parts) == 1:
        return parts[0]
    whole = _all_of(parts)
    shell.last = _deciding_runs(whole)
    return whole


def _or_else(attempt: Flow, fallback: Flow) -> Flow:
    fallback.hide()
    for call in fallback.calls:
        call.certain = False
    calls = attempt.calls + fallback.calls
    if fallback.ends == "badly":
        return Flow(calls, attempt.ends, fallback.exits)
    attempt.hide()
    return Flow(calls, "well" if "well" in {attempt.ends, fallback.ends} else "either", fallback.exits)


def _pipeline(pipeline: Pipeline, shell: _Shell) -> Flow:
    alone = len(pipeline.commands) == 1
    stages = [_command(command, shell if alone else shell.child()) for command in pipeline.commands]
    first = _deciding_runs(stages[0])
    flow = stages[0] if alone else _piped(stages, shell)
    if pipeline.negated:
        flow.hide()
        flow.ends = "either"
    shell.first, shell.last = first, _deciding_runs(flow)
    return flow


def _piped(stages: list[Flow], shell: _Shell) -> Flow:
    after_run = False
    for index, stage in enumerate(stages):
        for call in stage.calls:
            call.logs_run |= after_run
        after_run |= any(call.run for call in stage.calls)
        if index and stage.calls and not _PASSES_THROUGH.isdisjoint(stage.calls[-1].argv[:1]):
            stage.ends = "well"
    if shell.pipefail:
        return _all_of(stages, in_turn=False)
    for stage in stages[:-1]:
        stage.hide()
    return Flow([call for stage in stages for call in stage.calls], stages[-1].ends)


def _command(command: Command, shell: _Shell) -> Flow:
    writes = [join_path(shell.directory, path) for path in command.writes]
    inner = [_in_own_shell(script, shell.child()) for script in command.substitutions]
    if command.kind:
        flow = _block(command, shell)
    elif command.words:
        flow = _simple(command, shell)
    else:
        for name, _, value in (assignment.partition("=") for assignment in command.assignments):
            shell.saved[name] = shell.behind(value)[0]
        flow = inner.pop() if inner else Flow([], "well")  # out=$(pytest) has the status of pytest
    for substitution in inner:
        substitution.hide()
    if writes:
        redirect = Call((), writes=writes, logs_run=any(call.run for call in flow.calls))
        flow.calls.append(redirect)
    flow.calls[:0] = [call for substitution in inner for call in substitution.calls]
    return flow


def _block(command: Command, shell: _Shell) -> Flow:
    if command.kind == "subshell":
        return _in_own_shell(command.body, shell.child())
    flow = _script(command.body, shell)
    if command.kind == "braces":
        return flow
    for call in flow.calls:
        call.certain = False
        call.repeated |= command.kind == "loop"
    if not (command.kind == "loop" and (shell.errexit or flow.exits)):
        flow.hide()
    return Flow(flow.calls, exits=flow.exits)


def _simple(command: Command, shell: _Shell) -> Flow:
    typed = tuple(command.words)
    peeled = peel(typed, command.stdin)
    directory = join_path(shell.directory, peeled.directory) if peeled.directory else shell.directory
    if peeled.script is not None:
        inner = replace(shell.child(), directory=directory, errexit=False, pipefail=False)
        flow = _in_own_shell(parse(peeled.script), inner)
    else:
        argv = (program_name(peeled.words[0]), *peeled.words[1:])
        run = recognise(peeled.words, argv)
        if shell.test_commands and (run is None or run.tentative or run.kind != "test"):
            run = recognise_declared([typed, peeled.words, argv], shell.test_commands) or run
        flow = Flow([Call(argv, command.text, directory, command.stdin, command.reads, run=run)])
        _builtin(argv, shell, flow)
    for call in flow.calls:
        call.certain &= not peeled.elsewhere
    return flow


def _builtin(argv: Argv, shell: _Shell, flow: Flow) -> None:
    program = argv[0]
    if program in _SUCCEEDS or (program in {"source", "."} and _ACTIVATION.search(argv[-1])):
        flow.ends = "well"
    if program in _MOVES or program == "popd":
        _move(argv, shell)
    elif program == "set":
        _set_options(argv, shell)
    elif program in {"echo", "printf"}:
        _note_printed_exit(argv, shell)
    elif program == "false":
        flow.ends = "badly"
    elif program in {"exit", "return"}:
        code = argv[1] if argv[1:] else "$?"
        shell.returned += shell.behind(code)[0]
        flow.ends, flow.exits = "well" if code == "0" else "badly", code != "0"


def _move(argv: Argv, shell: _Shell) -> None:
    target = argv[-1] if argv[1:] else "~"
    if target == "-" or argv[0] == "popd":
        directory = shell.previous
    else:
        directory = "" if "--show-toplevel" in target else join_path(shell.directory, target)
    if len(directory) > _MAX_DIRECTORY:
        raise UnreadableError
    shell.previous, shell.directory = shell.directory, directory


def _set_options(argv: Argv, shell: _Shell) -> None:
    turned_on = True
    for word in argv[1:]:
        short = word[:1] in {"-", "+"} and word[1:].isalpha()
        turned_on = word[0] == "-" if short else turned_on
        if word == "errexit" or (short and "e" in word):
            shell.errexit = turned_on
        elif word == "pipefail":
            shell.pipefail = turned_on


def _note_printed_exit(argv: Argv, shell: _Shell) -> None:
    text = " ".join(word for word in argv[1:] if word not in {"-e", "-n"})
    runs, found = shell.behind(text)
    if found and len(runs) == 1 and argv[0] == "echo":
        before, after = text[: found.start()], text[found.end() :]
        runs[0].exit_label = (before.rpartition("\\n")[2].strip(), after.partition("\\n")[0].strip())
