"""Reads the session files of GitHub Copilot CLI: one event a line, with those of its sub-agents among them."""

from collections import Counter
from collections.abc import Iterator

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.copilot.conversation import CopilotConversation
from reporter.sources.agents.rows import text_arguments
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import COMPACTED, INTERRUPTED, Transcript, short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.reader import has_row, rows_into
from reporter.sources.source import Source

_RUNTIME = "Copilot CLI"
_WORKSPACE, _LARGEST_WORKSPACE = "workspace.yaml", 1 << 16
# From the schema that ships with it, `session-events.schema.json`.
_QUIET_FAMILIES = (
    "external_tool.", "hook.", "human_response.", "mcp.", "permission.", "skill.", "subagent.", "tool_search.",
    "assistant.fusion_", "assistant.turn_", "session.canvas.", "session.fusion_", "session.schedule_",
)  # fmt: skip
_QUIET_EVENTS = {"abort", "assistant.reasoning", "session.compaction_complete", "system.message"} | {
    f"session.{name}"
    for name in (
        "auto_mode_resolved", "autopilot_objective_changed", "binary_asset", "compaction_start", "completion_receipt",
        "handoff", "info", "mode_changed", "mode_notice_delivered", "model_change", "model_deselected",
        "permission_recovery", "permissions_changed", "plan_changed", "remote_steerable_changed",
        "request_body_compression_disabled", "session_limits_changed", "truncation", "usage_checkpoint", "warning",
        "workspace_file_changed",
    )
}  # fmt: skip
_TOKENS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")


class _Events:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._main = CopilotConversation(
            Transcript(source, Session(ref=source.ref(1), id=source.name, runtime=_RUNTIME))
        )
        self._agents: dict[str, CopilotConversation] = {}
        self._seen: set[int] = set()
        self._counts_each_reply = False

    def read(self, ref: Ref, row: Row) -> None:
        kind, data = row["type"], row.get("data", {})
        if (key := hash((row.get("id") or str(ref), row.get("timestamp"), kind))) in self._seen:
            return
        self._seen.add(key)
        conversation = self._conversation(ref, row.get("agentId") or data.get("parentToolCallId"))
        conversation.transcript.row(ref, row.get("timestamp"))
        is_known = self._step(conversation, kind, data) or self._session_event(conversation, ref, kind, data)
        if not (is_known or row.get("ephemeral") or kind in _QUIET_EVENTS or kind.startswith(_QUIET_FAMILIES)):
            self._source.note_unknown(kind)

    def close(self) -> None:
        conversations = (self._main, *self._agents.values())
        if any(conversation.tokens and "input_tokens" not in conversation.tokens for conversation in conversations):
            self._source.limit("This version of Copilot CLI counts input tokens only when its session is closed.")
        for conversation in conversations:
            with self._source.reading(conversation.transcript.session.ref):
                conversation.close()

    def _step(self, conversation: CopilotConversation, kind: str, data: Row) -> bool:
        match kind:
            case "user.message":
                conversation.hear(data)
            case "assistant.message":
                conversation.transcript.model(data.get("model"))
                conversation.transcript.say(data.get("content") or "")
                if data.get("outputTokens") and not self._counts_each_reply:
                    conversation.tokens["output_tokens"] += data["outputTokens"]
            case "tool.execution_start" | "tool.user_requested":
                conversation.start(data, by_user=kind == "tool.user_requested")
            case "tool.execution_complete":
                conversation.complete(data)
            case "system.notification":
                conversation.notified(as_object(data.get("kind")))
            case "hook.end":
                conversation.hook_ended(data)
            case "session.task_complete":
                conversation.transcript.say(data.get("summary") or "")
            case "abort" if str(data.get("reason")).startswith("user"):
                conversation.transcript.incident(INTERRUPTED)
            case _:
                return False
        return True

    def _session_event(self, conversation: CopilotConversation, ref: Ref, kind: str, data: Row) -> bool:
        transcript = conversation.transcript
        match kind:
            case "session.start":
                self._start(ref, data)
            case "session.resume" | "session.context_changed":
                transcript.cwd = text_arguments(data.get("context", data)).get("cwd") or transcript.cwd
            case "session.title_changed":
                transcript.title(data["title"])
            case "subagent.started" if conversation is not self._main:
                transcript.session.agent = short_name(data.get("agentName"))
            case "session.usage_record":
                self._counts_each_reply = True
                conversation.tokens.update(_tokens(data["usage"]))
            case "session.error":
                transcript.incident(f"The runtime reported an error: {data['message']}")
            case "session.compaction_complete" if data.get("success"):
                transcript.incident(COMPACTED)
            case "session.context_cleared":
                transcript.incident("The conversation was cleared.")
            case "session.shutdown":
                self._shutdown(data)
            case _:
                return False
        return True

    def _start(self, ref: Ref, data: Row) -> None:
        transcript, context = self._main.transcript, text_arguments(data.get("context"))
        session = transcript.session
        session.id = short_name(data["sessionId"]) or session.id
        session.version = short_name(data.get("copilotVersion"))
        session.cwd = transcript.cwd = context.get("cwd")
        session.branch, session.commit = (short_name(context.get(key)) for key in ("branch", "headCommit"))
        session.branch = None if session.branch == "HEAD" else session.branch
        transcript.title(_title(self._source, session.id))
        self._source.note_version(ref, "copilot", session.version)

    def _shutdown(self, data: Row) -> None:
        """Its totals are of the whole session, with its sub-agents and what came before a resume."""
        if not self._counts_each_reply and (models := data.get("modelMetrics")):
            self._main.tokens = Counter()
            for model in models.values():
                self._main.tokens.update(_tokens(model["usage"]))
            for agent in self._agents.values():
                agent.tokens.clear()

    def _conversation(self, ref: Ref, agent: str | None) -> CopilotConversation:
        if not agent:
            return self._main
        if agent not in self._agents:
            main = self._main.transcript
            name, version = f"{main.session.id}/agent-{short_name(agent)}", main.session.version
            session = Session(ref=ref, id=name, runtime=_RUNTIME, version=version, parent=main.session.id, cwd=main.cwd)
            self._agents[agent] = CopilotConversation(Transcript(self._source, session))
        return self._agents[agent]


def _title(source: Source, session: str) -> object:
    """It is in no event that is kept, but in the file beside them."""
    side = source.path and source.beside(source.path.parent, _WORKSPACE, _WORKSPACE)
    workspace = as_object(side.yaml) if side and side.size < _LARGEST_WORKSPACE else {}
    if not side or workspace.get("id") != session:
        return None
    side.list_as_part("Copilot CLI workspace")
    return workspace.get("name") or workspace.get("summary")


def _tokens(usage: Row) -> dict[str, int]:
    """Its input includes the cache."""
    sent, output, read, written = (int(usage.get(key) or 0) for key in _TOKENS)
    cache = {"cache_read_tokens": read, "cache_write_tokens": written}
    return {"input_tokens": max(0, sent - read - written), "output_tokens": output} | cache


def _is_event(row: Row) -> bool:
    match row:
        case {"type": "session.start", "data": {"sessionId": _}}:
            return True
        case {"type": "user.message" | "assistant.message", "data": {"content": _}, "parentId": _}:
            return True
    return False


def _holds(source: Source) -> Iterator[SessionInfo]:
    return (SessionInfo(row["data"]["sessionId"]) for row in source.first_rows if row["type"] == "session.start")


READER = SessionReader("Copilot CLI session", has_row(_is_event), rows_into(_Events), holds=_holds)
