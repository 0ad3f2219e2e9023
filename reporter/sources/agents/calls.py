"""Pairs a session's calls with their results, and follows the commands whose output comes later."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from reporter.model.base import Ref
from reporter.model.session import Command, CommandState, Edit, ToolCall
from reporter.sources.agents.edits import FileEdit, Hunk
from reporter.sources.agents.powershell import may_hide_a_failure
from reporter.sources.source import Source

# How a shell, and a program that waits for its child, report SIGHUP, SIGINT, SIGKILL and SIGTERM. A crash is a result.
_KILLED = {129, 130, 137, 143, -2, -9, -15}
_TIMED_OUT = 124  # As `timeout` exits.


@dataclass(slots=True)
class ToolResult:
    """How a call ended. `handle` is the name under which more is heard of a command: its process, or its log."""

    output: str = ""
    exit_code: int | None = None
    failed: bool = False
    state: CommandState = "exited"
    cwd: str | None = None
    partial: bool = False
    handle: str | None = None
    hunks: list[Hunk] | None = None
    """What an edit of one file really changed."""

    def __post_init__(self) -> None:
        # These are assigned to a record without validation, so foreign types must be stopped here.
        if not (isinstance(self.output, str) and isinstance(self.cwd, str | None)):
            raise TypeError
        self.exit_code = None if self.exit_code is None else int(self.exit_code)


@dataclass(slots=True)
class Answer:
    """A result, with its place."""

    result: ToolResult
    ref: Ref
    at: datetime | None


@dataclass(slots=True)
class OpenCall:
    record: Command | ToolCall
    edits: list[tuple[Edit, FileEdit]]
    earlier_answer: Answer | None = None
    as_command: Callable[[ToolResult], tuple[Command, ToolResult] | None] | None = None
    """For a tool whose result may show that it ran a command."""


class Calls:
    """Emits each call once all is known of it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._waiting: dict[str, list[OpenCall]] = {}
        self._early: dict[str, Answer] = {}
        self._followed: dict[str, Command] = {}
        self.in_powershell: set[int] = set()
        """The steps of the commands that it ran."""

    def open(self, key: str, call: OpenCall) -> None:
        record = call.record
        # An id that comes back in a later row is being reused, so the earlier call will get no result.
        if key in self._waiting and str(self._waiting[key][0].record.ref) != str(record.ref):
            self._abandon(self._waiting.pop(key))
        early = call.earlier_answer = self._early.pop(key, None)
        if early and not (early.at and record.at and early.at < record.at):
            self._settle(call, early)
        else:
            self._waiting.setdefault(key, []).append(call)

    def answer(self, key: str, answer: Answer) -> None:
        if calls := self._waiting.get(key):
            self._settle(calls.pop(0), answer)
            if not calls:
                del self._waiting[key]
        else:
            self._early[key] = answer

    def poll(self, handle: str, answer: Answer, *, appends: bool, whole: bool) -> None:
        result = answer.result
        command = self._followed.pop(handle, None) if whole else self._followed.get(handle)
        if command is None:
            self._source.sink.learn(result.output)
            return
        result.output = command.output + result.output if appends else result.output or command.output
        if command.state == "running":
            self._end(command, answer)
        elif len(result.output) > len(command.output):  # Its log is often fetched after the news of its end.
            command.output = result.output
            command.output_partial |= bool(result.partial)
        if whole:
            self._source.emit(command)
        elif result.handle and result.handle != handle and result.handle not in self._followed:
            self._followed[result.handle] = self._followed.pop(handle)

    def show_log(self, handle: str, text: str, *, whole: bool) -> None:
        if not (command := self._followed.get(handle)):
            return
        if whole and len(text) >= len(command.output):
            command.output, command.output_partial = text, False
            return
        known = set(command.output.split("\n"))  # Two looks at a log overlap, and no summary must count twice.
        if new := [line for line in text.split("\n") if line not in known]:
            command.output = "\n".join(filter(None, (command.output.removesuffix("\n"), *new)))
            command.output_partial = True

    def close(self) -> None:
        for calls in self._waiting.values():
            self._abandon(calls)
        for command in self._followed.values():
            self._source.emit(command)

    def _abandon(self, calls: list[OpenCall]) -> None:
        for call in calls:
            if call.earlier_answer:
                self._settle(call, call.earlier_answer)
                continue
            if isinstance(call.record, Command):
                call.record.state, call.record.end_step = "unanswered", call.record.step
            self._source.emit(call.record)

    def _settle(self, call: OpenCall, answer: Answer) -> None:
        record, result = call.record, answer.result
        if call.as_command and (ran := call.as_command(result)):
            self._source.sink.learn(result.output)
            record, result = ran
            answer.result = result
        if isinstance(record, Command):
            self._end(record, answer)
            self._follow(record, result.handle)
            took_effect = record.state != "refused"
        else:
            self._source.sink.learn(result.output)
            record.failed = bool(result.failed)
            if not (took_effect := bool(call.edits) and not record.failed):
                self._source.emit(record)
        for _, change in call.edits:  # What is written is not stored, but a secret in it may be echoed.
            self._source.sink.learn(change.written())
        for edit, change in call.edits if took_effect else ():
            change.hunks = change.hunks if result.hunks is None else result.hunks
            change.describe(edit)
            self._source.emit(edit)

    def _follow(self, command: Command, handle: str | None) -> None:
        if not handle:
            self._source.emit(command)
            return
        if handle in self._followed:
            self._source.emit(self._followed.pop(handle))
        self._followed[handle] = command

    def _end(self, command: Command, answer: Answer) -> None:
        result = answer.result
        command.result_ref, command.ended_at, command.end_step = answer.ref, answer.at, self._source.next_step()
        command.output, command.exit_code = result.output, result.exit_code
        command.state = _exited_how(command) if result.state == "exited" else result.state
        command.failed = bool(result.failed or result.exit_code)
        command.cwd = result.cwd or command.cwd
        command.output_partial |= bool(result.partial)
        command.background |= result.state == "running"
        is_well = command.state == "exited" and not command.failed
        if is_well and command.step in self.in_powershell and may_hide_a_failure(command.text, command.output):
            command.state, command.exit_code = "unknown", None


def _exited_how(command: Command) -> CommandState:
    if command.exit_code == _TIMED_OUT and "timeout" in command.text:
        return "timeout"
    return "interrupted" if command.exit_code in _KILLED else "exited"
