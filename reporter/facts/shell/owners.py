"""Finds who printed a summary that no command was known to print: a git hook, a script, or an unknown program."""

import re

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.programs import INTERPRETERS, files_shown, git_arguments, is_bystander, shows_other_text
from reporter.facts.shell.tasks import TASK_PROGRAMS, opaque_run
from reporter.facts.shell.words import base_name, join_path, read_arguments

_SOURCE = re.compile(r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|swift|toml|ya?ml)$|(?:^|/)package\.json$")
_STARTS_A_RUN = re.compile(r"subprocess|os\.system|child_process|Bun\.spawn|(?:pytest|unittest)\.main|TestRunner")


def hook_run(call: ShellCall) -> Invocation | None:
    """Describe what the hooks of a commit or a push may run."""
    if call.argv[0] != "git":
        return None
    general = git_arguments(call.argv)
    if general.rest[:1] not in {("commit",), ("push",)}:
        return None
    name, directory = f"git {general.rest[0]}", join_path("", general.last({"-C"}))
    return Invocation("test", name, opaque=True, tentative=True, everything=True, hook=name, directory=directory)


def unknown_run(call: ShellCall) -> Invocation | None:
    """Describe what any other program may run, unless it is known to start nothing."""
    program, words = call.argv[0], call.argv[1:]
    if call.run or call.logs_run or is_bystander(program) or shows_other_text(call.argv):
        return None
    if program in TASK_PROGRAMS - INTERPRETERS:  # It only installs or lists, or it would be a run.
        return None
    if program in INTERPRETERS:
        script = read_arguments(words, {"-c", "-e", "-p"}, stop_at_operand=True).rest
        if script and script[0] != "-":
            program, words = base_name(script[0]), script[1:]
        elif any(_STARTS_A_RUN.search(text) for text in (*words, call.stdin)):
            words = ()
        else:
            return None
    run = opaque_run(program, None, words)
    run.paths = [path for path in run.paths if " " not in path and ("/" in path or "." in path)]
    return run


def stored_text(calls: list[ShellCall]) -> list[ShellCall]:
    """List the calls that show text which the line did not just make. An old summary may be in it."""
    logs = {path for call in calls if not is_bystander(call.argv[0]) or call.argv[0] == "git" for path in call.logs}
    return [
        call
        for call in calls
        if not (call.run or call.redirected) and (shows_other_text(call.argv) or not logs.issuperset(paths_shown(call)))
    ]


def shows_only_source(call: ShellCall) -> bool:
    """A summary in such text is a test's fixture, and far less likely than one that a task or a hook printed."""
    return not shows_other_text(call.argv) and all(map(_SOURCE.search, paths_shown(call)))


def paths_shown(call: ShellCall) -> list[str]:
    reads = call.reads if is_bystander(call.argv[0]) else []
    return [join_path(call.directory, path) for path in (*files_shown(call.argv), *reads) if path != "-"]
