"""The rows of one agent of Claude Code: the main one, or a sub-agent."""

import re
from dataclasses import dataclass
from typing import Literal

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.claude.logs import LOGS, lines_read, look_at, read_saved_output
from reporter.sources.agents.claude.repeats import Replies
from reporter.sources.agents.claude.results import command_result, edit_hunks, notified_result, polled_result, tagged
from reporter.sources.agents.claude.rewinds import Backups, Rewinds
from reporter.sources.agents.edits import tool_edit
from reporter.sources.agents.hooks import SHELL_TOOLS
from reporter.sources.agents.rows import text_arguments, text_of
from reporter.sources.agents.transcript import COMPACTED, INTERRUPTED, Transcript, short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.source import Source

_EDIT_TOOLS = {"Edit", "MultiEdit", "Write", "NotebookEdit"}
_POLL_TOOLS = {"BashOutput", "TaskOutput"}
_STOP_TOOLS = {"KillShell", "KillBash", "TaskStop"}
_AGENT_TOOLS = {"Task", "Agent"}
_TARGET_KEYS = ("file_path", "notebook_path", "bash_id", "shell_id", "task_id", "subagent_type", "skill", "path")
_NOT_TYPED = ("<system-reminder>", "<local-command-", "<ide_", "<user-prompt-submit-hook>")
_HOOK_FEEDBACK = re.compile(r"[A-Z]\w{1,30} hook feedback:\s*")


@dataclass(frozen=True, slots=True)
class _Pending:
    kind: Literal["command", "edit", "poll", "stop", "read", "other"]
    log: str = ""
    """The task, or the file of output, that the call is about."""
    whole: bool = False


_COMMAND, _EDIT, _OTHER = _Pending("command"), _Pending("edit"), _Pending("other")


def branch_of(row: Row) -> str | None:
    name = row.get("gitBranch")
    return None if name == "HEAD" else short_name(name)


class Conversation:
    def __init__(self, source: Source, session: Session, backups: Backups) -> None:
        self.transcript = Transcript(source, session)
        self.rewinds = Rewinds(self.transcript, backups)
        self.delegated = False
        self._pending: dict[str, _Pending] = {}
        self._replies = Replies(self.transcript)
        self._place: tuple[object, object] | None = None

    def read(self, ref: Ref, row: Row) -> None:
        transcript, kind = self.transcript, row["type"]
        from_model = (
            kind == "assistant" and not row.get("isApiErrorMessage") and row["message"].get("model") != "<synthetic>"
        )
        # Every other row is dated when it is made, and may wait long to be written.
        transcript.row(ref, row.get("timestamp"), in_order=from_model)
        if (place := (row.get("cwd"), row.get("gitBranch"))) != self._place:  # So that steps share these texts.
            self._place, transcript.branch = place, branch_of(row)
            transcript.cwd = place[0] if isinstance(place[0], str) else transcript.cwd
        transcript.inherited = "forkedFrom" in row
        if transcript.inherited:
            transcript.session.forked_from = short_name(as_object(row["forkedFrom"]).get("sessionId"))
        if from_model:
            self._reply(ref, row["message"])
        elif kind == "user":
            self._user(row)
        elif row.get("subtype") == "compact_boundary":
            transcript.incident(COMPACTED)
        elif kind == "assistant":
            if row.get("isApiErrorMessage"):
                transcript.incident(f"The model call failed: {text_of(row['message']['content'])}")
        else:
            self.rewinds.aside(row)
            if kind == "attachment" and row["attachment"].get("type") == "queued_command":
                self._heard(text_of(row["attachment"].get("prompt")), {})

    def notified(self, text: str) -> None:
        for notice in text.split("<task-notification>")[1:]:
            self.transcript.poll(tagged(notice, "task-id") or "", notified_result(notice))

    def close(self) -> None:
        self._replies.close()
        self.rewinds.close()
        self.transcript.close()

    def _reply(self, ref: Ref, message: Row) -> None:
        content, reply = message["content"], message.get("id")
        self.transcript.model(message.get("model"))
        self.transcript.say(text_of(content))
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use" and self._replies.is_new_call(reply, block["id"]):
                self._pending[block["id"]] = self._call(block["id"], block["name"], block.get("input"))
        if usage := message.get("usage"):
            self._replies.note_usage(reply or ref, usage)

    def _call(self, call: str, name: str, arguments: object) -> _Pending:
        given = text_arguments(arguments)
        if name in SHELL_TOOLS and "command" in given:
            self.transcript.command(call, given["command"], shell=name)
            shown = LOGS.shown_by(given["command"])
            return _Pending("command", *shown) if shown else _COMMAND
        target = next(filter(None, map(given.get, _TARGET_KEYS)), "")
        edits = [tool_edit(target, arguments)] if target and name in _EDIT_TOOLS else []
        self.transcript.tool(call, name, target or None, edits, arguments=arguments if "__" in name else None)
        self.delegated |= name in _AGENT_TOOLS
        if name in _POLL_TOOLS or name in _STOP_TOOLS:
            return _Pending("poll" if name in _POLL_TOOLS else "stop", target)
        if name == "Read" and (log := LOGS.named_in(target)):
            return _Pending("read", log)
        return _EDIT if edits else _OTHER

    def _user(self, row: Row) -> None:
        content = row["message"]["content"]
        typed, answers = [], False
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "tool_result":
                answers = True
                self._result(block, as_object(row.get("toolUseResult")))
            elif block["type"] == "text" and not block["text"].startswith(_NOT_TYPED):
                typed.append(block["text"])
        if typed and not row.get("isCompactSummary"):
            self._heard("\n".join(typed), {} if answers and not row.get("isMeta") else row)
        elif not answers:
            self.rewinds.aside(row)

    def _heard(self, text: str, row: Row) -> None:
        """Text in the user's role. `row` is empty where the text has no row of its own."""
        transcript = self.transcript
        if text.startswith(("<task-notification>", "[SYSTEM NOTIFICATION")):
            if row:  # Within a turn, it comes as an attachment.
                transcript.begin_turn()
            self.notified(text)
        elif text.startswith("<bash-input>"):
            transcript.command("typed", tagged(text, "bash-input") or "", by="user")
        elif text.startswith(("<bash-stdout>", "<bash-stderr>")):
            streams = (tagged(text, "bash-stdout"), tagged(text, "bash-stderr"))
            transcript.result("typed", ToolResult("\n".join(filter(None, streams)), state="unknown"))
        elif text.startswith("[Request interrupted by user"):
            transcript.incident(INTERRUPTED)
        elif feedback := _HOOK_FEEDBACK.match(text):
            transcript.feedback(text[feedback.end() :])
        elif text.startswith(("<command-name>", "<command-message>")):
            if text.startswith("<command-message>"):  # The others, such as `/exit`, never reach the model.
                self.rewinds.prompt(row)
            transcript.prompt(" ".join(filter(None, (tagged(text, "command-name"), tagged(text, "command-args")))))
        elif row.get("isMeta"):
            self.rewinds.aside(row)
        else:
            self.rewinds.prompt(row)
            transcript.prompt(text)

    def _result(self, block: Row, details: Row) -> None:
        transcript = self.transcript
        call, text, failed = block["tool_use_id"], text_of(block.get("content")), bool(block.get("is_error"))
        # A result can come before its call. Read as a command's, it also serves any other tool.
        pending = self._pending.pop(call, _COMMAND)
        if pending.kind == "command":
            self._command_ended(call, command_result(text, failed, details), pending)
            return
        hunks = edit_hunks(details) if pending.kind == "edit" else None
        transcript.result(call, ToolResult(text, failed=failed, hunks=hunks))
        if failed:
            return
        if pending.kind == "poll":  # `BashOutput` gives what is new, `TaskOutput` everything.
            transcript.poll(pending.log, polled_result(text), appends="<task_id>" not in text[:200])
        elif pending.kind == "stop":
            transcript.poll(pending.log, ToolResult(state="interrupted"))
        elif pending.kind == "read":
            lines, whole = lines_read(text, details)
            look_at(transcript, pending.log, lines, whole=whole)

    def _command_ended(self, call: str, result: ToolResult, pending: _Pending) -> None:
        transcript, session = self.transcript, self.transcript.session
        if result.handle and result.state != "running":
            read_saved_output(transcript.source, session.parent or session.id, result)
        if result.failed and result.state == "exited" and result.exit_code is None:
            transcript.source.limit("Claude Code marked some commands as failed without their exit code.")
        transcript.result(call, result)
        if pending.log and result.exit_code == 0:
            look_at(transcript, pending.log, result.output, whole=pending.whole and not result.partial)
