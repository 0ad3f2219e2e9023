"""Where OpenClaw keeps its sessions."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from reporter.integrations.openclaw.readers.store import is_store
from reporter.integrations.openclaw.readers.tables import EVENTS, Tables
from reporter.sources.agents.stores import SessionStore, StoredSession, Wanted, first_rows, folder_in, session_stores
from reporter.sources.content import RawContent
from reporter.sources.source import WRONG_SHAPE
from reporter.sources.sqlite import open_database, table_names

_NOT_A_LIVE_SESSION = re.compile(r"\.trajectory\.|\.checkpoint\.|\.corrupt-")


class _SessionFiles(SessionStore):
    runtime, setting, pattern = "OpenClaw", "OPENCLAW_STATE_DIR", "*/sessions/*.jsonl"
    opens_with_cwd = True

    def identify(self, path: Path) -> tuple[object, object]:
        header = {} if _NOT_A_LIVE_SESSION.search(path.name) else next(first_rows(path), {})
        return header.get("id"), header.get("cwd")

    def companions(self, path: Path, session: str) -> list[Path]:
        return [log for log in [path.with_suffix(".trajectory.jsonl")] if log.is_file()]


class _Databases(SessionStore):
    runtime, setting, pattern = "OpenClaw", "OPENCLAW_STATE_DIR", "*/agent/openclaw-agent.sqlite"

    def found_in(self, path: Path, wanted: Wanted) -> Iterator[StoredSession]:
        content = RawContent(str(path), path)
        if not is_store(content):
            return
        with open_database(content) as database:
            tables = Tables(database, table_names(content))
            for stored in tables.sessions():
                with suppress(*WRONG_SHAPE, StopIteration):
                    (header,) = next(tables.select(EVENTS, "event_json", stored.info.id, order="seq"))
                    if not stored.info.parent and wanted(cwd := json.loads(header)["cwd"]):
                        yield StoredSession(stored.info.id, cwd, stored.updated, path, in_store=True)


@session_stores
def stores(home: Path, environ: Mapping[str, str]) -> Iterator[SessionStore]:
    own_home = folder_in(environ, "OPENCLAW_HOME", home, home)
    profile = environ.get("OPENCLAW_PROFILE", "").strip()
    state = own_home / (".openclaw" if profile.lower() in {"", "default"} else f".openclaw-{profile}")
    agents = folder_in(environ, "OPENCLAW_STATE_DIR", state, own_home) / "agents"
    yield from (_Databases(agents), _SessionFiles(agents))
