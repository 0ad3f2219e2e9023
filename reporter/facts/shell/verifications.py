"""The runs on a command line, each with what the output says of it."""

import re
from collections import defaultdict

from reporter.facts.runners import complaints
from reporter.facts.runners.output import plain
from reporter.facts.shell.attribution import Run, attribute
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.line import ShellLine
from reporter.facts.shell.tools import PROGRAMS
from reporter.facts.shell.words import base_name, join_path, names
from reporter.model.verification import TestSummary, Verification

MAX_RUNS = 50
"""Each run costs a pass over the output, so on a line with more only the exit code speaks."""
_LAST_WORDS = 2000
_STARTERS = names("uv uvx poetry pipenv npx bundle timeout python node")


def read_verifications(line: ShellLine, output: str) -> list[Verification]:
    """Each test, lint, type-check or build run on the line. `output` is all that the line printed, uncut."""
    if not line.runs:
        return []
    text = plain(output if len(line.runs) <= MAX_RUNS else "")
    runs = [(call, call.run) for call in line.runs if call.run]
    summaries = attribute(runs, text)
    runs = [(call, run) for call, run in runs if call in summaries or not run.tentative]
    read = {call: _verification((call, run), summaries.get(call)) for call, run in runs}
    _read_printed_exits(read, text)
    _read_failures(runs, read, text)
    return list(read.values())


def _verification(called: Run, summary: TestSummary | None) -> Verification:
    call, run = called
    directory = join_path(call.directory, run.directory) if run.directory else call.directory
    return Verification(
        kind="test" if summary else run.kind,
        tool=run.tool,
        text=call.text,
        directory=directory,
        paths=run.paths,
        filters=run.filters,
        status=call.status,
        idle=run.idle,
        summary=summary,
        report_files=[join_path(directory, path) for path in run.report_files],
    )


def _read_printed_exits(read: dict[ShellCall, Verification], text: str) -> None:
    """Read what `echo "exit=$?"` printed."""
    by_label: dict[tuple[str, str], list[Verification]] = defaultdict(list)
    for call, verification in read.items():
        if call.exit_label:
            by_label[call.exit_label].append(verification)
    for (before, after), verifications in by_label.items():
        printed = list(re.finditer(rf"\n{re.escape(before)} *([0-9]{{1,3}}) *{re.escape(after)}(?=\n)", text))
        if len(printed) < len(verifications):
            continue
        for verification, match in zip(verifications, printed[-len(verifications) :], strict=True):
            verification.printed_exit = int(match[1])
            if verification.printed_exit and not verification.summary and not verification.idle:
                verification.complaint = match[0].strip()


def _read_failures(runs: list[Run], read: dict[ShellCall, Verification], text: str) -> None:
    alone = len(runs) == 1
    passed = _known_to_have_passed(read)
    taken: set[str] = set()
    stopped: set[ShellCall | None] = set()
    for call, run in runs:
        verification = read[call]
        if verification.idle or call in passed:
            continue
        if summary := verification.summary:
            if run.opaque and not summary.broken and summary.total:
                verification.complaint = complaints.task_failure(run.task, _last_lines(text), alone=alone)
        elif call.requires in stopped or _never_started(run, call.argv[0], text, alone=alone):
            verification.idle, verification.complaint = True, None
        elif lines := [line for line in _complaints(run, text, alone=alone) if line not in taken]:
            verification.complaint = lines[0]
            taken.update(lines)
        if verification.idle or verification.complaint or (summary and summary.broken):
            stopped.add(call)


def _complaints(run: Invocation, text: str, *, alone: bool) -> list[str]:
    if run.opaque:
        return complaints.task_complaints(run.task, run.kind, text, alone=alone)
    return complaints.tool_complaints(run.tool.partition(" ")[0], run.kind, text)


def _never_started(run: Invocation, program: str, text: str, *, alone: bool) -> bool:
    """Whether the output says that the program, the task or their folder does not exist."""
    if run.opaque and (line := complaints.missing_task(text)):
        return alone or run.task in line
    if not complaints.says_not_found(text):
        return False
    ours = {program, *run.tool.split(), *(PROGRAMS if run.opaque and alone else ())} - {"test", "build"}
    # The message of a program that did not start ends the output, unless other runs follow.
    for path in complaints.missing_programs(text, _LAST_WORDS if alone else _LAST_WORDS * 10):
        missing = base_name(path).removesuffix(".exe")
        if missing in ours or (alone and missing.rstrip("0123456789.") in _STARTERS):
            return True
    return alone and complaints.opens_with_missing_folder(text)


def _last_lines(text: str) -> str:
    """Where a task reports its own failure. Earlier reports may be of tasks that its tests meant to fail."""
    return "\n" + "\n".join(text.rstrip().rsplit("\n", 2)[-2:]) + "\n"


def _known_to_have_passed(read: dict[ShellCall, Verification]) -> set[ShellCall | None]:
    """Runs that printed exit code 0, or without whose success a later run would have printed no summary."""
    passed: set[ShellCall | None] = set()
    for call, verification in reversed(read.items()):
        if verification.printed_exit == 0:
            passed.add(call)
        if verification.summary or call in passed:
            passed.add(call.requires)
    return passed
