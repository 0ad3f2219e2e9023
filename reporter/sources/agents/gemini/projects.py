"""The folder in which a Gemini CLI session began. Its file has no field for that, only the SHA-256 of the path."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from reporter.sources.json_text import Row, as_object
from reporter.sources.source import WRONG_SHAPE

_WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\s+- (.+)|working in the directory: (.+)")
_LONGEST_PATH = 4096


def folder_named_in(header: Row, first_rows: list[Row]) -> str | None:
    """The workspace that the model was told of or, in a document, the folder of an edited file that has the hash."""
    with suppress(*WRONG_SHAPE):
        messages = [each for row in first_rows or [header] for each in row.get("$set", row).get("messages", [row])]
        if found := next(filter(None, map(_workspace, messages)), None) or header.get("directories", [None])[0]:
            return str(found)
        paths = (PurePosixPath(each) for each in _files(messages) if len(each) < _LONGEST_PATH)
        return _with_hash(header["projectHash"], (folder for path in paths for folder in path.parents))
    return None


def project_of(session_file: Path) -> str | None:
    """The project of a file that lies where Gemini CLI put it: in PROJECT/chats, or a sub-agent's folder there."""
    chats = next((each for each in session_file.absolute().parents[:2] if each.name == "chats"), None)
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
        yield from (each for each in paths if isinstance(each, str))


def _with_hash(digest: str, folders: Iterable[object]) -> str | None:
    return next((each for each in map(str, folders) if hashlib.sha256(each.encode()).hexdigest() == digest), None)
