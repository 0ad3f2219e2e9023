"""Session files of Claude Code: no header, and each row names its session. A sub-agent is a session of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reporter.model.base import Ref
from reporter.model.provenance import ToolVersion
from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.claude.results import command_result, notified_result, polled_result, tagged
from reporter.sources.agents.edits import tool_edit
from reporter.sources.agents.rows import UnknownRows, text_arguments, text_of
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import Transcript, short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.reader import has_row, rows_into
from reporter.sources.source import Source

_CONVERSATION_ROWS = {"user", "assistant", "system", "attachment"}
# `progress` repeats what a sub-agent's own rows hold.
_QUIET_ROWS = {
    "agent-color", "agent-name", "agent-setting", "ai-title", "attribution-snapshot", "content-replacement",
    "custom-title", "file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress",
    "summary", "tag", "task-summary", "worktree-state",
}  # fmt: skip
_SHELL_TOOLS = {"Bash", "PowerShell"}
_EDIT_TOOLS = {"Edit", "MultiEdit", "Write", "NotebookEdit"}
_POLL_TOOLS = {"BashOutput", "TaskOutput"}
_STOP_TOOLS = {"KillShell", "KillBash", "TaskStop"}
_AGENT_TOOLS = {"Task", "Agent"}
_TARGET_KEYS = ("file_path", "notebook_path", "bash_id", "shell_id", "task_id", "subagent_type", "skill", "path")
_TOKENS = {
    "output_tokens": "output_tokens",
    "input_tokens": "input_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}
_NOT_TYPED = ("<system-reminder>", "<local-command-", "<ide_", "<user-prompt-submit-hook>")
_TASK_LOG = re.compile(r"[/\\]tasks[/\\]([\w-]{1,64})\.output$")
_SESSION_FILE = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(slots=True)
class _Pending:
    kind: Literal["command", "poll", "stop", "log", "other"]
    task: str = ""


class _Conversation:
    """The rows of one agent: the main one, or a sub-agent."""

    def __init__(self, source: Source, session: Session) -> None:
        self.transcript = Transcript(source, session)
        self.delegated = self.lacks_codes = False
        self._pending: dict[str, _Pending] = {}
        self._calls: set[tuple[str | None, str]] = set()
        self._usage: dict[object, list[int]] = {}

    def read(self, ref: Ref, row: Row) -> None:
        transcript = self.transcript
        transcript.row(ref, row.get("timestamp"))
        if isinstance(cwd := row.get("cwd"), str):
            transcript.cwd = cwd
        transcript.branch = _branch(row)
        match row["type"]:
            case "assistant":
                self._assistant(ref, row)
            case "user":
                self._user(row)
            case "system" if row.get("subtype") == "compact_boundary":
                transcript.incident("The runtime compacted the conversation.")
            case "attachment" if row["attachment"].get("type") == "queued_command":
                self._heard(text_of(row["attachment"].get("prompt")))

    def notified(self, text: str) -> None:
        for notice in text.split("<task-notification>")[1:]:
            self.transcript.poll(tagged(notice, "task-id") or "", notified_result(notice))

    def close(self) -> None:
        for tokens in self._usage.values():
            self.transcript.usage(**dict(zip(_TOKENS, tokens, strict=True)))
        self.transcript.close()

    def _assistant(self, ref: Ref, row: Row) -> None:
        transcript, message = self.transcript, row["message"]
        content, reply = message["content"], message.get("id")
        if row.get("isApiErrorMessage"):
            transcript.incident(f"The model call failed: {text_of(content)}")
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        transcript.model(message.get("model"))
        transcript.say(text_of(content))
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use" and (reply is None or (reply, block["id"]) not in self._calls):
                self._calls.add((reply, block["id"]))
                self._call(block["id"], block["name"], block.get("input"))
        if usage := message.get("usage"):  # Each row of a reply repeats its usage, as counted so far.
            tokens = [int(usage.get(key) or 0) for key in _TOKENS.values()]
            self._usage[reply or ref] = max(tokens, self._usage.get(reply or ref, tokens))

    def _call(self, call: str, name: str, arguments: object) -> None:
        given = text_arguments(arguments)
        if name in _SHELL_TOOLS and "command" in given:
            self._pending[call] = _Pending("command")
            self.transcript.command(call, given["command"])
            return
        target = next(filter(None, map(given.get, _TARGET_KEYS)), "")
        if name in _POLL_TOOLS or name in _STOP_TOOLS:
            self._pending[call] = _Pending("poll" if name in _POLL_TOOLS else "stop", target)
        elif name == "Read" and (log := _TASK_LOG.search(target[-100:])):
            self._pending[call] = _Pending("log", log[1])
        else:
            self._pending[call] = _Pending("other")
        self.delegated |= name in _AGENT_TOOLS
        self.transcript.tool(
            call, name, target or None, [tool_edit(target, arguments)] if target and name in _EDIT_TOOLS else ()
        )

    def _user(self, row: Row) -> None:
        content = row["message"]["content"]
        typed = []
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "tool_result":
                self._result(block, as_object(row.get("toolUseResult")))
            elif block["type"] == "text" and not block["text"].startswith(_NOT_TYPED):
                typed.append(block["text"])
        if typed and not row.get("isCompactSummary"):
            self._heard("\n".join(typed), from_runtime=bool(row.get("isMeta")))

    def _heard(self, text: str, *, from_runtime: bool = False) -> None:
        transcript = self.transcript
        if text.startswith(("<task-notification>", "[SYSTEM NOTIFICATION")):
            self.notified(text)
        elif text.startswith("<bash-input>"):
            transcript.command("typed", tagged(text, "bash-input") or "", by="user")
        elif text.startswith(("<bash-stdout>", "<bash-stderr>")):
            streams = (tagged(text, "bash-stdout"), tagged(text, "bash-stderr"))
            transcript.result("typed", ToolResult("\n".join(filter(None, streams)), state="unknown"))
        elif text.startswith("[Request interrupted by user"):
            transcript.incident("The user interrupted the agent.")
        elif text.startswith(("<command-name>", "<command-message>")):
            transcript.prompt(" ".join(filter(None, (tagged(text, "command-name"), tagged(text, "command-args")))))
        elif not from_runtime:
            transcript.prompt(text)

    def _result(self, block: Row, details: Row) -> None:
        call, text, failed = block["tool_use_id"], text_of(block.get("content")), bool(block.get("is_error"))
        # A result can come before its call. Read as a command's, it also serves any other tool.
        pending = self._pending.pop(call, None) or _Pending("command")
        if pending.kind == "command":
            result = command_result(text, failed, details)
            self.lacks_codes |= failed and result.state == "exited" and result.exit_code is None
            self.transcript.result(call, result)
            return
        self.transcript.result(call, ToolResult(text, failed=failed))
        if failed:
            return
        if pending.kind == "poll":  # `BashOutput` gives what is new, `TaskOutput` everything.
            self.transcript.poll(pending.task, polled_result(text), appends="<task_id>" not in text[:200])
        elif pending.kind == "stop":
            self.transcript.poll(pending.task, ToolResult(state="interrupted"))
        elif pending.kind == "log" and "content" in (file := details.get("file", {})):
            partial = file.get("numLines") != file.get("totalLines")
            self.transcript.poll(pending.task, ToolResult(file["content"], state="running", partial=partial))


class _SessionFile:
    """Hands each row to the conversation that it belongs to."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._conversations: dict[str, _Conversation] = {}
        self._sidechain_of: dict[str | None, str] = {}
        self._seen: set[tuple[str, str | None]] = set()
        self._unknown = UnknownRows()

    def read(self, ref: Ref, row: Row) -> None:
        kind, agent = row["type"], self._agent(row)
        if kind in _CONVERSATION_ROWS:
            if not self._is_repeat(row):
                self._conversation(ref, row, agent).read(ref, row)
        elif kind == "queue-operation":
            main, text = self._conversations.get(row.get("sessionId", "")), row.get("content")
            if main and isinstance(text, str) and text.startswith("<task-notification>"):
                main.transcript.row(ref, row.get("timestamp"))
                main.notified(text)
        elif kind not in _QUIET_ROWS:
            self._unknown.note(kind)

    def close(self) -> None:
        source, conversations = self._source, self._conversations.values()
        for conversation in conversations:
            with source.reading(conversation.transcript.session.ref):
                conversation.close()
        self._unknown.report(source)
        if conversations:
            source.limit(
                "Claude Code records no exit code for a command that succeeds; one not marked as failed is given 0."
            )
        if any(each.lacks_codes for each in conversations):
            source.limit("Claude Code marked some commands as failed without their exit code.")
        if any(each.delegated for each in conversations) and not self._sidechain_of:
            source.limit(
                "A Claude Code sub-agent's steps are in its own file, and count only if that is among the sources."
            )

    def _agent(self, row: Row) -> str | None:
        """The sub-agent that wrote a row. Early versions name none, so its chain's first row stands for it."""
        if not row.get("isSidechain"):
            return None
        agent = row.get("agentId") or self._sidechain_of.get(row.get("parentUuid")) or row.get("uuid", "")[:8]
        self._sidechain_of[row.get("uuid", "")] = agent
        return agent

    def _is_repeat(self, row: Row) -> bool:
        if "uuid" not in row:
            return False
        before = len(self._seen)
        self._seen.add((row["uuid"], row.get("timestamp")))
        return len(self._seen) == before

    def _conversation(self, ref: Ref, row: Row, agent: str | None) -> _Conversation:
        main = row.get("sessionId") or next(iter(self._conversations), self._source.name)
        name = _session_id(main, agent)
        if name not in self._conversations:
            session = Session(
                ref=ref,
                id=name,
                runtime="Claude Code",
                version=row.get("version"),
                parent=main if agent else None,
                cwd=row.get("cwd"),
                branch=_branch(row),
            )
            self._conversations[name] = _Conversation(self._source, session)
            if session.version:
                self._source.emit(ToolVersion(ref=ref, tool="claude", version=session.version))
        return self._conversations[name]


def _branch(row: Row) -> str | None:
    name = row.get("gitBranch")
    return None if name == "HEAD" else short_name(name)


def _session_id(main: str, agent: str | None) -> str:
    return f"{main}/agent-{agent}" if agent else main


def _is_row(row: Row) -> bool:
    match row:
        case {"type": "user" | "assistant", "message": {"content": _}}:
            return "sessionId" in row or "parentUuid" in row
        case {"type": "summary", "leafUuid": _} | {"type": "file-history-snapshot", "messageId": _}:
            return True
    return "isSidechain" in row and "sessionId" in row and "type" in row


def _holds(source: Source) -> Iterator[SessionInfo]:
    # A resumed session's file opens with the rows of the session before it, and is named for the new one.
    if source.path and _SESSION_FILE.fullmatch(source.path.stem):
        yield SessionInfo(source.path.stem)
    for row in source.first_rows:
        if main := row.get("sessionId"):
            agent = row.get("agentId") if row.get("isSidechain") else None
            yield SessionInfo(_session_id(main, agent), parent=main if agent else None)


READER = SessionReader("Claude Code session", has_row(_is_row), rows_into(_SessionFile), holds=_holds)
