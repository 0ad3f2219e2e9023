"""Works out what a command did, while its whole text and output are at hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.facts.prose.pull_requests import pull_request_body
from reporter.facts.runners.loading import failure_shown
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.effects import read_effects
from reporter.facts.shell.line import ShellLine, analyse
from reporter.facts.shell.owners import hook_run, paths_shown, unknown_run
from reporter.facts.shell.proving import as_a_trial, read_second_run
from reporter.facts.shell.verifications import read_runs, read_verifications
from reporter.facts.shell.words import join_path
from reporter.model.base import Record
from reporter.model.provenance import ToolVersion
from reporter.model.session import Command, Edit, Statement
from reporter.model.verification import Verification
from reporter.sources.versions import version_in


@dataclass
class _Log:
    """A file that got the output of a call."""

    command: Command
    call: ShellCall
    run: Verification | None


class Examiner:
    def __init__(self, test_commands: tuple[str, ...]) -> None:
        self._test_commands = test_commands
        self._logs: dict[tuple[str | None, str], _Log] = {}
        self.last_log_reader: Command | None = None
        """A run may cite it as the place of its result."""

    def examine(self, command: Command) -> Iterator[Record]:
        """Fill in the command's facts, and give the further records that it shows."""
        if command.state == "refused":
            return
        line, printed = analyse(command.text, self._test_commands), command.printed
        is_whole = command.exit_code == 0 and not (command.output_partial or command.background)
        runs = read_runs(line, printed, is_whole=is_whole) or read_second_run(line, printed)
        if command.proving:
            runs = as_a_trial(line, runs, printed)
        for _, run in runs:
            _note_unloaded(run, printed, line_failed=command.failed)
        command.verifications = [run for _, run in runs]
        command.cannot_fail, command.unseen_edits = line.cannot_fail, line.unseen_edits
        command.programs = list(dict.fromkeys(argv[0] for argv in line.commands if argv))
        self._follow_logs(command, line, dict(runs), printed)
        if line.version_of and not command.failed and (version := version_in(printed)):
            yield ToolVersion(ref=command.result_ref or command.ref, tool=line.version_of, version=version)
        if command.state != "unanswered":
            command.effects = read_effects(line, runs, printed, failed=command.failed)
            yield from _edits(command, line)
        if not command.failed and (body := pull_request_body(command.text, line)):
            said = {"ref": command.ref, "session": command.session, "step": command.end_step, "at": command.at}
            yield Statement.model_validate(said | {"speaker": "pull-request", "text": body})

    def _follow_logs(self, command: Command, line: ShellLine, runs: dict[ShellCall, Verification], text: str) -> None:
        """What a later command shows of a log belongs to the run that wrote it."""

        def key(path: str) -> tuple[str | None, str]:
            return command.session, join_path(command.cwd or "", path)

        for call in line.calls:
            for path in call.logs:
                self._logs.pop(key(path), None)
                if call.argv and (call.run or hook_run(call) or unknown_run(call)):
                    self._logs[key(path)] = _Log(command, call, runs.get(call))
        if not self._logs or runs:
            return
        shown = [(call, path) for call in line.calls if call.argv for path in paths_shown(call)]
        if len({path for _, path in shown}) == 1:
            reader, path = shown[-1]
            if (log := self._logs.get(key(path))) and log.command is not command:
                self.last_log_reader = command
                _read_log(log, reader, command, text)


def _read_log(log: _Log, reader: ShellCall, command: Command, text: str) -> None:
    filters = [argv for argv in (reader.argv, *reader.filters) if argv[0] != "cat"]
    piped = replace(log.call, filters=filters, redirected=False, merges_stderr=False, exit_label=None, requires=None)
    read = next(iter(read_verifications(ShellLine(calls=(piped,)), text)), None)
    known = log.run and log.run.summary
    if not read or not (read.summary or read.complaint) or (known and not _says_more(read, log.run)):
        return
    _note_unloaded(read, text, line_failed=False)
    read.read_at = command.result_ref or command.ref
    runs = log.command.verifications
    if log.run:
        read.printed_exit = log.run.printed_exit
        runs[:] = [read if run is log.run else run for run in runs]
    else:
        runs.append(read)
    log.run = read


def _note_unloaded(run: Verification, printed: str, *, line_failed: bool) -> None:
    counted = run.summary if run.summary and (run.summary.passed or run.summary.broken) else None
    has_failed = counted.broken if counted else run.complaint or line_failed
    run.unloaded = run.kind == "test" and bool(has_failed) and failure_shown(printed) == "unloaded"


def _says_more(new: Verification, old: Verification | None) -> bool:
    before, after = old and old.summary, new.summary
    return bool(before and after and (after.broken, after.total) > (before.broken, before.total))


def _edits(command: Command, line: ShellLine) -> Iterator[Edit]:
    for edit in line.edits:
        step = command.end_step if edit.after_verification else command.step
        place = {"ref": command.ref, "session": command.session, "step": step, "at": command.at}
        yield Edit.model_validate(place | {"path": edit.path, "tool": "shell", "cwd": command.cwd})
