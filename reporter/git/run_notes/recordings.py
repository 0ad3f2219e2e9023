"""Keeps the sessions of an agent whose own files lack their results: a line for each call of its hooks.

They are not redacted, as no agent's are. So only their user can read them, and they are never shared as they are.
"""

import json
import os
import re
import time

from reporter.git.run_notes.worktree import Worktree

MAX_SESSIONS, MAX_SESSIONS_BYTES = 500, 256 << 20
MAX_SESSION_BYTES, MAX_TEXT = 64 << 20, 2 << 20
CUT = "\n[reporter left out the middle]\n"


def recorded(worktree: Worktree, agent: str, session: str) -> str:
    """Give the path of a session's file."""
    return f"{worktree.notes}/sessions/{agent}/{re.sub('[^A-Za-z0-9-]', '_', session)[:100]}.jsonl"


def record(worktree: Worktree, agent: str, session: str, row: dict[str, object]) -> str:
    """Add a row with its time, and give the file. One write appends it, so hooks that run at once need no lock."""
    file, (seconds, rest) = recorded(worktree, agent, session), divmod(time.time_ns() // 1000, 10**6)
    at = time.strftime(f"%Y-%m-%dT%H:%M:%S.{rest:06}Z", time.gmtime(seconds))
    line = json.dumps(_bounded(row | {"timestamp": at})).encode() + b"\n"
    os.makedirs(os.path.dirname(file), 0o700, exist_ok=True)  # noqa: PTH103, PTH120
    with open(file, "a+b", 0, opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(line)
        if (size := stream.tell()) > MAX_SESSION_BYTES:
            stream.seek(size - MAX_SESSION_BYTES // 2)
            newest = stream.read().partition(b"\n")[2]
            worktree.write(file, b'{"earlier_rows": "dropped"}\n' + newest)
    if size == len(line) or size >> 20 != (size - len(line)) >> 20:  # As it begins, and with each MiB.
        worktree.prune(f"sessions/{agent}", MAX_SESSIONS, MAX_SESSIONS_BYTES)
    return file


def _bounded(value: object) -> object:
    """No line is cut, since half of a secret would escape redaction."""
    if isinstance(value, dict):
        return {key: _bounded(field) for key, field in value.items()}
    if isinstance(value, list):
        return list(map(_bounded, value))
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return value[: MAX_TEXT // 2].rpartition("\n")[0] + CUT + value[-MAX_TEXT // 2 :].partition("\n")[2]
    return value
