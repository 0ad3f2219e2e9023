"""Reads a session's own record of `reporter prove`, in which only the second run is one of the work."""

import shlex

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.line import ShellLine, analyse
from reporter.facts.shell.programs import is_proving
from reporter.facts.shell.verifications import read_verifications
from reporter.facts.shell.words import join_path
from reporter.model.verification import Verification

FIRST_RUN, SECOND_RUN = "reporter: Without the change", "reporter: With the change"
"""Each opens its run's output, on both streams."""


def read_second_run(line: ShellLine, printed: str) -> list[tuple[ShellCall, Verification]]:
    """Give nothing unless the two can be told apart. Their captures speak for them in any case."""
    calls = [call for call in line.calls if call.argv and is_proving(call.argv) and "--" in call.argv]
    if len(calls) != 1 or SECOND_RUN not in printed or any(argv[0] != "tail" for argv in calls[0].filters):
        return []
    call, (_, *parts) = calls[0], printed.split(SECOND_RUN)
    second = "\n".join(part.partition(FIRST_RUN)[0] for part in parts)
    runs = read_verifications(analyse(shlex.join(call.argv[call.argv.index("--") + 1 :])), second)
    for run in runs:
        run.status, run.cut = "hidden", run.cut or bool(call.filters)
        run.directory = join_path(call.directory, run.directory) if run.directory else call.directory
    return [(call, run) for run in runs if run.summary]
