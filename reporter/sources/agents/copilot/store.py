"""Finds the sessions of Copilot CLI. The folder above them holds its login, and is never looked into."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from reporter.sources.agents.stores import SessionStore, first_rows, folder_in, session_stores
from reporter.sources.agents.transcript import short_name
from reporter.sources.json_text import Row, as_object


class _SessionState(SessionStore):
    runtime, setting, pattern = "Copilot CLI", "COPILOT_HOME", "*/events.jsonl"
    running_setting, opens_with_cwd = "COPILOT_AGENT_SESSION_ID", True
    acted = re.compile(rb'"assistant\.message"')

    def identify(self, path: Path) -> tuple[object, object]:
        start = _start(path)
        return start.get("sessionId"), as_object(start.get("context")).get("cwd")

    def branch(self, path: Path) -> str | None:
        return short_name(as_object(_start(path).get("context")).get("branch"))


def _start(path: Path) -> Row:
    return as_object(next(first_rows(path), {}).get("data"))


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    yield _SessionState(folder_in(environ, _SessionState.setting, home / ".copilot", home) / "session-state")
