"""Where Claude Code keeps its sessions."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from reporter.sources.agents.stores import (
    SessionStore,
    StoredSession,
    Wanted,
    first_rows,
    folder_in,
    session_in,
    session_stores,
)


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    folder = folder_in(environ, "CLAUDE_CONFIG_DIR", home / ".claude", home) / "projects"
    yield SessionStore("Claude Code", folder, "CLAUDE_CONFIG_DIR", "*/*.jsonl", _glance, _sub_agents)


def _glance(path: Path, wanted: Wanted) -> StoredSession | None:
    row = next((row for row in first_rows(path) if "cwd" in row), {})
    return None if row.get("isSidechain") else session_in("Claude Code", path.stem, row.get("cwd"), path, wanted)


def _sub_agents(store: SessionStore, found: StoredSession) -> list[Path]:
    nested = found.path.with_suffix("").glob("subagents/**/agent-*.jsonl")
    beside = found.path.parent.glob("agent-*.jsonl")
    return sorted([*nested, *(path for path in beside if next(first_rows(path), {}).get("sessionId") == found.id)])
