"""Finds the folder in which a Gemini CLI session began. Its file holds only the SHA-256 of the path."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from reporter.sources.agents.powershell import is_on_windows
from reporter.sources.json_text import Row, as_object
from reporter.sources.source import WRONG_SHAPE

_WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\s+- (.+)|working in the directory: (.+)")
_LONGEST_PATH = 4096


def folder_named_in(header: Row, first_rows: list[Row]) -> str | None:
    """Find the workspace that the model was told of or, in a document, an edited file's folder with that hash."""
    with suppress(*WRONG_SHAPE):
        messages = [
            message for row in first_rows or [header] for message in row.get("$set", row).get("messages", [row])
        ]
        if found := next(filter(None, map(_workspace, messages)), None) or header.get("directories", [None])[0]:
            return str(found)
        paths = ((PureWindowsPath if is_on_windows(file) else PurePosixPath)(file) for file in _files(messages))
        return _with_hash(header["projectHash"], (folder for path in paths for folder in path.parents))
    return None


def project_of(session_file: Path) -> str | None:
    """Find the project of a file that lies in PROJECT/chats, or in a sub-agent's folder there."""
    chats = next((folder for folder in session_file.absolute().parents[:2] if folder.name == "chats"), None)
    return root_of(chats.parent) if chats else None


def root_of(project: Path) -> str | None:
    with suppress(OSError, ValueError):
        marker = project / ".project_root"
        if marker.is_file() and not marker.is_symlink():
            with marker.open(encoding="utf-8") as stream:
                return stream.readline(_LONGEST_PATH).strip()
        here = Path.cwd()  # Early versions name the folder for the hash, which only a guess can undo.
        return _with_hash(project.name, (here, *here.parents))
    return None


def _workspace(message: Row) -> str | None:
    part = message["content"][0] if isinstance(message.get("content"), list) and message["content"] else {}
    text = as_object(part).get("text", "")
    found = _WORKSPACE.search(text) if text.startswith("<session_context>") else None
    return found and (found[1] or found[2]).strip()


def _files(messages: list[Row]) -> Iterator[str]:
    for call in (call for message in messages for call in message.get("toolCalls") or ()):
        paths = (as_object(call.get("resultDisplay")).get("filePath"), as_object(call.get("args")).get("file_path"))
        yield from (path for path in paths if isinstance(path, str) and len(path) < _LONGEST_PATH)


def _with_hash(digest: str, folders: Iterable[object]) -> str | None:
    return next((folder for folder in map(str, folders) if hashlib.sha256(folder.encode()).hexdigest() == digest), None)
