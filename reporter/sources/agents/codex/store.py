"""Where Codex keeps its sessions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reporter.sources.agents.codex.reader import parent_of
from reporter.sources.agents.codex.thread import CWD_TAG
from reporter.sources.agents.stores import SessionStore, first_rows, folder_in, session_stores
from reporter.sources.agents.transcript import short_name
from reporter.sources.json_text import Row, as_object
from reporter.sources.source import WRONG_SHAPE

_HEADER_START = 1 << 13


class _Rollouts(SessionStore):
    runtime, setting, pattern = "Codex", "CODEX_HOME", "**/rollout-*.jsonl*"
    running_setting, opens_with_cwd = "CODEX_THREAD_ID", True

    def identify(self, path: Path) -> tuple[object, object]:
        header = _header(path)
        if parent_of(header) or isinstance(header.get("source"), dict):
            return None, None
        cwd = header.get("cwd")
        if cwd is None:  # The first format names it only in a message.
            tags = (CWD_TAG.search(text) for row in first_rows(path) for text in _user_texts(row))
            cwd = next((tag[1] for tag in tags if tag), None)
        return header.get("id"), cwd

    def branch(self, path: Path) -> str | None:
        return short_name(as_object(_header(path).get("git")).get("branch"))

    def companions(self, path: Path, session: str) -> list[Path]:
        family, found = {session}, []
        for rollout, name, parent in self._sub_agents:
            if parent in family and rollout != path:
                family.add(name)
                found.append(rollout)
        return found

    @cached_property
    def _sub_agents(self) -> list[tuple[Path, str, str]]:
        """Each with its id and its parent's. A rollout's name opens with its start, so parents come first."""
        paths = sorted((path for _, path in self.files() if _may_have_a_parent(path)), key=lambda path: path.name)
        headers = ((path, _header(path)) for path in paths)
        return [(path, str(header.get("id")), parent) for path, header in headers if (parent := parent_of(header))]


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    yield _Rollouts(folder_in(environ, _Rollouts.setting, home / ".codex", home) / "sessions")


def _user_texts(row: Row) -> list[str]:
    with suppress(*WRONG_SHAPE):
        return [str(block["text"]) for block in row["content"]] if row["role"] == "user" else []
    return []


def _header(path: Path) -> Row:
    row = next(first_rows(path), {})
    return payload if isinstance(payload := row.get("payload"), dict) else row


def _may_have_a_parent(path: Path) -> bool:
    """The header names it before its long instructions, so most files need no parsing."""
    with suppress(OSError), path.open("rb", buffering=0) as stream:
        return path.suffix != ".jsonl" or b"parent_thread_id" in stream.read(_HEADER_START)
    return False
