"""OpenClaw's log of its runs, its export with the transcript mixed in, and the index files beside them."""

from collections.abc import Iterator

from reporter.integrations.openclaw.readers.session import Entries
from reporter.model.base import Ref
from reporter.model.provenance import Fact
from reporter.model.session import Run, Session
from reporter.sources.agents.rows import parse_time
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.json_text import Row, label
from reporter.sources.reader import has_row, rows_into
from reporter.sources.source import Source

_SCHEMA = "openclaw-trajectory"
_NEWEST_VERSION = 1
# The runtime's copies of messages and results are capped and masked, so the transcript's are the ones that count.
_QUIET_EVENTS = {
    "model.completed", "model.fallback_step", "model.finishing", "prompt.skipped", "prompt.submitted", "tool.call",
    "tool.result", "tool.timeout", "trace.artifacts",
}  # fmt: skip


class Runs:
    """Reads the runtime's events, wherever they are stored."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._runs: dict[tuple[str, str], Run] = {}
        self._format = _NEWEST_VERSION
        self._version: str | None = None

    def read(self, ref: Ref, event: Row) -> None:
        self._format = max(self._format, event.get("schemaVersion", _NEWEST_VERSION))
        data = event.get("data") or {}
        match event["type"]:
            case "session.started" if event.get("runId"):
                run = self._run(ref, event)  # A run that falls back to another model starts twice.
                run.started_at = run.started_at or parse_time(event["ts"])
            case "session.ended" if event.get("runId"):
                run = self._run(ref, event)
                run.ended_at, run.end_ref = parse_time(event["ts"]), ref
                run.status = "timeout" if data.get("timedOut") else label(data.get("status") or "") or None
            case "trace.metadata":
                self._harness(ref, data.get("harness") or {})
            case "context.compiled":
                if isinstance(prompt := data.get("systemPrompt"), str):
                    self._source.sink.learn(prompt)  # It names the host.
            case "trace.truncated":
                self._source.limit("OpenClaw cut a trajectory at its size limit, so runs may be missing from it.")
            case kind if kind not in {"session.started", "session.ended", *_QUIET_EVENTS}:
                self._source.note_unknown(kind)

    def describe(self, session: Session) -> None:
        """Give a session what only its runs know."""
        session.version = self._version or session.version
        for run in self._runs.values():
            if run.session == session.id:
                session.key, session.agent = session.key or run.key, session.agent or run.agent

    def close(self) -> None:
        for run in self._runs.values():
            self._source.emit(run)
        if self._runs:
            self._source.limit("OpenClaw's status for a run says how the turn ended, not whether its work succeeded.")
        if self._format > _NEWEST_VERSION:
            self._source.note_newer(f"Trajectory format {self._format}")

    def _run(self, ref: Ref, event: Row) -> Run:
        key = event["sessionId"], event["runId"]
        if key not in self._runs:
            agent = (event.get("data") or {}).get("agentId")
            self._runs[key] = Run(ref=ref, id=key[1], session=key[0], key=event.get("sessionKey"), agent=agent)
        return self._runs[key]

    def _harness(self, ref: Ref, harness: Row) -> None:
        if version := harness.get("version"):
            self._source.note_version(ref, "openclaw", version)
            self._version = version
        if platform := (harness.get("os") or {}).get("label"):
            self._source.emit(Fact(ref=ref, label="Platform", value=platform))


class _Trajectory:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._runs = Runs(source)
        self._entries: Entries | None = None

    def read(self, ref: Ref, event: Row) -> None:
        if event.get("source") != "transcript":
            self._runs.read(ref, event)
            return
        if self._entries is None:
            self._entries = Entries(self._source)
            self._entries.read(ref, {"type": "session", "id": event["sessionId"], "cwd": event.get("workspaceDir")})
        kind, data = event["type"], event.get("data") or {}
        if "message" in data:
            self._entries.read(ref, {"type": "message", "timestamp": event["ts"], "message": data["message"]})
        elif kind != "tool.call":  # It repeats a block of the message before it.
            entry = "session_info" if kind == "session.info" else kind.removeprefix("session.")
            self._entries.read(ref, {"type": entry, "timestamp": event["ts"]})

    def close(self) -> None:
        if self._entries:
            session = self._entries.transcript.session
            session.lossy = True
            self._runs.describe(session)
            self._entries.close()
            self._source.limit(
                "OpenClaw's trajectory export is lossy: it drops any output with brackets that is not JSON, such as "
                "a test run's, and keeps only the active branch. The session store has it all."
            )
        self._runs.close()


def _is_event(row: Row) -> bool:
    return row.get("traceSchema") == _SCHEMA and "type" in row


def _holds(source: Source) -> Iterator[SessionInfo]:
    return (SessionInfo(row["sessionId"], row.get("sessionKey")) for row in source.first_rows if _is_event(row))


def _indexed(source: Source) -> list[SessionInfo]:
    """The sessions that sessions.json, a trajectory's pointer or a side file of an export names."""
    index = source.mapping
    if index.get("traceSchema") in (_SCHEMA, f"{_SCHEMA}-pointer") and not _is_event(index):
        return [SessionInfo(index["sessionId"], index.get("sessionKey"))]
    if any(key.startswith("agent:") for key in index):
        return [
            SessionInfo(entry["sessionId"], key, current=True) for key, entry in index.items() if "sessionId" in entry
        ]
    return []


READER = SessionReader("OpenClaw trajectory", has_row(_is_event), rows_into(_Trajectory), holds=_holds)
INDEX_READER = SessionReader("OpenClaw session index", _indexed, lambda _: None, holds=_indexed)
