"""Rollout files of the Codex CLI: a header, then items, bare in the first format and in an envelope since."""

import re
from collections.abc import Iterator
from datetime import timedelta

from reporter.model.base import Ref
from reporter.model.provenance import ToolVersion
from reporter.model.session import Session
from reporter.sources.codex_calls import Call, call_of, result_of
from reporter.sources.content import Row
from reporter.sources.sessions import Held, SessionReader
from reporter.sources.source import Source
from reporter.sources.transcript import Result, Transcript, parse_time, text_of

_CALLS = {"function_call", "custom_tool_call", "local_shell_call"}
_OUTPUTS = {"function_call_output", "custom_tool_call_output"}
_QUIET = {
    "compaction", "compaction_summary", "context_compaction", "ghost_snapshot", "image_generation_call", "reasoning",
    "tool_search_call", "tool_search_output", "web_search_call", "world_state",
}  # fmt: skip
_TOKENS = ("input_tokens", "output_tokens", "total_tokens")
# Codex puts its own instructions into user messages, each as one element or under this heading.
_INJECTED = re.compile(
    r"""\s*(?:\#\ AGENTS\.md\ instructions | </?image\b | <(?:\w{1,30}_(?:instructions|context|notification)
    | turn_aborted | skill | recommended_plugins)>)""",
    re.VERBOSE,
)
_CWD = re.compile(r"<cwd>([^<\n]+)</cwd>")
_TYPED_COMMAND = "<user_shell_command>\n<command>\n"
_COPYING_TAKES = timedelta(seconds=2)


class _Thread:
    """The rows of one session."""

    def __init__(self, source: Source, session: Session) -> None:
        self.transcript = Transcript(source, session)
        self.tokens: dict[str, int] = {}
        self.inherited_tokens: dict[str, int] = {}
        self._calls: dict[str, Call] = {}
        self._ends: dict[str, Result] = {}
        self._processes: dict[str, str] = {}
        self._ran_scripts = False

    def read(self, kind: str, item: Row) -> None:
        if kind == "message":
            self._message(item)
        elif kind in _CALLS:
            self._call(item.get("call_id") or item["id"], call_of(item))
        elif kind in _OUTPUTS:
            self._output(item["call_id"], item["output"])
        elif kind == "event_msg":
            self._event(item)
        elif kind == "turn_context":
            self.transcript.model(item.get("model"))
            self._move_to(item.get("cwd"))
        elif kind == "compacted":
            self.transcript.incident("The runtime compacted the conversation.")
        elif kind not in _QUIET:
            self.transcript.unknown(kind)

    def close(self) -> None:
        transcript = self.transcript
        for call, result in self._ends.items():
            transcript.result(call, result)
        transcript.usage(**{key: max(0, used - self.inherited_tokens.get(key, 0)) for key, used in self.tokens.items()})
        transcript.close()
        if self._ran_scripts:
            transcript.source.limit(
                "Codex ran commands from scripts. A script counts as one command, "
                "and has an exit code only if it printed one."
            )

    def _move_to(self, cwd: object) -> None:
        if isinstance(cwd, str):
            self.transcript.cwd = cwd
            self.transcript.session.cwd = self.transcript.session.cwd or cwd

    def _message(self, item: Row) -> None:
        if item["role"] == "assistant":
            self.transcript.say(text_of(item["content"]))
        elif item["role"] == "user":
            content = item["content"]
            texts = [content] if isinstance(content, str) else [text_of([block]) for block in content]
            if typed := "\n".join(filter(self._is_prompt, texts)):
                self.transcript.prompt(typed)

    def _is_prompt(self, text: str) -> bool:
        """Take in what Codex itself wrote as the user. Whatever is left is a prompt."""
        if text.startswith(_TYPED_COMMAND):
            command, _, result = text.removeprefix(_TYPED_COMMAND).partition("\n</command>\n<result>\n")
            self.transcript.command("typed", command, by="user")
            self.transcript.result("typed", result_of(result.rpartition("\n</result>")[0]))
            return False
        if text.startswith("<environment_context>") and (cwd := _CWD.search(text)):
            self._move_to(cwd[1])
        return not _INJECTED.match(text)

    def _call(self, name: str, call: Call) -> None:
        if self._calls.get(name) == call:
            return
        self._calls[name] = call
        if call.command is not None:
            self.transcript.command(name, call.command, call.cwd, patches=call.patches)
        else:
            self.transcript.tool(name, call.name, call.target or call.polls, call.patches)

    def _output(self, name: str, output: object) -> None:
        call, result, end = self._calls.pop(name, None), result_of(output), self._ends.pop(name, None)
        if call and call.command is None:
            # A patch that took effect has exit code 0 or says so; a refusal is free text.
            unapplied = bool(call.patches) and result.state == "unknown" and call.name == "apply_patch"
            failed = result.failed or (unapplied and not result.output.startswith("Success"))
            news = call.polls and (result.state != "unknown" or call.name != "write_stdin")
            self.transcript.result(name, Result("" if news else result.output, failed=failed and not news))
            if call.polls and news:
                self.transcript.poll(call.polls, result, appends=True)
            return
        if end and (result.exit_code is None or result.partial):
            result = end
        if result.handle:
            self._processes[name] = result.handle
        if call and call.name == "exec":
            self._ran_scripts = True
        self.transcript.result(name, result)

    def _event(self, event: Row) -> None:
        """Most events repeat an item. These say something more."""
        match event["type"]:
            case "token_count" if event.get("info"):
                total = event["info"]["total_token_usage"]
                self.tokens = {key: int(total[key]) for key in _TOKENS if key in total}
            case "exec_command_end":
                self._command_ended(event)
            case "turn_aborted":
                self.transcript.incident(f"The turn was aborted: {event.get('reason') or 'no cause was recorded'}.")
            case "thread_rolled_back":
                self.transcript.incident("The conversation was rolled back. What had run is still counted.")
            case "error":
                self.transcript.incident(f"The runtime reported an error: {event.get('message')}")

    def _command_ended(self, event: Row) -> None:
        name, declined = event["call_id"], event.get("status") == "declined"
        output = event.get("aggregated_output") or event.get("stdout", "") + event.get("stderr", "")
        result = Result(output, failed=True, state="refused") if declined else Result(output, event["exit_code"])
        if handle := self._processes.pop(name, None):
            self.transcript.poll(handle, result, whole=True)
        elif name in self._calls and self._calls[name].command is not None:
            self._ends[name] = result


class _File:
    """Hands each row to its thread. A fork opens with a copy of its parent's rows, under the time of the fork."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._threads: dict[str, _Thread] = {}
        self._thread: _Thread | None = None
        self._forked_from: str | None = None
        self._copy: _Thread | None = None
        self._copying = False

    def read(self, ref: Ref, row: Row) -> None:
        if "record_type" in row:
            return
        if _is_first_header(row):
            self._source.limit("This early Codex format records neither the model nor the time of each step.")
            self._header(ref, row, row["timestamp"])
            return
        kind, item, time = row["type"], row.get("payload", row), row.get("timestamp")
        if self._copying and self._copy_is_over(item, time):
            self._copying = False
        if kind == "session_meta":
            self._header(ref, item, time)
            return
        thread = self._thread or self._begin(Session(ref=ref, id=self._source.name, runtime="Codex"))
        self._thread, self._forked_from = thread, None
        kind = item["type"] if kind == "response_item" else kind
        if not self._copying:
            thread.transcript.row(ref, time)
            thread.read(kind, item)
        elif self._copy:
            self._copy.transcript.row(ref)
            self._copy.read(kind, item)
            thread.inherited_tokens = self._copy.tokens

    def close(self) -> None:
        for thread in self._threads.values():
            thread.close()

    def _header(self, ref: Ref, header: Row, time: object) -> None:
        if self._copying:  # The parent was a fork too.
            return
        session = Session(
            ref=ref,
            id=header["id"],
            runtime="Codex",
            version=header.get("cli_version"),
            agent=header.get("agent_role"),
            parent=parent_of(header),
            cwd=header.get("cwd"),
        )
        if self._thread and session.id == self._forked_from:
            self._begin_copy(self._thread, session)
            return
        self._thread = self._threads.get(session.id) or self._begin(session)
        self._thread.transcript.row(ref, time)
        self._forked_from = header.get("forked_from_id")
        if session.version:
            self._source.emit(ToolVersion(ref=ref, tool="codex", version=session.version))

    def _begin(self, session: Session) -> _Thread:
        thread = self._threads[session.id] = _Thread(self._source, session)
        return thread

    def _begin_copy(self, fork: _Thread, parent: Session) -> None:
        self._copying, self._copy = True, None
        fork.transcript.incident(f"The session was forked from {parent.id}.")
        if original := self._threads.get(parent.id):
            fork.inherited_tokens = original.tokens
        else:
            parent.lossy = True
            self._copy = self._begin(parent)
            self._source.limit("A Codex fork copies the steps of the session that it came from, without their times.")

    def _copy_is_over(self, item: Row, time: object) -> bool:
        if self._thread is None:
            return True
        fork = self._thread.transcript.session
        turn = item.get("turn_id")
        if turn and _is_time_ordered(turn) and _is_time_ordered(fork.id):
            return bool(turn > fork.id)
        return bool(time and fork.started_at and parse_time(time) - fork.started_at > _COPYING_TAKES)


def parent_of(header: Row) -> str | None:
    """The session that started this one as a sub-agent."""
    match header:
        case {"parent_thread_id": str(parent)} | {
            "source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}
        }:
            return parent
    return None


def _is_time_ordered(name: str) -> bool:
    """A UUID of version 7 sorts by the time at which it was made."""
    return name[13:15] == "-7"


def _is_first_header(row: Row) -> bool:
    return "type" not in row and {"id", "timestamp", "instructions"} <= row.keys()


def _is_row(row: Row) -> bool:
    enveloped = row.get("type") in ("session_meta", "response_item", "turn_context") and isinstance(
        row.get("payload"), dict
    )
    return enveloped or _is_first_header(row) or row == {"record_type": "state"}


def _holds(source: Source) -> Iterator[Held]:
    copied = set()
    for row in source.first_rows:
        header = row["payload"] if row.get("type") == "session_meta" else row if _is_first_header(row) else None
        if header and header["id"] not in copied:
            yield Held(header["id"], parent=parent_of(header))
        if header:
            copied.add(header.get("forked_from_id"))


def _read(source: Source) -> None:
    file = _File(source)
    source.each_row(file.read)
    file.close()


READER = SessionReader("Codex session", lambda source: any(map(_is_row, source.first_rows)), _read, holds=_holds)
