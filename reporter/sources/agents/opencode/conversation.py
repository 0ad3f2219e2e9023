"""Reads the messages of an OpenCode session and their parts, which are the same in an export and in the database."""

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.opencode.tools import command_result, file_edits
from reporter.sources.agents.rows import text_arguments
from reporter.sources.agents.transcript import COMPACTED, INTERRUPTED, Transcript, short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.source import Source

# `patch` lists all that changed during a step, by whomever: a test's own files too.
_QUIET_PARTS = {"agent", "file", "patch", "reasoning", "retry", "snapshot", "step-finish", "step-start"}
_TARGET_KEYS = ("filePath", "path", "subagent_type", "name")
_USERS_COMMAND = "The following tool was executed by the user"
_UNTITLED = ("New session - ", "Child session - ")


class OpenCodeConversation:
    """Call `message` for each message, then `part` for each of its parts, and `close` at the end."""

    def __init__(self, source: Source, ref: Ref, info: Row) -> None:
        version, title = short_name(info.get("version")), info.get("title") or ""
        session = Session(
            ref=ref,
            id=info["id"],
            runtime="OpenCode",
            version=version,
            parent=info.get("parentID"),
            cwd=info.get("directory"),
        )
        self._transcript = Transcript(source, session)
        self._transcript.title(None if title.startswith(_UNTITLED) else title)
        source.note_version(ref, "opencode", version)
        self.delegated = False
        # A fork is given copies of its parent's messages, with their times. Only its title says that it is one.
        self._forked_at = info["time"]["created"] if " (fork #" in title else 0
        undo = as_object(info.get("revert"))
        self._undone_from = undo.get("partID") or undo.get("messageID")
        self._undo_mark: int | None = None
        self._message: Row = {}
        self._by_user = False

    def message(self, ref: Ref, message: Row) -> None:
        transcript, created = self._transcript, message["time"]["created"]
        self._message = message
        self._mark_undo(message)
        transcript.row(ref, created)
        transcript.inherited = created < self._forked_at
        if message["role"] == "user":
            self._by_user = False
            return
        transcript.cwd = text_arguments(message.get("path")).get("cwd", transcript.cwd)
        transcript.model(message.get("modelID"))
        if message.get("tokens") and not transcript.inherited:
            transcript.usage(**_usage(message["tokens"]), cost_usd=message.get("cost") or None)
        if error := message.get("error"):
            cause = as_object(error.get("data")).get("message") or error["name"]
            aborted = error["name"] == "MessageAbortedError"
            transcript.incident(INTERRUPTED if aborted else f"The model call failed: {cause}")

    def part(self, ref: Ref, part: Row) -> None:
        transcript, kind = self._transcript, part["type"]
        self._mark_undo(part)
        if kind == "tool":
            self._tool(ref, part)
            return
        times = self._message["time"] | as_object(part.get("time"))
        transcript.row(ref, times.get("end") or times.get("start") or times["created"], in_order=False)
        if kind == "text":
            self._text(part)
        elif kind == "subtask":  # A slash command that a sub-agent carries out.
            transcript.prompt(part["prompt"])
        elif kind == "compaction":
            transcript.incident(COMPACTED)
        elif kind not in _QUIET_PARTS:
            transcript.source.note_unknown(kind)

    def close(self) -> None:
        if self._undo_mark is not None:  # What was undone stays in the session until the next prompt.
            self._transcript.rewind(self._undo_mark)
        self._transcript.close()

    def _mark_undo(self, item: Row) -> None:
        if self._undone_from and item.get("id") == self._undone_from:
            self._undo_mark = self._transcript.mark()

    def _text(self, part: Row) -> None:
        transcript, text = self._transcript, part["text"]
        if "hook" in as_object(part.get("metadata")):
            transcript.feedback(text)
        elif part.get("synthetic") or part.get("ignored"):
            self._by_user |= text == _USERS_COMMAND
        elif self._message["role"] == "user":
            transcript.prompt(text)
        elif not self._message.get("summary"):  # That retells the history.
            transcript.say(text)

    def _tool(self, ref: Ref, part: Row) -> None:
        transcript, call, tool, state = self._transcript, part["callID"], part["tool"], part["state"]
        given, times = text_arguments(state.get("input")), as_object(state.get("time"))
        is_command = tool in {"bash", "shell"} and "command" in given
        transcript.row(ref, times.get("start") or self._message["time"]["created"], in_order=False)
        if is_command:
            cwd = transcript.folder_at(given.get("workdir"))
            transcript.command(call, given["command"], cwd, by="user" if self._by_user else "agent")
        else:
            self.delegated |= tool == "task"
            target = next(filter(None, map(given.get, _TARGET_KEYS)), None)
            transcript.tool(call, tool, target, file_edits(tool, state), arguments=state.get("input"))
        if state["status"] in {"completed", "error"}:
            transcript.row(ref, times.get("end"), in_order=False)
            failed = state["status"] == "error"
            text = state.get("error" if failed else "output", "")
            transcript.result(call, command_result(state) if is_command else ToolResult(text, failed=failed))


def _usage(tokens: Row) -> dict[str, float]:
    """Early versions count reasoning inside the output, and later ones beside it. The total shows which."""
    cache, reasoning = as_object(tokens.get("cache")), tokens.get("reasoning") or 0
    usage = {
        "input_tokens": tokens.get("input") or 0,
        "output_tokens": tokens.get("output") or 0,
        "cache_read_tokens": cache.get("read") or 0,
        "cache_write_tokens": cache.get("write") or 0,
    }
    if (tokens.get("total") or 0) >= sum(usage.values()) + reasoning:
        usage["output_tokens"] += reasoning
    return usage
