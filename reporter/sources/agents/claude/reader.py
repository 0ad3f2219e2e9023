"""Session files of Claude Code: no header, and each row names its session. A sub-agent is a session of its own."""

from collections.abc import Iterator
from contextlib import suppress

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.claude.conversation import Conversation, branch_of
from reporter.sources.agents.claude.repeats import SeenIds
from reporter.sources.agents.claude.rewinds import Backups
from reporter.sources.agents.sessions import UUID, SessionInfo, SessionReader
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row
from reporter.sources.reader import has_row, rows_into
from reporter.sources.source import WRONG_SHAPE, Source

_CONVERSATION_ROWS = {"user", "assistant", "system", "attachment"}
_CHECKPOINT_ROWS = {"file-history-snapshot", "file-history-delta"}
_SESSION_ROWS = {"custom-title", "ai-title", "cost-state"}
_QUIET_ROWS = {
    "agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob", "api-request-route",
    "api-request-shape", "artifact-autoreact-ledger", "artifact-comment-monitor", "atis-latch", "attribution-snapshot",
    "bridge-session", "call-started", "content-replacement", "declined-call", "fork-context-ref", "frame-link",
    "last-prompt", "memory-mode", "mode", "permission-mode", "pr-link", "relocated", "repl-mode", "session-owner",
    "tag", "task-summary", "tools-used", "worktree-state",
}  # fmt: skip


class _SessionFile:
    """Hands each row to the conversation that it belongs to."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._conversations: dict[str, Conversation] = {}
        self._sidechain_of: dict[str | None, str] = {}
        self._seen = SeenIds()
        """This holds each row's id and time, with the hash of its conversation's name."""
        self._backups = Backups()
        self._about: dict[tuple[str | None, str], Row] = {}
        self._summaries: dict[str, object] = {}

    def read(self, ref: Ref, row: Row) -> None:
        kind, agent = row["type"], self._agent(row)
        if kind in _CONVERSATION_ROWS:
            self._converse(ref, row, agent)
        elif kind == "progress":  # It repeats what a sub-agent's own rows hold, but a prompt may be its child.
            if main := self._conversations.get(row.get("sessionId", "")):
                main.rewinds.aside(row)
        elif kind in _CHECKPOINT_ROWS:
            self._backups.read(row)
        elif kind in _SESSION_ROWS:
            self._about[row.get("sessionId"), kind] = row
        elif kind == "summary":
            self._summaries[row["leafUuid"]] = row.get("summary")
        elif kind == "queue-operation":
            main, text = self._conversations.get(row.get("sessionId", "")), row.get("content")
            if main and isinstance(text, str) and text.startswith("<task-notification>"):
                main.transcript.row(ref, row.get("timestamp"), in_order=False)
                main.notified(text)
        elif kind not in _QUIET_ROWS:
            self._source.note_unknown(kind)

    def close(self) -> None:
        source, conversations = self._source, self._conversations.values()
        for leaf, summary in self._summaries.items():
            if owner := self._owner_of(leaf):  # Most are of other sessions.
                owner.transcript.title(summary)
        for conversation in conversations:
            with source.reading(conversation.transcript.session.ref):
                self._describe(conversation.transcript)
                conversation.close()
        if conversations:
            source.limit(
                "Claude Code records no exit code for a command that succeeds; one not marked as failed is given 0."
            )
        if any(conversation.delegated for conversation in conversations) and not self._sidechain_of:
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

    def _converse(self, ref: Ref, row: Row, agent: str | None) -> None:
        main = row.get("sessionId") or next(iter(self._conversations), self._source.name)
        name = _session_id(main, agent)
        # A row with a known id and another time is new.
        if row.get("uuid") is None or self._seen.add(row["uuid"], row.get("timestamp"), hash(name)):
            if name not in self._conversations:
                self._begin(ref, row, name, main if agent else None)
            self._conversations[name].read(ref, row)

    def _owner_of(self, uuid: object) -> Conversation | None:
        hashed = self._seen.number_of(uuid)
        return next((owner for name, owner in self._conversations.items() if hash(name) == hashed), None)

    def _describe(self, transcript: Transcript) -> None:
        """The last row of each kind holds, and the user's title wins."""
        about = {kind: self._about.get((transcript.session.id, kind), {}) for kind in _SESSION_ROWS}
        transcript.title(about["custom-title"].get("customTitle") or about["ai-title"].get("aiTitle"))
        cost = about["cost-state"]
        with suppress(*WRONG_SHAPE):
            if not cost.get("hasUnknownModelCost"):
                transcript.usage(cost_usd=round(float(cost["totalCostUSD"]), 6) or None)

    def _begin(self, ref: Ref, row: Row, name: str, parent: str | None) -> None:
        version, cwd, branch = row.get("version"), row.get("cwd"), branch_of(row)
        session = Session(
            ref=ref, id=name, runtime="Claude Code", version=version, parent=parent, cwd=cwd, branch=branch
        )
        # A session that is resumed under a new id opens with the rows of the old one.
        if not parent and (earlier := self._owner_of(row.get("parentUuid") or "")):
            session.forked_from = earlier.transcript.session.id
            earlier.transcript.hand_down()
        self._conversations[name] = Conversation(self._source, session, self._backups)
        self._source.note_version(ref, "claude", session.version)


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
    if source.path and UUID.fullmatch(source.path.stem):
        yield SessionInfo(source.path.stem)
    for row in source.first_rows:
        if main := row.get("sessionId"):
            agent = row.get("agentId") if row.get("isSidechain") else None
            yield SessionInfo(_session_id(main, agent), parent=main if agent else None)


READER = SessionReader("Claude Code session", has_row(_is_row), rows_into(_SessionFile), holds=_holds)
