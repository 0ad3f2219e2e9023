"""Where each agent keeps its sessions, and what a glance at one tells."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from reporter.sources.codex import parent_of
from reporter.sources.content import Content, Row
from reporter.sources.openclaw_store import is_store
from reporter.sources.openclaw_tables import EVENTS, Tables
from reporter.sources.source import WRONG_SHAPE
from reporter.sources.sqlite import open_database, table_names
from reporter.sources.transcript import parse_time

_HEAD_ROWS = 200
_TAIL_BYTES = 1 << 16
_TIMESTAMP = re.compile(rb'"timestamp": ?"([\dT:.+Z-]{19,40})"')
_MODEL_ACTED = re.compile(rb'"assistant"|_call"')
_CWD_TAG = re.compile(r"<cwd>([^<\n]+)</cwd>")
_NOT_A_LIVE_SESSION = re.compile(r"\.trajectory\.|\.checkpoint\.|\.corrupt-")

Wanted = Callable[[str], bool]
"""Whether a session that began in this folder is of interest."""


@dataclass(frozen=True)
class Found:
    """A session that a user started."""

    runtime: str
    id: str
    cwd: str
    active: float
    """When it was last at work, in seconds since the epoch."""
    path: Path
    in_store: bool = False


@dataclass(frozen=True)
class Home:
    """An agent's folder of sessions."""

    folder: Path
    pattern: str
    glance: Callable[[Path, Wanted], Found | None]
    companions: Callable[["Home", Found], list[Path]] = lambda home, found: []
    """The other files of a session: its sub-agents', or its log of runs."""

    def files(self) -> Iterator[tuple[float, Path]]:
        """Each file with the time of its last change, after which none of its sessions can have been active."""
        for path in self.folder.glob(self.pattern):
            with suppress(OSError):
                log = path.with_name(f"{path.name}-wal") if path.suffix == ".sqlite" else path
                if path.is_file():
                    yield max(each.stat().st_mtime for each in {path, log} if each.exists()), path


def homes(home: Path, environ: Mapping[str, str]) -> list[Home]:
    def setting(name: str, default: Path, tilde: Path = home) -> Path:
        value = environ.get(name, "").strip()
        return tilde / value[2:] if value == "~" or value.startswith("~/") else Path(value or default)

    openclaw_home = setting("OPENCLAW_HOME", home)
    profile = environ.get("OPENCLAW_PROFILE", "").strip()
    state = openclaw_home / (".openclaw" if profile.lower() in {"", "default"} else f".openclaw-{profile}")
    agents = setting("OPENCLAW_STATE_DIR", state, openclaw_home) / "agents"
    return [
        Home(agents, "*/agent/openclaw-agent.sqlite", _openclaw_store),
        Home(agents, "*/sessions/*.jsonl", _openclaw_file, _trajectory),
        Home(setting("CLAUDE_CONFIG_DIR", home / ".claude") / "projects", "*/*.jsonl", _claude_code, _claude_agents),
        Home(setting("CODEX_HOME", home / ".codex") / "sessions", "**/rollout-*.jsonl*", _codex, _codex_agents),
    ]


def _openclaw_store(path: Path, wanted: Wanted) -> Found | None:
    content = Content(str(path), path)
    if not is_store(content):
        return None
    with open_database(content) as database:
        tables = Tables(database, table_names(content))
        for stored in tables.sessions():
            with suppress(*WRONG_SHAPE, StopIteration):
                (header,) = next(tables.select(EVENTS, "event_json", stored.held.id, order="seq"))
                if not stored.held.parent and wanted(cwd := json.loads(header)["cwd"]):
                    return Found("OpenClaw", stored.held.id, cwd, stored.updated, path, in_store=True)
    return None


def _openclaw_file(path: Path, wanted: Wanted) -> Found | None:
    header = {} if _NOT_A_LIVE_SESSION.search(path.name) else next(_rows(path), {})
    return _found("OpenClaw", header.get("id"), header.get("cwd"), path, wanted)


def _trajectory(home: Home, found: Found) -> list[Path]:
    return [path for path in [found.path.with_suffix(".trajectory.jsonl")] if path.is_file()]


def _claude_code(path: Path, wanted: Wanted) -> Found | None:
    row = next((row for row in _rows(path) if "cwd" in row), {})
    return None if row.get("isSidechain") else _found("Claude Code", path.stem, row.get("cwd"), path, wanted)


def _claude_agents(home: Home, found: Found) -> list[Path]:
    nested = found.path.with_suffix("").glob("subagents/**/agent-*.jsonl")
    beside = found.path.parent.glob("agent-*.jsonl")
    return sorted([*nested, *(path for path in beside if next(_rows(path), {}).get("sessionId") == found.id)])


def _codex(path: Path, wanted: Wanted) -> Found | None:
    header = _codex_header(path)
    if parent_of(header) or isinstance(header.get("source"), dict):
        return None
    cwd = header.get("cwd")
    if cwd is None:  # The first format names it only in a message.
        tags = (_CWD_TAG.search(text) for row in _rows(path) for text in _user_texts(row))
        cwd = next((tag[1] for tag in tags if tag), None)
    return _found("Codex", header.get("id"), cwd, path, wanted)


def _user_texts(row: Row) -> list[str]:
    with suppress(*WRONG_SHAPE):
        return [str(block["text"]) for block in row["content"]] if row["role"] == "user" else []
    return []


def _codex_header(path: Path) -> Row:
    row = next(_rows(path), {})
    return payload if isinstance(payload := row.get("payload"), dict) else row


def _codex_agents(home: Home, found: Found) -> list[Path]:
    # A rollout's name opens with the time at which it began, so sub-agents sort after their parents.
    family, paths = {found.id}, []
    later = (path for _, path in home.files() if path != found.path and path.name[:18] >= found.path.name[:18])
    for path in sorted(later, key=lambda path: path.name):
        if parent_of(header := _codex_header(path)) in family:
            family.add(str(header.get("id")))
            paths.append(path)
    return paths


def _rows(path: Path) -> Iterator[Row]:
    """The first JSON objects of a file, parsed only as they are asked for."""
    with suppress(OSError):
        for _, line in islice(Content(str(path), path).lines(), _HEAD_ROWS):
            with suppress(ValueError, RecursionError):
                if isinstance(row := json.loads(line or b""), dict):
                    yield row


def _found(runtime: str, name: object, cwd: object, path: Path, wanted: Wanted) -> Found | None:
    if not (isinstance(name, str) and isinstance(cwd, str) and wanted(cwd)):
        return None
    status = path.stat()
    with path.open("rb") as stream:
        stream.seek(max(0, status.st_size - _TAIL_BYTES))
        tail = stream.read(_TAIL_BYTES)
    if len(tail) < _TAIL_BYTES and path.suffix == ".jsonl" and not _MODEL_ACTED.search(tail):
        return None  # It was opened, and nothing was asked.
    # Agents add titles to old sessions, and copying changes a file's time, so its rows say when it was at work.
    active = status.st_mtime
    with suppress(ValueError):
        active = parse_time(max(_TIMESTAMP.findall(tail)).decode()).timestamp()
    return Found(runtime, name, cwd, active, path)
