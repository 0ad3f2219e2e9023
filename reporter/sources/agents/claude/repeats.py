"""What Claude Code writes more than once: a row, a tool call, and the usage of a reply.

Ids are remembered by their 64-bit hashes. Whole, they would take 150 MiB more for a 1 GB session.
"""

from collections import OrderedDict
from typing import Generic, TypeVar

from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row

Owner = TypeVar("Owner")

_OWNERS = 1 << 24
_OPEN_REPLIES = 1000
_TOKENS = {
    "output_tokens": "output_tokens",
    "input_tokens": "input_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}


class SeenRows(Generic[Owner]):
    """Each row's time and its owner's number, in one integer."""

    def __init__(self) -> None:
        self._rows: dict[int, int] = {}
        self._owners: list[Owner] = []

    def add(self, uuid: object, time: object, owner: Owner) -> None:
        if not self._owners or self._owners[-1] is not owner:
            self._owners.append(owner)
        self._rows[hash(uuid)] = hash(time) * _OWNERS + len(self._owners) - 1

    def has(self, uuid: object, time: object) -> bool:
        seen = self._rows.get(hash(uuid))
        return seen is not None and seen // _OWNERS == hash(time)

    def owner_of(self, uuid: object) -> Owner | None:
        seen = self._rows.get(hash(uuid))
        return None if seen is None else self._owners[seen % _OWNERS]


class Replies:
    """Each row of a reply repeats its usage, as counted so far. So a reply counts once many others have followed it."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._open = OrderedDict[object, list[int]]()
        self._counted: set[int] = set()
        self._calls: set[int] = set()

    def is_new_call(self, reply: object, call: object) -> bool:
        known = len(self._calls)
        self._calls.add(hash((reply, call)))
        return reply is None or len(self._calls) > known

    def note_usage(self, reply: object, usage: Row) -> None:
        if hash(reply) not in self._counted:
            tokens = [int(usage.get(key) or 0) for key in _TOKENS.values()]
            self._open[reply] = max(tokens, self._open.get(reply, tokens))
            if len(self._open) > _OPEN_REPLIES:
                self._count_oldest()

    def close(self) -> None:
        while self._open:
            self._count_oldest()

    def _count_oldest(self) -> None:
        reply, tokens = self._open.popitem(last=False)
        self._counted.add(hash(reply))
        self._transcript.usage(**dict(zip(_TOKENS, tokens, strict=True)))
