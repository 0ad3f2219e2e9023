"""Follows a script as bash would run it: where each command runs, and whether its failure reaches the exit code."""

from dataclasses import replace

from reporter.facts.shell.calls import Flow, ShellCall, all_of, deciding_runs, or_else
from reporter.facts.shell.recognise import recognise, recognise_declared
from reporter.facts.shell.state import Shell, run_builtin
from reporter.facts.shell.syntax import AndOrList, CommandNode, PipelineNode, Script, parse
from reporter.facts.shell.words import Argv, join_path, names, program_name
from reporter.facts.shell.wrappers import peel

_PASSES_THROUGH = names("tail head tee cat sort uniq wc cut tr sed awk less more Select-Object Out-String")


def follow(script: str, test_commands: tuple[str, ...]) -> Flow:
    return _in_own_shell(parse(script), Shell(test_commands))


def _in_own_shell(script: Script, shell: Shell) -> Flow:
    flow = _script(script, shell)
    for call in shell.returned:
        call.status = "own" if len(shell.returned) == 1 else "shared"
    flow.exits = False
    return flow


def _script(script: Script, shell: Shell) -> Flow:
    calls: list[ShellCall] = []
    deciding: list[Flow] = []
    for chain in script:
        errexit = shell.errexit
        flow = _chain(chain, shell.child() if chain.background else shell, last=chain is script[-1])
        calls += flow.calls
        for call in flow.calls:
            call.background |= chain.background
        if chain.background or not (chain is script[-1] or flow.exits or errexit):
            flow.hide()
        else:
            deciding.append(flow)
    return replace(all_of(deciding), calls=calls)


def _chain(chain: AndOrList, shell: Shell, *, last: bool) -> Flow:
    parts: list[Flow] = []
    for pipeline in chain.pipelines:
        tested = shell.errexit and pipeline is not chain.pipelines[-1]  # `set -e` is off within a condition
        shell.errexit &= not tested
        flow = _pipeline(pipeline, shell)
        shell.errexit |= tested
        parts = [or_else(all_of(parts), flow)] if pipeline.operator == "||" else [*parts, flow]
    if len(parts) == 1:
        return parts[0]
    whole = all_of(parts)
    shell.last = deciding_runs(whole)
    for part in [part for part in parts if part.ends != "well"][:-1]:
        for call in part.calls:
            call.shares_printed_exit = True
    if not last and not whole.exits:  # even under `set -e`, only the end of a chain stops the script
        for part in parts[:-1]:
            part.hide()
    return whole


def _pipeline(pipeline: PipelineNode, shell: Shell) -> Flow:
    alone = len(pipeline.commands) == 1
    stages = [_command(command, shell if alone else shell.child()) for command in pipeline.commands]
    first = deciding_runs(stages[0])
    flow = stages[0] if alone else _piped(stages, shell)
    if pipeline.negated:
        flow.hide()
        flow.ends = "either"
    shell.first, shell.last = first, deciding_runs(flow)
    return flow


def _piped(stages: list[Flow], shell: Shell) -> Flow:
    after_run = False
    for index, stage in enumerate(stages):
        for call in stage.calls:
            call.logs_run |= after_run
        after_run |= any(call.run for call in stage.calls)
        if index and stage.calls and not _PASSES_THROUGH.isdisjoint(stage.calls[-1].argv[:1]):
            stage.ends = "well"
    filters: list[Argv] = []
    logs: list[str] = []
    for stage in reversed(stages):
        for call in stage.calls:
            call.filters += filters
            call.logs += logs
        for call in stage.calls:
            if call.argv[:1] == ("tee",):
                logs += [join_path(call.directory, word) for word in call.argv[1:] if not word.startswith("-")]
            elif call.argv and call.argv[0] != "cat":
                filters.insert(0, call.argv)
    if shell.pipefail:
        return all_of(stages, in_turn=False)
    for stage in stages[:-1]:
        stage.hide()
    return Flow([call for stage in stages for call in stage.calls], stages[-1].ends)


def _command(command: CommandNode, shell: Shell) -> Flow:
    writes = [join_path(shell.directory, shell.expand(path)) for path in command.writes]
    inner = [_in_own_shell(script, shell.child()) for script in command.substitutions]
    if command.kind:
        flow = _block(command, shell)
    elif any(command.words):
        flow = _simple(command, shell)
    else:
        for assignment in command.assignments:
            name, _, value = assignment.partition("=")
            shell.saved[name] = shell.behind(value)[0]
            shell.assign(assignment)
        flow = inner.pop() if inner else Flow([], "well")  # out=$(pytest) has the status of pytest
    for substitution in inner:
        substitution.hide()
    for call in flow.calls:
        call.merges_stderr |= command.merges_stderr
        call.redirected |= command.redirects_stdout
        call.logs += writes
    if writes:
        flow.calls.append(ShellCall((), writes=writes, logs_run=any(call.run for call in flow.calls)))
    flow.calls[:0] = [call for substitution in inner for call in substitution.calls]
    return flow


def _block(command: CommandNode, shell: Shell) -> Flow:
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


def _simple(command: CommandNode, shell: Shell) -> Flow:
    typed = tuple(map(shell.expand, command.words))
    if typed[0] != command.words[0]:  # RUN="uv run"; $RUN pytest
        typed = (*typed[0].split(), *typed[1:]) or ("true",)
    peeled = peel(typed, command.stdin)
    directory = join_path(shell.directory, peeled.directory) if peeled.directory else shell.directory
    if peeled.script is not None:
        inner = replace(shell.child(), directory=directory, errexit=False, pipefail=False)
        flow = _in_own_shell(parse(peeled.script), inner)
    else:
        argv = (program_name(peeled.words[0]), *peeled.words[1:])
        run = recognise(peeled.words, argv, wrapped=peeled.words != typed)
        if shell.test_commands and (run is None or run.tentative or run.kind != "test"):
            run = recognise_declared([typed, peeled.words, argv], shell.test_commands) or run
        flow = Flow([ShellCall(argv, command.text, directory, command.stdin, command.reads, run=run)])
        run_builtin(argv, shell, flow)
    for call in flow.calls:
        call.certain &= not peeled.elsewhere
        call.remote |= peeled.elsewhere
        call.settings += [*command.assignments, *peeled.settings]
    return flow
