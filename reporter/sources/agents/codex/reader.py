"""Rollout files of the Codex CLI: a header, then items, bare in the first format and in an envelope since."""

from collections.abc import Iterator
from datetime import timedelta

from reporter.model.base import Ref
from reporter.model.session import Session
from reporter.sources.agents.codex.history import history_file
from reporter.sources.agents.codex.thread import Thread
from reporter.sources.agents.rows import parse_time
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.reader import has_row, rows_into
from reporter.sources.source import Source

_COPYING_TAKES = timedelta(seconds=2)
_LONGEST_ANCESTRY = 50


class _Rollout:
    """Hands each row to its thread.

    A fork points to its parent's file or, in older versions, opens with a copy of its rows under the time of the fork.
    """

    def __init__(self, source: Source, heir: str | None = None, end: int | None = None, depth: int = 0) -> None:
        """A file that is read as the history of the session `heir` counts up to the ordinal `end`."""
        self._source, self._heir, self._end, self._depth = source, heir, end, depth
        self._own_from = 0
        self._threads: dict[str, Thread] = {}
        self._thread: Thread | None = None
        self._forked_from: str | None = None
        self._copy: Thread | None = None
        self._copying_into: Session | None = None

    def read(self, ref: Ref, row: Row) -> None:
        if "record_type" in row or (self._end is not None and int(row.get("ordinal") or 0) >= int(self._end)):
            return
        if _is_first_header(row):
            self._source.limit("This early Codex format records neither the model nor the time of each step.")
            self._header(ref, row, row["timestamp"])
            return
        kind, item, time = row["type"], row.get("payload", row), row.get("timestamp")
        is_copied = self._own_from and int(row.get("ordinal") or self._own_from) < self._own_from
        if self._copying_into and not is_copied and (self._own_from or _copy_is_over(self._copying_into, item, time)):
            self._copying_into = None
        if kind == "session_meta":
            self._header(ref, item, time)
            return
        thread = self._thread or self._begin(Session(ref=ref, id=self._source.name, runtime="Codex"))
        self._thread, self._forked_from = thread, None
        kind = item["type"] if kind == "response_item" else kind
        if not (self._copying_into or is_copied):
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
        if self._copying_into:  # The parent was a fork too.
            return
        git = as_object(header.get("git"))
        session = Session(
            ref=ref,
            id=header["id"],
            runtime="Codex",
            version=header.get("cli_version"),
            agent=header.get("agent_role"),
            parent=parent_of(header),
            forked_from=header.get("forked_from_id"),
            cwd=header.get("cwd"),
            branch=short_name(git.get("branch")),
            commit=short_name(git.get("commit_hash")),
        )
        if self._thread and session.id == self._forked_from:
            self._begin_copy(self._thread, session)
            return
        if session.id not in self._threads:
            thread = self._begin(session, logs_all=header.get("history_mode") == "paginated")
            self._own_from = int(header.get("subagent_history_start_ordinal") or 0)
            if self._heir and self._heir != session.id:
                session.lossy = thread.transcript.inherited = True
            if base := header.get("history_base"):
                thread.continues = True
                with self._source.reading(ref):
                    self._read_history(session, base)
        self._thread = self._threads[session.id]
        self._thread.transcript.row(ref, time)
        self._forked_from = header.get("forked_from_id")
        self._source.note_version(ref, "codex", session.version)

    def _read_history(self, session: Session, base: Row) -> None:
        source = self._source
        history = history_file(source, base) if self._depth < _LONGEST_ANCESTRY else None
        if not history:
            source.limit("A Codex session goes on from another, whose file counts only if it is among the sources.")
        elif str(history.path) not in source.sink.opened:
            source.sink.opened[str(history.path)] = False
            earlier = _Rollout(history, self._heir or session.id, base.get("end_ordinal_exclusive"), self._depth + 1)
            history.each_row(earlier.read)
            earlier.close()
            history.finish()
            source.sink.add_source(history, READER.kind)

    def _begin(self, session: Session, *, logs_all: bool = False) -> Thread:
        thread = self._threads[session.id] = Thread(self._source, session, logs_all=logs_all)
        return thread

    def _begin_copy(self, fork: Thread, parent: Session) -> None:
        self._copying_into, self._copy = fork.transcript.session, None
        fork.transcript.incident(f"The session was forked from {parent.id}.")
        if original := self._threads.get(parent.id):
            fork.inherited_tokens = original.tokens
        else:
            parent.lossy = True
            self._copy = self._begin(parent)
            self._copy.transcript.inherited = True
            self._source.limit("A Codex fork copies the steps of the session that it came from, without their times.")


def _copy_is_over(fork: Session, item: Row, time: object) -> bool:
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


def _holds(source: Source) -> Iterator[SessionInfo]:
    copied = set()
    for row in source.first_rows:
        header = row["payload"] if row.get("type") == "session_meta" else row if _is_first_header(row) else None
        if header and header["id"] not in copied:
            yield SessionInfo(header["id"], parent=parent_of(header))
        if header:
            copied.add(header.get("forked_from_id"))


READER = SessionReader("Codex session", has_row(_is_row), rows_into(_Rollout), holds=_holds)
