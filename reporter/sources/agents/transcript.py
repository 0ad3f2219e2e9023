"""Turns an agent's messages into records. Every session format reads into this, and only translates its rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter

from reporter.model.base import Ref, Time, Usage
from reporter.model.session import Command, CommandState, Edit, Incident, Session, Statement, ToolCall
from reporter.sources.bounds import label
from reporter.sources.json_text import Row
from reporter.sources.source import Source

_any_time = TypeAdapter[datetime](Time).validate_python
_UTC_TIME_LENGTH = len("2026-07-05T09:00:00.000Z")
_LARGEST_AMOUNT = 1e15
# Anything longer is left out, not cut: half of a secret would escape redaction.
_LONGEST_NAME, _LONGEST_PATH = 200, 4096
_TEXT_BLOCKS = ("text", "input_text", "output_text")


@dataclass(slots=True)
class ToolResult:
    """How a call ended. With state "running", `handle` is the name under which it is polled."""

    output: str = ""
    exit_code: int | None = None
    failed: bool = False
    state: CommandState = "exited"
    cwd: str | None = None
    partial: bool = False
    handle: str | None = None

    def __post_init__(self) -> None:
        # These are assigned to a record without validation, so foreign types must be stopped here.
        if not (isinstance(self.output, str) and isinstance(self.cwd, str | None)):
            raise TypeError
        self.exit_code = None if self.exit_code is None else int(self.exit_code)


class UnknownRows(Counter[str]):
    """The kinds of row that a reader has not met."""

    def note(self, kind: object) -> None:
        self[label(kind)] += 1

    def report(self, source: Source) -> None:
        if self:
            kinds = ", ".join(f"`{kind}` ({count})" for kind, count in self.most_common(10))
            source.limit(f"Rows of a type that this reader does not know were passed over: {kinds}.")


def parse_time(given: object) -> datetime:
    """Reads ISO text in any zone, and epoch seconds or milliseconds."""
    if type(given) is str and len(given) == _UTC_TIME_LENGTH and given[-1] == "Z":  # Most rows: 0.6 µs against 4.7.
        return datetime.fromisoformat(given)
    return _any_time(given)


def text_of(content: str | list[Row] | None) -> str:
    """The text of a message's content, which is a string or a list of blocks. Images and thinking have none."""
    if isinstance(content, str):
        return content
    return "\n".join([block["text"] for block in content or () if block["type"] in _TEXT_BLOCKS])


def text_arguments(arguments: object) -> dict[str, str]:
    """A call's arguments that are text. A model can send anything: the runtime refuses it, and the row is whole."""
    return {k: v for k, v in arguments.items() if isinstance(v, str)} if isinstance(arguments, dict) else {}


@dataclass(slots=True)
class _TimedResult:
    result: ToolResult
    ref: Ref
    at: datetime | None


@dataclass(slots=True)
class _Call:
    record: Command | ToolCall
    edits: list[Edit]
    earlier_result: _TimedResult | None = None


def _edits(place: Row, paths: Iterable[str], tool: str, cwd: str | None) -> list[Edit]:
    return [Edit(**place, path=path, tool=tool, cwd=cwd) for path in paths if len(path) <= _LONGEST_PATH]


class Transcript:
    """One session. Call `row` for each row, then the methods for what it holds, and `close` at the end."""

    def __init__(self, source: Source, session: Session) -> None:
        self.source, self.session = source, session
        self.cwd = session.cwd
        self._ref = session.ref
        self._at: datetime | None = None
        self._waiting: dict[str, list[_Call]] = {}
        self._early: dict[str, _TimedResult] = {}
        self._background: dict[str, Command] = {}
        self._last_said: Statement | None = None
        self._last: datetime | None = None
        self._models: dict[str, None] = {}
        self._usage: dict[str, float] = {}
        self._unknown = UnknownRows()

    def row(self, ref: Ref, time: object = None) -> None:
        """Move to the next row."""
        self._ref, self._at = ref, None if time is None else parse_time(time)
        if at := self._at:
            self.source.note_time(ref, at)
            if self._last is None or at > self._last:
                self._last = at
            if not self.session.started_at or at < self.session.started_at:
                self.session.started_at = at

    def model(self, name: object) -> None:
        if name and isinstance(name, str) and len(name) <= _LONGEST_NAME:
            self._models[name] = None

    def usage(self, **amounts: float | None) -> None:
        """Add to the fields of `Usage`. A figure that cannot be one counts as not recorded."""
        for name, amount in amounts.items():
            if amount is not None and 0 <= amount < _LARGEST_AMOUNT:
                self._usage[name] = self._usage.get(name, 0) + (amount if name == "cost_usd" else int(amount))

    def unknown(self, kind: str) -> None:
        """Count a kind of row that the reader has not met. The report says so."""
        self._unknown.note(kind)

    def prompt(self, text: str) -> None:
        self._release_statement(ends_turn=True)
        if text.strip():
            self.source.emit(Statement(**self._place(), speaker="user", text=text))

    def say(self, text: str) -> None:
        if text.strip():
            self._release_statement(ends_turn=False)
            self._last_said = Statement(**self._place(), speaker="agent", text=text)

    def incident(self, text: str) -> None:
        self.source.emit(Incident(**self._place(), text=text))

    def command(
        self,
        call: str,
        text: str,
        cwd: str | None = None,
        by: Literal["agent", "user"] = "agent",
        patches: Iterable[str] = (),
    ) -> None:
        """A shell command. `patches` are files that the same call changes in a way that `text` does not show."""
        place, cwd = self._place(), cwd or self.cwd
        changes = _edits(place, patches, "apply_patch", cwd)
        self._open(call, _Call(Command(**place, text=text, cwd=cwd, by=by), changes))
        self.session.tool_calls += by == "agent"

    def tool(
        self, call: str, name: str, target: str | None = None, edits: Iterable[str] = (), cwd: str | None = None
    ) -> None:
        """A call that is not a command. `edits` are the files that it changes if it succeeds."""
        place = self._place()
        name = name if len(name) <= _LONGEST_NAME else "unknown"
        target = target if target and len(target) <= _LONGEST_PATH else None
        changes = _edits(place, edits, name, cwd or self.cwd)
        self._open(call, _Call(ToolCall(**place, tool=name, target=target), changes))
        self.session.tool_calls += 1

    def result(self, call: str, result: ToolResult) -> None:
        answer = _TimedResult(result, self._ref, self._at)
        if calls := self._waiting.get(call):
            self._settle(calls.pop(0), answer)
            if not calls:
                del self._waiting[call]
        else:
            self._early[call] = answer

    def poll(self, handle: str, result: ToolResult, *, appends: bool = False, whole: bool = False) -> None:
        """News of a backgrounded command: all its output so far or, with `appends`, what is new.

        With `whole` the news is complete, and later news is passed over.
        """
        command = self._background.pop(handle, None) if whole else self._background.get(handle)
        if command is None:
            self.source.sink.learn(result.output)
            return
        result.output = command.output + result.output if appends else result.output or command.output
        if command.state == "running":
            self._end(command, _TimedResult(result, self._ref, self._at))
        elif len(result.output) > len(command.output):  # Its log is often fetched after the news of its end.
            command.output = result.output
            command.output_partial |= bool(result.partial)
        if whole:
            self.source.emit(command)
        elif result.handle and result.handle != handle and result.handle not in self._background:
            self._background[result.handle] = self._background.pop(handle)

    def close(self) -> None:
        for calls in self._waiting.values():
            self._abandon(calls)
        for command in self._background.values():
            self.source.emit(command)
        self._release_statement(ends_turn=True)
        if self._usage:
            self.session.usage = Usage.model_validate(self._usage)
        self.session.ended_at, self.session.models = self._last, list(self._models)
        self._unknown.report(self.source)
        self.source.emit(self.session)

    def _place(self) -> Row:
        return {"ref": self._ref, "session": self.session.id, "step": self.source.next_step(), "at": self._at}

    def _release_statement(self, *, ends_turn: bool) -> None:
        if self._last_said:
            self._last_said.ends_turn = ends_turn
            self.source.emit(self._last_said)
            self._last_said = None

    def _open(self, key: str, call: _Call) -> None:
        # An id that comes back in a later row is being reused, so the earlier call will get no result.
        if key in self._waiting and self._waiting[key][0].record.ref != self._ref:
            self._abandon(self._waiting.pop(key))
        early = call.earlier_result = self._early.pop(key, None)
        if early and not (early.at and self._at and early.at < self._at):
            self._settle(call, early)
        else:
            self._waiting.setdefault(key, []).append(call)

    def _abandon(self, calls: list[_Call]) -> None:
        for call in calls:
            if call.earlier_result:
                self._settle(call, call.earlier_result)
                continue
            if isinstance(call.record, Command):
                call.record.state, call.record.end_step = "unanswered", call.record.step
            self.source.emit(call.record)

    def _settle(self, call: _Call, answer: _TimedResult) -> None:
        if isinstance(call.record, Command):
            self._settle_command(call.record, call.edits, answer)
            return
        self.source.sink.learn(answer.result.output)
        call.record.failed = bool(answer.result.failed)
        for record in call.edits if call.edits and not answer.result.failed else [call.record]:
            self.source.emit(record)

    def _settle_command(self, command: Command, edits: list[Edit], answer: _TimedResult) -> None:
        self._end(command, answer)
        handle = answer.result.handle if command.state == "running" else None
        if handle and handle in self._background:
            self.source.emit(self._background.pop(handle))
        if handle:
            self._background[handle] = command
        else:
            self.source.emit(command)
        for edit in edits if command.state != "refused" else ():
            self.source.emit(edit)

    def _end(self, command: Command, answer: _TimedResult) -> None:
        result = answer.result
        command.result_ref, command.ended_at, command.end_step = answer.ref, answer.at, self.source.next_step()
        command.output, command.exit_code, command.state = result.output, result.exit_code, result.state
        command.failed = bool(result.failed or result.exit_code)
        command.cwd = result.cwd or command.cwd
        command.output_partial |= bool(result.partial)
        command.background |= result.state == "running"
