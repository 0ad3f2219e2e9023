"""Where OpenClaw keeps its sessions."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reporter.integrations.openclaw.readers.store import is_store
from reporter.integrations.openclaw.readers.tables import EVENTS, Tables
from reporter.sources.agents.stores import (
    SessionStore,
    StoredSession,
    Wanted,
    first_rows,
    folder_in,
    session_in,
    session_stores,
)
from reporter.sources.content import RawContent
from reporter.sources.source import WRONG_SHAPE
from reporter.sources.sqlite import open_database, table_names

_NOT_A_LIVE_SESSION = re.compile(r"\.trajectory\.|\.checkpoint\.|\.corrupt-")


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    own_home = folder_in(environ, "OPENCLAW_HOME", home, home)
    profile = environ.get("OPENCLAW_PROFILE", "").strip()
    state = own_home / (".openclaw" if profile.lower() in {"", "default"} else f".openclaw-{profile}")
    agents = folder_in(environ, "OPENCLAW_STATE_DIR", state, own_home) / "agents"
    yield SessionStore("OpenClaw", agents, "OPENCLAW_STATE_DIR", "*/agent/openclaw-agent.sqlite", _openclaw_store)
    yield SessionStore("OpenClaw", agents, "OPENCLAW_STATE_DIR", "*/sessions/*.jsonl", _openclaw_file, _trajectory)


def _openclaw_store(path: Path, wanted: Wanted) -> StoredSession | None:
    content = RawContent(str(path), path)
    if not is_store(content):
        return None
    with open_database(content) as database:
        tables = Tables(database, table_names(content))
        for stored in tables.sessions():
            with suppress(*WRONG_SHAPE, StopIteration):
                (header,) = next(tables.select(EVENTS, "event_json", stored.info.id, order="seq"))
                if not stored.info.parent and wanted(cwd := json.loads(header)["cwd"]):
                    return StoredSession("OpenClaw", stored.info.id, cwd, stored.updated, path, in_store=True)
    return None


def _openclaw_file(path: Path, wanted: Wanted) -> StoredSession | None:
    header = {} if _NOT_A_LIVE_SESSION.search(path.name) else next(first_rows(path), {})
    return session_in("OpenClaw", header.get("id"), header.get("cwd"), path, wanted)


def _trajectory(store: SessionStore, found: StoredSession) -> list[Path]:
    return [path for path in [found.path.with_suffix(".trajectory.jsonl")] if path.is_file()]
