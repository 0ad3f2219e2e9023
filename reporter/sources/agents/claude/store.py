"""Where Claude Code keeps its sessions."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from reporter.sources.agents.claude.conversation import branch_of
from reporter.sources.agents.stores import SessionStore, first_rows, folder_in, last_bytes, session_stores
from reporter.sources.json_text import json_value

_BRANCH = re.compile(rb'"gitBranch": ?("[^"]*")')


class _Projects(SessionStore):
    runtime, setting, pattern = "Claude Code", "CLAUDE_CONFIG_DIR", "*/*.jsonl"
    running_setting, opens_with_cwd = "CLAUDE_CODE_SESSION_ID", True

    def identify(self, path: Path) -> tuple[object, object]:
        row = next((row for row in first_rows(path) if "cwd" in row), {})
        return (None, None) if row.get("isSidechain") else (path.stem, row.get("cwd"))

    def branch(self, path: Path) -> str | None:
        names = _BRANCH.findall(last_bytes(path))
        return branch_of({"gitBranch": json_value(names[-1])}) if names else None

    def companions(self, path: Path, session: str) -> list[Path]:
        nested, beside = path.with_suffix("").glob("subagents/**/agent-*.jsonl"), path.parent.glob("agent-*.jsonl")
        return sorted([*nested, *(file for file in beside if next(first_rows(file), {}).get("sessionId") == session)])


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    yield _Projects(folder_in(environ, _Projects.setting, home / ".claude", home) / "projects")
