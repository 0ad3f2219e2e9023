"""Finds the sessions of Gemini CLI. Each project has a folder, so other projects' files are never opened."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reporter.model.errors import ReporterError
from reporter.sources.agents.gemini.projects import root_of
from reporter.sources.agents.gemini.reader import header_of
from reporter.sources.agents.stores import SessionStore, StoredSession, Wanted, folder_in, session_stores
from reporter.sources.content import RawContent


class _Chats(SessionStore):
    """This store is one project's folder."""

    runtime, setting, pattern = "Gemini CLI", "GEMINI_CLI_HOME", "chats/session-*.json*"
    acted = re.compile(rb'"type": ?"gemini"')

    def identify(self, path: Path) -> tuple[object, object]:
        # Resuming a document copies it into a file of lines.
        if path.suffix == ".jsonl" or (path.suffix == ".json" and not path.with_suffix(".jsonl").exists()):
            with suppress(ReporterError):
                header = header_of(RawContent(str(path), path))
                if header.get("kind") != "subagent":
                    return header.get("sessionId"), root_of(path.parent.parent)
        return None, None

    def companions(self, path: Path, session: str) -> list[Path]:
        found, parents = [], [session]
        folders = {entry.name: entry for entry in path.parent.iterdir() if entry.suffix == ""}
        while parents:
            if folder := folders.pop(parents.pop(), None):
                found += (children := sorted(folder.glob("*.jsonl")))
                parents += [child.stem for child in children]
        return found


class _GeminiProjects(_Chats):
    pattern = f"*/{_Chats.pattern}"

    def sessions(self, wanted: Wanted, since: float = 0) -> Iterator[StoredSession]:
        for project in self.folder.glob("*"):
            if (root := root_of(project)) and wanted(root):
                yield from _Chats(project).sessions(wanted, since)


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    yield _GeminiProjects(folder_in(environ, _Chats.setting, home, home) / ".gemini" / "tmp")
