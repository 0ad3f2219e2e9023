"""What captured commands are for, and what their exit codes say of the outcome.

Test runs and envelopes speak for themselves. This is for the rest: builds, linters, scripts.
"""

from collections.abc import Iterator

from reporter.checks.case import Case, Outcome, Signal, outcome, view
from reporter.checks.rule import quote
from reporter.checks.runs.other_code import is_foreign
from reporter.checks.workers.shapes import shape_of
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.order import when
from reporter.model.session import Command
from reporter.text.argv import program_name, simple_commands

_ASKING_FLAGS = {"--version", "-version", "-V", "--help", "--list", "--dry-run"}
_ASKING_WORDS = {"version", "help", "list", "ls", "ps", "inspect", "show", "status", "describe", "freeze", "next"}
_ASKING_GIT = {"log", "diff", "rev-parse", "branch", "remote"}
_ONLY_LOOK = {
    *("cat", "cd", "date", "df", "du", "find", "head", "hostname", "id", "jq", "ls", "printenv", "ps", "pwd"),
    *("sha256sum", "sort", "stat", "tail", "tree", "uname", "wc", "which", "whoami"),
}
_WORDS_OF_A_SUBCOMMAND = 2


worker_arguments = Hook[[list[str]], list[str]]("rules")
"""The words after the program, if the command has a runtime run an agent's turn."""


def agent_arguments(argv: list[str]) -> list[str] | None:
    return next(worker_arguments.ask(argv), None)


@view
def captured(case: Case) -> list[Command]:
    """List the captured commands in the order in which they started, but for those that ran without the change."""
    commands = (command for command in case.records.commands if command.by == "capture")
    return sorted((command for command in commands if command.proving != "without"), key=when)


def gave_an_envelope(case: Case, command: Command) -> bool:
    return command.gave_envelope or command.result_ref in _envelope_refs(case)


@view
def _envelope_refs(case: Case) -> set[Ref]:
    return {envelope.ref for envelope in case.records.envelopes}


def is_probe(command: Command) -> bool:
    """Whether it only asks for a version, a listing or a state, so that its success proves no work."""
    if command.verifications or command.only_asks:
        return all(check.idle for check in command.verifications)
    first, *piped = simple_commands(command.argv) or [[]]
    return _only_asks(first) and all(_only_asks(check) or check[0] in {"grep", "true"} for check in piped)


def _only_asks(argv: list[str]) -> bool:
    program, words = program_name(argv[0]) if argv else "", argv[1:]
    if program in _ONLY_LOOK or (program == "env" and not words) or words in (["-v"], ["-h"]):
        return True
    subcommand = [word for word in words if not word.startswith("-")][:_WORDS_OF_A_SUBCOMMAND]
    asking = _ASKING_WORDS | _ASKING_GIT if program == "git" else _ASKING_WORDS
    return bool(_ASKING_FLAGS.intersection(words)) or (not agent_arguments(argv) and not asking.isdisjoint(subcommand))


@view
def worker_runs(case: Case) -> list[Command]:
    """List the captures that started an agent, not those beside them, such as `--version`."""
    answered = {envelope.ref for envelope in case.records.envelopes if shape_of(envelope).is_turn}
    return [
        command
        for command in captured(case)
        if (command.result_ref in answered or agent_arguments(command.argv)) and not is_probe(command)
    ]


@outcome
def last_run_of_each_captured_command(case: Case) -> Iterator[Signal[Outcome]]:
    workers = {run.ref for run in worker_runs(case)}
    # A worker's runs differ in their paths and prompts, and are still attempts at one thing.
    last = {None if command.ref in workers else (command.text, command.variant): command for command in captured(case)}
    for command in last.values():
        tests = any(check.kind == "test" and not check.idle for check in command.verifications)
        if not tests and not gave_an_envelope(case, command) and not is_foreign(case, command):
            yield from _signal(command, worker=command.ref in workers)


def _signal(command: Command, *, worker: bool) -> Iterator[Signal[Outcome]]:
    name, ref = quote(command.text), command.result_ref
    if command.state == "interrupted":
        yield Signal("unknown", f"{name} was interrupted", ref)
    elif command.failed:
        how = {"timeout": "timed out", "refused": "could not be started"}.get(command.state)
        yield Signal("fail", f"{name} {how or f'exited {command.exit_code}'}", ref)
    elif worker and "--json" in (agent_arguments(command.argv) or ()):
        yield Signal("unknown", f"{name} printed no envelope", ref)
    elif any(check.status == "hidden" for check in command.verifications):
        if any(check.complaint for check in command.verifications):
            yield Signal("fail", f"{name} printed a failure behind exit code 0", ref)
    elif not is_probe(command):
        yield Signal("pass", f"{name} completed", ref)
