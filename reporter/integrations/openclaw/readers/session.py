"""Session files of OpenClaw, and of pi, whose format it extends: a header, then one entry a line."""

import json
import re
from collections.abc import Iterator

from reporter.model.base import Ref
from reporter.model.session import CommandState, Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.edits import patch_edits, tool_edit
from reporter.sources.agents.rows import text_arguments, text_of
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import COMPACTED, Transcript
from reporter.sources.json_text import Row, as_object
from reporter.sources.reader import rows_into
from reporter.sources.source import Source

_NEWEST_VERSION = 4
_SHELL_TOOLS = {"exec", "bash"}
_QUIET_ENTRIES = {
    "branch_summary",
    "custom",
    "custom_message",
    "label",
    "leaf",
    "model_change",
    "thinking_level_change",
}
_QUIET_ROLES = {"custom", "branchSummary", "compactionSummary", "hookMessage"}
_EXIT_TRAILER = re.compile(r"(?:Command|Process) exited with code (-?\d+)[.)]*\s*$")
_CUT_BY_RUNTIME = (
    "more characters truncated",
    "middle content omitted",
    "[Showing lines ",
    "diagnostic JSON redacted]",
)
_EXEC_OUTPUT_CAP = 200_000
_OF_PI = re.compile(r'"name": "bash"|"role": "bashExecution"|"type": "model_change"|"thinkingLevel": ')
_OF_OPENCLAW = re.compile(r'"name": "exec"|"__openclaw"|"(?:customType|provider)": "(?:model-snapshot|openclaw)')


class Entries:
    """Reads a transcript's entries, wherever they are stored."""

    def __init__(self, source: Source, session_id: str | None = None, runtime: str = "OpenClaw") -> None:
        self.source, self._runtime = source, runtime
        self.transcript = Transcript(source, Session(ref=source.ref(), id=session_id or source.name, runtime=runtime))
        self._started = False
        self._polls: dict[str, tuple[str, str]] = {}

    def read(self, ref: Ref, entry: Row) -> None:
        kind = entry["type"]
        if kind == "session":
            self._begin(ref, entry)
        self._started = True
        transcript = self.transcript
        # pi dates the header when it first writes the file, or when it branches off with older entries.
        transcript.row(ref, entry.get("timestamp"), in_order=kind != "session")
        if kind == "message":
            self._message(entry["message"])
        elif kind == "compaction":
            transcript.incident(COMPACTED)
        elif kind == "reset":
            transcript.incident("The session was reset.")
        elif kind == "session_info":
            transcript.title(entry.get("name"))
        elif kind != "session" and kind not in _QUIET_ENTRIES:
            transcript.source.note_unknown(kind)

    def read_cold(self, ref: Ref, record: Row) -> None:
        """A line of a cold archive, which keeps the store's rows. Those of other kinds only index the events."""
        if record["kind"] == "event":
            self.read(ref, json.loads(record["row"]["event_json"]))

    def close(self) -> None:
        self.transcript.close()

    def _begin(self, ref: Ref, header: Row) -> None:
        session = Session(ref=ref, id=header["id"], runtime=self._runtime, cwd=header.get("cwd"))
        if self._started:
            self.close()
        self.transcript = Transcript(self.source, session)
        if header.get("version", 1) > _NEWEST_VERSION:
            self.source.note_newer(f"Session format {header['version']}")

    def _message(self, message: Row) -> None:
        match message["role"]:
            case "user":
                self.transcript.prompt(text_of(message["content"]))
            case "assistant":
                self._assistant(message)
            case "toolResult":
                self._result(message)
            case "bashExecution":
                self.transcript.command("typed", message["command"], by="user")
                state: CommandState = "interrupted" if message.get("cancelled") else "exited"
                output, cut = message.get("output", ""), bool(message.get("truncated"))
                self.transcript.result("typed", ToolResult(output, message.get("exitCode"), state=state, partial=cut))
            case role if role not in _QUIET_ROLES:
                self.transcript.source.note_unknown(f"message of role {role}")

    def _assistant(self, message: Row) -> None:
        transcript, content = self.transcript, message["content"]
        # Provider "openclaw" marks text from the gateway, and a failed turn holds a placeholder.
        from_model = message.get("provider") != "openclaw"
        if message.get("stopReason") == "error":
            transcript.incident(f"The model call failed: {message.get('errorMessage') or 'no cause was recorded'}")
        elif from_model:
            transcript.say(text_of(content))
        if message.get("stopReason") == "aborted":
            transcript.incident(f"The turn was aborted: {message.get('errorMessage') or 'no cause was recorded'}")
        if from_model and message.get("model"):
            transcript.model("/".join(filter(None, (message.get("provider"), message["model"]))))
        for block in content if isinstance(content, list) else ():
            if block["type"] == "toolCall":
                self._call(block["id"], block["name"], block.get("arguments"))
        if (usage := message.get("usage")) and any(map(usage.get, ("input", "output", "cacheRead"))):
            transcript.usage(
                input_tokens=usage.get("input"),
                output_tokens=usage.get("output"),
                cache_read_tokens=usage.get("cacheRead"),
                cache_write_tokens=usage.get("cacheWrite"),
                cost_usd=(usage.get("cost") or {}).get("total") or None,
            )

    def _call(self, call: str, name: str, arguments: object) -> None:
        given = text_arguments(arguments)
        path = given.get("path") or given.get("file_path")
        if name in _SHELL_TOOLS and "command" in given:
            self.transcript.command(call, given["command"], given.get("workdir"))
        elif name == "process" and "sessionId" in given:
            self._polls[call] = given.get("action", ""), given["sessionId"]
            self.transcript.tool(call, name, f"{given.get('action', '')} {given['sessionId']}".strip())
        elif name == "apply_patch":
            self.transcript.tool(call, name, edits=patch_edits(given.get("input", "")))
        else:
            edits = [tool_edit(path, arguments)] if path and name in {"edit", "write"} else []
            self.transcript.tool(call, name, path, edits, arguments=arguments)

    def _result(self, message: Row) -> None:
        call = message["toolCallId"]
        details = as_object(message.get("details"))  # A plugin's tool may return any value.
        text, failed = text_of(message.get("content") or ""), bool(message.get("isError"))
        if details.get("openclawSyntheticMissingToolResult"):
            self.transcript.result(call, ToolResult(failed=failed, state="unanswered"))
        elif asked := self._polls.pop(call, None):
            self.transcript.result(call, ToolResult(failed=failed))
            self._process_news(*asked, text, details)
        elif message.get("toolName", "exec") in _SHELL_TOOLS:
            self.transcript.result(call, _command_result(text, details, failed))
        else:
            self.transcript.result(call, ToolResult(text, failed=failed))

    def _process_news(self, action: str, handle: str, text: str, details: Row) -> None:
        # An action that the tool could not carry out also has status "failed", but names no process.
        about_process = details.get("status") != "failed" or {"sessionId", "exitCode", "name"} & details.keys()
        if "status" not in details or details["status"] == "error" or not about_process:
            return
        if action in {"kill", "remove"}:
            self.transcript.poll(handle, ToolResult(state="interrupted"))
        elif action in {"poll", "log"}:
            self.transcript.poll(handle, _command_result(text, details, failed=False))


def _command_result(text: str, details: Row, failed: bool) -> ToolResult:
    status, code = details.get("status"), details.get("exitCode")
    if status == "running":
        output = details.get("aggregated") or details.get("tail") or ""
        return ToolResult(output, state="running", cwd=details.get("cwd"), handle=details.get("sessionId"))
    if status is None and code is None:  # pi records no details: a failure's code ends its text.
        trailer = _EXIT_TRAILER.search(text[-80:])
        code = (int(trailer[1]) if trailer else None) if failed else 0
    output = details.get("aggregated", text)
    cut = any(mark in output for mark in _CUT_BY_RUNTIME) or len(output) >= _EXEC_OUTPUT_CAP
    partial = cut or bool(details.get("persistedDetailsTruncated") or details.get("truncated"))
    state = _state(status, code, text, details)
    return ToolResult(output, code, failed or status == "failed", state, details.get("cwd"), partial)


def _state(status: str | None, code: int | None, text: str, details: Row) -> CommandState:
    if details.get("timedOut") or (code is None and "Command timed out" in text[-200:]):
        return "timeout"
    if code is not None:
        return "exited"
    if status in {"failed", "killed"} or "Command aborted" in text[-200:]:
        return "interrupted"
    return "refused" if status in {"error", "approval-pending", "approval-unavailable"} else "unknown"


def _is_entry(row: Row) -> bool:
    if row.get("type") == "session":
        return "id" in row and "cwd" in row
    return row.get("type") == "message" and isinstance(row.get("message"), dict) and "role" in row["message"]


def _program(source: Source) -> str | None:
    """Their headers are alike. But OpenClaw notes its model in an entry of its own, and calls its shell `exec`."""
    if not any(map(_is_entry, source.first_rows)):
        return None
    opening = json.dumps(source.first_rows)
    return "pi" if _OF_PI.search(opening) and not _OF_OPENCLAW.search(opening) else "OpenClaw"


def _is_cold_header(row: Row) -> bool:
    return row.get("kind") == "header" and {"sessionId", "generation"} <= row.keys()


def _holds(source: Source) -> Iterator[SessionInfo]:
    for row in source.first_rows:
        if row.get("type") == "session" or _is_cold_header(row):
            yield SessionInfo(row.get("sessionId") or row["id"])


def _read_cold(source: Source) -> None:
    entries = Entries(source, source.first_rows[0]["sessionId"])
    source.each_row(entries.read_cold)
    entries.close()


def _reader(program: str) -> SessionReader:
    read = rows_into(lambda source: Entries(source, runtime=program))
    return SessionReader(f"{program} session", lambda source: _program(source) == program, read, holds=_holds)


READER, PI_READER = _reader("OpenClaw"), _reader("pi")
COLD_READER = SessionReader(
    "OpenClaw cold archive", lambda source: _is_cold_header(source.first_rows[0]), _read_cold, holds=_holds
)
