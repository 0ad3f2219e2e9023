"""Where Codex keeps its sessions."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reporter.sources.agents.codex.reader import parent_of
from reporter.sources.agents.stores import (
    SessionStore,
    StoredSession,
    Wanted,
    first_rows,
    folder_in,
    session_in,
    session_stores,
)
from reporter.sources.json_text import Row
from reporter.sources.source import WRONG_SHAPE

_CWD_TAG = re.compile(r"<cwd>([^<\n]+)</cwd>")


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    folder = folder_in(environ, "CODEX_HOME", home / ".codex", home) / "sessions"
    yield SessionStore("Codex", folder, "CODEX_HOME", "**/rollout-*.jsonl*", _glance, _sub_agents)


def _glance(path: Path, wanted: Wanted) -> StoredSession | None:
    header = _header(path)
    if parent_of(header) or isinstance(header.get("source"), dict):
        return None
    cwd = header.get("cwd")
    if cwd is None:  # The first format names it only in a message.
        tags = (_CWD_TAG.search(text) for row in first_rows(path) for text in _user_texts(row))
        cwd = next((tag[1] for tag in tags if tag), None)
    return session_in("Codex", header.get("id"), cwd, path, wanted)


def _user_texts(row: Row) -> list[str]:
    with suppress(*WRONG_SHAPE):
        return [str(block["text"]) for block in row["content"]] if row["role"] == "user" else []
    return []


def _header(path: Path) -> Row:
    row = next(first_rows(path), {})
    return payload if isinstance(payload := row.get("payload"), dict) else row


def _sub_agents(store: SessionStore, found: StoredSession) -> list[Path]:
    # A rollout's name opens with the time at which it began, so sub-agents sort after their parents.
    family, paths = {found.id}, []
    later = (path for _, path in store.files() if path != found.path and path.name[:18] >= found.path.name[:18])
    for path in sorted(later, key=lambda path: path.name):
        if parent_of(header := _header(path)) in family:
            family.add(str(header.get("id")))
            paths.append(path)
    return paths
