"""Reads the runs of `reporter prove`: in its captures, and in a session, where only the second is one of the work."""

import shlex
from dataclasses import replace

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.line import ShellLine, analyse
from reporter.facts.shell.programs import is_bystander, is_proving
from reporter.facts.shell.tasks import opaque_run
from reporter.facts.shell.verifications import read_runs, read_verifications
from reporter.facts.shell.words import join_path
from reporter.model.verification import Verification

FIRST_RUN, SECOND_RUN = "reporter: Without the change", "reporter: With the change"
"""Each opens its run's output, on both streams."""

Runs = list[tuple[ShellCall, Verification]]


def as_a_trial(line: ShellLine, runs: Runs, printed: str) -> Runs:
    """The user has said that the line runs the tests. In `tsc && node --test` they fail if they do not compile."""
    tests = [run for _, run in runs if run.kind == "test"]
    if not tests:
        return read_runs(_as_tests(line), printed)
    complaints = [run.complaint for _, run in runs if run.kind in ("build", "typecheck") and run.complaint]
    if complaints and all(run.idle for run in tests):
        tests[0].idle, tests[0].complaint = False, complaints[0]
    return runs


def _as_tests(line: ShellLine) -> ShellLine:
    """Take a line's last script or unknown program for a run of tests. A linter stays a linter."""
    calls = [call for call in line.calls if call.argv]
    working = [call for call in calls if not is_bystander(call.argv[0])] or ([] if line.cannot_fail else calls)
    if not (unknown := [call for call in working if not call.run or call.run.opaque]):
        return line
    last = max(reversed(unknown), key=lambda call: call.status != "hidden")
    run = replace(last.run or opaque_run(last.argv[0], "test", ()), kind="test", tentative=False)
    # In `make && ./check`, the user's test is the whole line.
    testing = replace(last, run=run, status="hidden" if last.status == "hidden" else "own", requires=None)
    return replace(line, calls=tuple(testing if call is last else call for call in line.calls))


def read_second_run(line: ShellLine, printed: str) -> Runs:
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
