"""Finds the runs on a command line, each with what the output says of it."""

import re
from dataclasses import replace

from reporter.facts.runners import complaints
from reporter.facts.runners.formats import PLAIN_TALLY, RUNNERS
from reporter.facts.runners.hook_steps import hook_steps
from reporter.facts.runners.output import plain
from reporter.facts.runners.replays import reused
from reporter.facts.runners.summaries import may_hold_summary
from reporter.facts.shell.attribution import RunCall, attribute
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.echoes import Read, read_echoes
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.line import ShellLine
from reporter.facts.shell.owners import hook_run, paths_shown, stored_text, unknown_run
from reporter.facts.shell.sections import OutputSection, is_cut, sections
from reporter.facts.shell.silence import says_it_passed, shows_no_failure, skipped_in_silence
from reporter.facts.shell.tasks import family_of_task, kind_of
from reporter.facts.shell.tools import PROGRAMS, TOOLS
from reporter.facts.shell.words import Argv, base_name, join_path, names
from reporter.model.verification import TestSummary, Verification

MAX_RUNS = 50
"""Each run costs a pass over the output, so on a line with more only the exit code speaks."""
_LAST_WORDS = 2000
_STARTERS = names("uv uvx poetry pipenv npx bundle timeout python node")
_MODE = re.compile(r"(?<=lint)[:_-](?:fix|check|ci)$")
"""`lint:fix` looks for what `lint` does, and fails on what it cannot mend."""
_REWRITES_SNAPSHOTS = re.compile(r"(?:\w*UPDATE\w*|BLESS)=(?:1|true|yes|always)", re.IGNORECASE)


def read_verifications(line: ShellLine, output: str) -> list[Verification]:
    """Read each run on the line. `output` is all that the line printed, uncut."""
    return [run for _, run in read_runs(line, output)]


def read_runs(line: ShellLine, output: str, *, is_whole: bool = False) -> list[tuple[ShellCall, Verification]]:
    """Read each run with its call. A hook's steps share one. `is_whole`: the line exited 0, and printed only this."""
    if line.only_looks:
        return []
    calls = tuple(call for call in line.calls if call.argv)
    checking = [call for call in calls if call.run or hook_run(call)]
    if not checking and not (any(map(unknown_run, calls)) and may_hold_summary(output)):
        return []
    text = plain(output if len(checking) <= MAX_RUNS else "")
    # Some runtimes put all of stderr after stdout, where it stands under the wrong heading.
    parts = sections(calls, text, divide=all(call.merges_stderr for call in checking))
    read: Read = {}
    runs = [_read_summaries(part, read) for part in parts]
    read_echoes(calls, read, text)
    for part, its_runs in zip(parts, runs, strict=True):
        _read_what_was_spared(its_runs, read, part.text, is_whole=is_whole and len(checking) <= MAX_RUNS)
    passed, stopped = _known_to_have_passed(read), set[ShellCall | None]()
    for part, its_runs in zip(parts, runs, strict=True):
        _read_failures(its_runs, read, part.text, passed, stopped)
    found = [*read.items(), *(step for part in parts for step in _read_hook_steps(part, read))]
    order = {call: index for index, call in enumerate(calls)}
    return sorted(found, key=lambda pair: order[pair[0]])


def _read_summaries(part: OutputSection, read: Read) -> list[RunCall]:
    printed, runs = attribute(part), []
    for call in part.calls:
        run, summary = printed.get(call, (call.run, None))
        if run and (summary or not run.tentative):
            runs.append((call, run))
            read[call] = verification = _verification(call, run, summary)
            verification.cut = is_cut([*call.filters, *_log_filters(call, part.calls)], part.text)
    return runs


def _read_what_was_spared(runs: list[RunCall], read: Read, text: str, *, is_whole: bool) -> None:
    """Find the runs that started nothing, and those that reused what an earlier one made."""
    unheard = [(call, run) for call, run in runs if run.opaque and not read[call].summary]
    for call, run in unheard:
        # Of several tasks, nothing shows which had nothing to run. The tests must not pass on that doubt.
        line = complaints.nothing_to_run(run.task, run.kind, text) if run.kind == "test" or len(unheard) == 1 else None
        if line or (is_whole and skipped_in_silence(call, text)):
            read[call].summary = TestSummary(line=line or "") if run.kind == "test" else None
            read[call].idle |= run.kind != "test"
    for call, _ in runs:
        read[call].reused = reused(call.argv, text) if read[call].kind == "test" else None


def _log_filters(writer: ShellCall, calls: list[ShellCall]) -> list[Argv]:
    """Say what its output was seen through, where it went to a file that the line then shows."""
    readers = [call for call in calls if writer.redirected and set(writer.logs).intersection(paths_shown(call))]
    return [argv for call in readers for argv in (call.argv, *call.filters) if argv[0] != "cat"]


def _verification(call: ShellCall, run: Invocation, summary: TestSummary | None) -> Verification:
    directory = join_path(call.directory, run.directory) if run.directory else call.directory
    kind = "test" if summary else run.kind
    setting = next(filter(_REWRITES_SNAPSHOTS.fullmatch, call.settings), None)
    return Verification(
        kind=kind,
        tool=run.tool,
        text=run.hook or call.text,
        directory=directory,
        paths=run.paths,
        filters=run.filters,
        # A commit or a push can fail for many other reasons.
        status="shared" if run.hook and call.status == "own" else call.status,
        idle=run.idle,
        summary=summary,
        report_files=[join_path(directory, path) for path in run.report_files],
        family=_family(run, summary) if kind == "test" else _MODE.sub("", run.tool),
        task=run.opaque,
        everything=run.everything,
        hook=run.hook,
        remote=call.remote,
        rewrites_snapshots=(run.rewrites_snapshots or setting) if kind == "test" else None,
        threshold=run.threshold,
    )


def _family(run: Invocation, summary: TestSummary | None) -> str:
    name = summary.runner if summary and summary.runner != PLAIN_TALLY.name else min(run.runners, default=None)
    return (RUNNERS[name].family or name) if name else family_of_task(run.tool)


def _hook_manager(call: ShellCall) -> Invocation | None:
    return call.run if call.run and (tool := TOOLS.get(call.run.tool)) and tool.everything else None


def _read_hook_steps(part: OutputSection, read: Read) -> list[tuple[ShellCall, Verification]]:
    """Make a run for each check that a hook manager names, unless that step's summary has made one."""
    hooks = [(call, run) for call in part.calls if (run := hook_run(call) or _hook_manager(call))]
    if not hooks or stored_text(part.calls):
        return []
    call, hook = hooks[0]
    tested = any(hooked in read and read[hooked].summary for hooked, _ in hooks)
    found = []
    for step in hook_steps(part.text):
        if (kind := kind_of(step.name)) and not (kind == "test" and tested):
            step_run = _verification(call, replace(hook, kind=kind, tool=step.name, everything=False), None)
            step_run.printed_exit, step_run.complaint = (0, None) if step.passed else (1, step.line)
            step_run.text = f"{hook.hook or hook.tool} ({step.name})"
            found.append((call, step_run))
    return found


def _read_failures(
    runs: list[RunCall], read: Read, text: str, passed: set[ShellCall | None], stopped: set[ShellCall | None]
) -> None:
    alone = len(runs) == 1
    taken: set[str] = set()
    for call, run in runs:
        verification = read[call]
        summary = verification.summary
        if verification.idle or call in passed:
            continue
        if summary and (summary.passed or summary.failed):
            if run.opaque and not run.hook and not summary.broken:
                verification.complaint = complaints.task_failure(run.task, _last_lines(text), alone=alone)
        elif not summary and (call.requires in stopped or _never_started(run, call.argv[0], text, alone=alone)):
            verification.idle, verification.complaint = True, None
        elif (summary or alone) and (refusal := complaints.refusal(text)):
            verification.misfired, verification.complaint = True, refusal
        elif not summary and (lines := [line for line in _complaints(run, text, alone=alone) if line not in taken]):
            verification.complaint = lines[0]
            taken.update(lines)
        elif not summary:
            verification.clean = says_it_passed(call, run, text, alone=alone)
            verification.quiet = not verification.clean and shows_no_failure(call, run, text, alone=alone)
        if verification.idle or verification.complaint or (summary and summary.broken):
            stopped.add(call)


def _complaints(run: Invocation, text: str, *, alone: bool) -> list[str]:
    if run.opaque:
        return complaints.task_complaints(run.task, run.kind, text, alone=alone)
    return complaints.tool_complaints(run.tool.partition(" ")[0], run.kind, text)


def _never_started(run: Invocation, program: str, text: str, *, alone: bool) -> bool:
    """Say whether the output says that the program, the task or their folder does not exist."""
    if (run.opaque or alone) and (line := complaints.missing_task(text)):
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
    """Find where a task reports its own failure. Earlier reports may be of tasks that its tests meant to fail."""
    return "\n" + "\n".join(text.rstrip().rsplit("\n", 2)[-2:]) + "\n"


def _known_to_have_passed(read: Read) -> set[ShellCall | None]:
    """Find the runs that printed exit code 0, or without whose success a later run would have printed no summary."""
    passed: set[ShellCall | None] = set()
    for call, verification in reversed(read.items()):
        if verification.printed_exit == 0:
            passed.add(call)
        if verification.summary or call in passed:
            passed.add(call.requires)
    return passed
