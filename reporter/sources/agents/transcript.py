"""Turns an agent's messages into records. Every session format reads into this, and only translates its rows."""

import json
import os.path
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Literal
from weakref import ref as weakly

from reporter.model.base import Ref, Usage
from reporter.model.session import Command, Edit, Incident, Session, Statement, ToolCall
from reporter.sources.agents.calls import Answer, Calls, OpenCall, ToolResult
from reporter.sources.agents.edits import FileEdit
from reporter.sources.agents.powershell import is_on_windows
from reporter.sources.agents.rows import parse_time
from reporter.sources.agents.tool_runs import AskedRun, asked_run
from reporter.sources.json_text import Row
from reporter.sources.source import Source

COMPACTED, INTERRUPTED = "The runtime compacted the conversation.", "The user interrupted the agent."
REWOUND = "The user rewound the session."
"""Every agent's incidents of these kinds have the same words."""

_LARGEST_AMOUNT = 1e15
# Anything longer is left out, not cut: half of a secret would escape redaction.
_LONGEST_NAME, _LONGEST_PATH = 200, 4096
# No source says that it waits for permission, or that the machine sleeps. A longer silence is taken for that.
_LONGEST_STEP_SECONDS = 30 * 60


def short_name(name: object) -> str | None:
    """A branch, a title or an id that is fit to be stored."""
    return name if isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME else None


class Transcript:
    """One session. Call `row` for each row, then the methods for what it holds, and `close` at the end."""

    def __init__(self, source: Source, session: Session) -> None:
        self.source, self.session = source, session
        self.cwd = session.cwd
        self.branch: str | None = None
        """Set it only where each row records it."""
        self.inherited = False
        """The rows are a parent's history."""
        self._ref, self._parts = session.ref, 0
        self.at: datetime | None = None
        self._calls = Calls(source)
        self._steps: list[Edit | weakly[Statement] | weakly[Command]] = []
        """For a rewind. What the collector leaves out is let go."""
        self._last_said: Statement | None = None
        self._last: datetime | None = None
        self._busy_until: datetime | None = None
        self._seconds_at_work: float | None = None
        self._models: dict[str, None] = {}
        self._usage: dict[str, float] = {}

    def row(self, ref: Ref, time: object = None, *, in_order: bool = True) -> None:
        """Move to the next row. It is not `in_order` if the agent is known to write it later than it dates it."""
        if ref is not self._ref:
            self._ref, self._parts = ref, 0
        at = self.at = None if time is None else parse_time(time)
        if at:
            if in_order:
                self.source.note_time(ref, at, self.session.id)
            if self._last is None or at > self._last:
                self._last = at
            if not self.session.started_at or at < self.session.started_at:
                self.session.started_at = at

    def folder_at(self, path: str | None) -> str | None:
        """Resolve a folder that a call may name from the working one."""
        return path and os.path.normpath(os.path.join(self.cwd or "", path))  # noqa: PTH118

    def model(self, name: object) -> None:
        if name := short_name(name):
            self._models[name] = None

    def title(self, text: object) -> None:
        self.session.title = short_name(text) or self.session.title

    def usage(self, **amounts: float | None) -> None:
        """Add to the fields of `Usage`, but for the total. A figure that cannot be one counts as not recorded."""
        for name, amount in amounts.items():
            if amount is not None and 0 <= amount < _LARGEST_AMOUNT:
                self._usage[name] = self._usage.get(name, 0) + (amount if name == "cost_usd" else int(amount))

    def begin_turn(self) -> None:
        """The agent had stopped, and something wakes it: a prompt, or news of a background task."""
        self._release_statement(ends_turn=True)
        self._busy_until = self.at

    def prompt(self, text: str) -> None:
        self.begin_turn()
        if text.strip():
            self.source.emit(self._statement("user", text))

    def feedback(self, text: str) -> None:
        """A hook sends the agent back to work, within the same turn."""
        if text.strip():
            self.source.emit(self._statement("hook", text))

    def say(self, text: str) -> None:
        if text.strip():
            self._release_statement(ends_turn=False)
            self._at_work()
            self._last_said = self._statement("agent", text)

    def incident(self, text: str) -> None:
        self.source.emit(Incident(**self.place(), text=text))

    def command(
        self,
        call: str,
        text: str,
        cwd: str | None = None,
        by: Literal["agent", "user"] = "agent",
        patches: Iterable[FileEdit] = (),
        place: Row | None = None,
        shell: str | None = None,
    ) -> None:
        """Record a shell command. `patches` are what the same call changes in a way that `text` does not show.

        An agent that does not name its `shell` is taken to use PowerShell on Windows.
        """
        place, cwd = place or self.place(), cwd or self.cwd
        command = Command(**place, text=text, cwd=cwd, by=by, call=short_name(call) if by == "agent" else None)
        self._steps.append(weakly(command))
        if shell.lower() == "powershell" if shell else is_on_windows(cwd):
            self._calls.in_powershell.add(command.step)
        self._calls.open(call, OpenCall(command, self._edits(place, patches, "apply_patch", cwd, shares_ref=False)))
        if by == "agent":
            self.session.tool_calls += 1
            self._at_work()
        else:
            self._busy_until = self.at

    def tool(
        self,
        call: str,
        name: str,
        target: str | None = None,
        edits: Iterable[FileEdit] = (),
        cwd: str | None = None,
        place: Row | None = None,
        arguments: object = None,
    ) -> None:
        """A call of any tool but the shell. `edits` are what it changes if it succeeds.

        With its `arguments`, it becomes a command if it turns out to have run one.
        """
        place, name = place or self.place(), short_name(name) or "unknown"
        target = target if target and len(target) <= _LONGEST_PATH else None
        changes = self._edits(place, edits, name, cwd or self.cwd, shares_ref=True)
        asked = None if changes or arguments is None else asked_run(name, arguments)
        as_command = self._as_command(asked, place, arguments) if asked else None
        self._calls.open(call, OpenCall(ToolCall(**place, tool=name, target=target), changes, as_command=as_command))
        self.session.tool_calls += 1
        self._at_work()

    def result(self, call: str, result: ToolResult) -> None:
        if result.state != "refused":  # It waited for the user's no.
            self._at_work()
        self._busy_until = self.at
        self._calls.answer(call, Answer(result, self._next_ref(), self.at))

    def poll(self, handle: str, result: ToolResult, *, appends: bool = False, whole: bool = False) -> None:
        """News of a backgrounded command: all its output so far or, with `appends`, what is new.

        With `whole` the news is complete, and later news is passed over.
        """
        self._calls.poll(handle, Answer(result, self._next_ref(), self.at), appends=appends, whole=whole)

    def show_log(self, handle: str, text: str, *, whole: bool) -> None:
        """The agent looked at the file that holds a command's output: at all of it so far, or at some lines."""
        self._calls.show_log(handle, text, whole=whole)

    def place(self) -> Row:
        """The place of the next step. Keep it for a call that can be recorded only when more is known."""
        step, session = self.source.next_step(), self.session.id
        return {"ref": self._next_ref(), "session": session, "step": step, "at": self.at, "branch": self.branch}

    def mark(self) -> int:
        """This point of the session."""
        return len(self._steps)

    def edited_between(self, since: int, until: int) -> set[str]:
        return {step.path for step in self._steps[since:until] if isinstance(step, Edit)}

    def rewind(self, since: int) -> None:
        """The user takes back what was said and edited since a mark."""
        self.incident(REWOUND)
        self.undo(since, self.mark())

    def undo(self, since: int, until: int) -> None:
        """What was said and edited between two marks was taken back. What commands did to files stays."""
        edited = False
        for step in self._kept(since, until):
            edited |= isinstance(step, Edit)
            step.rewound = edited or not isinstance(step, Command)

    def hand_down(self) -> None:
        """All that was said so far turns out to be the history of another session."""
        for step in self._kept(0, self.mark()):
            if isinstance(step, Statement):
                step.inherited = True

    def close(self) -> None:
        self._calls.close()
        self._release_statement(ends_turn=True)
        session, usage = self.session, self._usage
        if tokens := [amount for name, amount in usage.items() if name != "cost_usd"]:
            usage["total_tokens"] = sum(tokens)
        session.usage = Usage.model_validate(usage) if usage else None
        session.ended_at, session.models = self._last, list(self._models)
        session.seconds_at_work = None if self._seconds_at_work is None else round(self._seconds_at_work)
        self.source.emit(session)

    def _as_command(
        self, asked: AskedRun, place: Row, arguments: object
    ) -> Callable[[ToolResult], tuple[Command, ToolResult] | None]:
        command = Command(**place, text="", cwd=self.folder_at(asked.cwd) or self.cwd)
        self._steps.append(weakly(command))
        self.source.sink.learn(json.dumps(arguments))  # A secret among its settings may be echoed.

        def ended(reply: ToolResult) -> tuple[Command, ToolResult] | None:
            if not (ran := asked.ended(reply)):
                return None
            command.text = ran[0]
            return command, ran[1]

        return ended

    def _kept(self, since: int, until: int) -> Iterator[Statement | Command | Edit]:
        return filter(None, (step if isinstance(step, Edit) else step() for step in self._steps[since:until]))

    def _next_ref(self) -> Ref:
        self._parts += 1
        return self._ref if self._parts == 1 else self._ref.model_copy(update={"part": self._parts})

    def _statement(self, speaker: Literal["user", "agent", "hook"], text: str) -> Statement:
        statement = Statement(**self.place(), speaker=speaker, text=text, inherited=self.inherited)
        self._steps.append(weakly(statement))
        return statement

    def _edits(
        self, place: Row, changes: Iterable[FileEdit], tool: str, cwd: str | None, *, shares_ref: bool
    ) -> list[tuple[Edit, FileEdit]]:
        """With `shares_ref` the first takes the call's place, as the call is not stored beside its edits."""
        found: list[tuple[Edit, FileEdit]] = []
        for change in changes:
            if len(change.path) <= _LONGEST_PATH:
                own = place if shares_ref and not found else place | {"ref": self._next_ref()}
                found.append((edit := Edit(**own, path=change.path, tool=tool, cwd=cwd), change))
                self._steps.append(edit)
        return found

    def _at_work(self) -> None:
        """The agent has been busy from the last step or prompt up to this row."""
        at, since = self.at, self._busy_until
        if at and since:
            seconds = (at - since).total_seconds()
            if seconds < 0:
                return
            self._seconds_at_work = (self._seconds_at_work or 0) + (seconds if seconds <= _LONGEST_STEP_SECONDS else 0)
        self._busy_until = at or since

    def _release_statement(self, *, ends_turn: bool) -> None:
        if self._last_said:
            self._last_said.ends_turn = ends_turn
            self.source.emit(self._last_said)
            self._last_said = None
