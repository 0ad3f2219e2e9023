"""Where Codex keeps its sessions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reporter.sources.agents.codex.reader import parent_of
from reporter.sources.agents.codex.thread import CWD_TAG
from reporter.sources.agents.stores import SessionStore, first_rows, folder_in, session_stores
from reporter.sources.json_text import Row
from reporter.sources.source import WRONG_SHAPE


class _Rollouts(SessionStore):
    runtime, setting, pattern = "Codex", "CODEX_HOME", "**/rollout-*.jsonl*"

    def identify(self, path: Path) -> tuple[object, object]:
        header = _header(path)
        if parent_of(header) or isinstance(header.get("source"), dict):
            return None, None
        cwd = header.get("cwd")
        if cwd is None:  # The first format names it only in a message.
            tags = (CWD_TAG.search(text) for row in first_rows(path) for text in _user_texts(row))
            cwd = next((tag[1] for tag in tags if tag), None)
        return header.get("id"), cwd

    def companions(self, path: Path, session: str) -> list[Path]:
        # A rollout's name opens with the time at which it began, so sub-agents sort after their parents.
        family, found = {session}, []
        later = (each for _, each in self.files() if each != path and each.name[:18] >= path.name[:18])
        for each in sorted(later, key=lambda each: each.name):
            if parent_of(header := _header(each)) in family:
                family.add(str(header.get("id")))
                found.append(each)
        return found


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
