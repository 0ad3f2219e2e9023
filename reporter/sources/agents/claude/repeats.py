"""What Claude Code writes more than once: a row, a tool call, and the usage of a reply.

Ids are remembered by their 64-bit hashes. The ids themselves would take 100 MiB more for a 1 GB session.
"""

from itertools import islice
from typing import Generic, TypeVar

from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row

Owner = TypeVar("Owner")

_OPEN_REPLIES = 1000
_TOKENS = {
    "output_tokens": "output_tokens",
    "input_tokens": "input_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}


class SeenRows(Generic[Owner]):
    """A row with a known id and another time is a new one."""

    def __init__(self) -> None:
        self._rows: set[int] = set()
        self._owners: dict[int, Owner] = {}

    def add(self, uuid: object, time: object, owner: Owner) -> None:
        self._rows.add(hash((uuid, time)))
        self._owners[hash(uuid)] = owner

    def has(self, uuid: object, time: object) -> bool:
        return hash((uuid, time)) in self._rows

    def owner_of(self, uuid: object) -> Owner | None:
        return self._owners.get(hash(uuid))


class Replies:
    """Each row of a reply repeats its usage, as counted so far. So a reply counts once many others have followed it."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._open: dict[int, list[int]] = {}
        self._counted: set[int] = set()
        self._calls: set[int] = set()

    def is_new_call(self, reply: object, call: object) -> bool:
        key = hash((reply, call))
        is_new = reply is None or key not in self._calls
        self._calls.add(key)
        return is_new

    def note_usage(self, reply: object, usage: Row) -> None:
        if (key := hash(reply)) not in self._counted:
            tokens = [int(usage.get(name) or 0) for name in _TOKENS.values()]
            self._open[key] = max(tokens, self._open[key]) if key in self._open else tokens
            if len(self._open) > 2 * _OPEN_REPLIES:
                self._count(list(islice(self._open, _OPEN_REPLIES)))

    def close(self) -> None:
        self._count(list(self._open))

    def _count(self, replies: list[int]) -> None:
        self._counted.update(replies)
        for name, amounts in zip(_TOKENS, zip(*map(self._open.pop, replies), strict=True), strict=False):
            self._transcript.add_usage(name, amounts)
