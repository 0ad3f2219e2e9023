"""Where Claude Code keeps its sessions."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from reporter.sources.agents.stores import SessionStore, first_rows, folder_in, session_stores


class _Projects(SessionStore):
    runtime, setting, pattern = "Claude Code", "CLAUDE_CONFIG_DIR", "*/*.jsonl"

    def identify(self, path: Path) -> tuple[object, object]:
        row = next((row for row in first_rows(path) if "cwd" in row), {})
        return (None, None) if row.get("isSidechain") else (path.stem, row.get("cwd"))

    def companions(self, path: Path, session: str) -> list[Path]:
        nested, beside = path.with_suffix("").glob("subagents/**/agent-*.jsonl"), path.parent.glob("agent-*.jsonl")
        return sorted([*nested, *(each for each in beside if next(first_rows(each), {}).get("sessionId") == session)])


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    yield _Projects(folder_in(environ, _Projects.setting, home / ".claude", home) / "projects")
