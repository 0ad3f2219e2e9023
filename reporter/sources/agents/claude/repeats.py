"""What Claude Code writes more than once: a row, a tool call, and the usage of a reply."""

from array import array
from collections import OrderedDict, defaultdict
from struct import Struct
from typing import Generic, TypeVar

from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row

Owner = TypeVar("Owner")

_BUCKETS = 4096
_HASH, _NUMBER = Struct("q"), Struct("I")
_OPEN_REPLIES = 1000
_TOKENS = {
    "output_tokens": "output_tokens",
    "input_tokens": "input_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}


class _Ids:
    """Remembers each id as its 64-bit hash, with a number. Dicts of ids take 170 MiB more for a 1 GB session.

    The hash is a tuple's, since a number is its own, and its zero bytes could match across two entries.
    """

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, name: object, number: int = 0) -> None:
        hashed = hash((name,))
        self._buckets[hashed % _BUCKETS] += _HASH.pack(hashed) + _NUMBER.pack(number)

    def get(self, name: object) -> int | None:
        hashed = hash((name,))
        bucket = self._buckets.get(hashed % _BUCKETS, b"")
        at = bucket.rfind(_HASH.pack(hashed))
        return None if at < 0 else int(_NUMBER.unpack_from(bucket, at + _HASH.size)[0])


class SeenRows(Generic[Owner]):
    """A row with a known id and another time is a new one."""

    def __init__(self) -> None:
        self._rows = _Ids()
        self._times = array("q")
        self._owners: list[Owner] = []

    def add(self, uuid: object, time: object, owner: Owner) -> None:
        self._times.append(hash(time))
        self._rows.add(uuid, len(self._owners))
        self._owners.append(owner)

    def has(self, uuid: object, time: object) -> bool:
        return (row := self._rows.get(uuid)) is not None and self._times[row] == hash(time)

    def owner_of(self, uuid: object) -> Owner | None:
        return None if (row := self._rows.get(uuid)) is None else self._owners[row]


class Replies:
    """Each row of a reply repeats its usage, as counted so far. So a reply counts once many others have followed it."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._open = OrderedDict[object, list[int]]()
        self._counted, self._calls = _Ids(), _Ids()

    def is_new_call(self, reply: object, call: object) -> bool:
        if is_new := reply is None or self._calls.get((reply, call)) is None:
            self._calls.add((reply, call))
        return is_new

    def note_usage(self, reply: object, usage: Row) -> None:
        if reply in self._open or self._counted.get(reply) is None:
            tokens = [int(usage.get(key) or 0) for key in _TOKENS.values()]
            self._open[reply] = max(tokens, self._open.get(reply, tokens))
            if len(self._open) > _OPEN_REPLIES:
                self._count_oldest()

    def close(self) -> None:
        while self._open:
            self._count_oldest()

    def _count_oldest(self) -> None:
        reply, tokens = self._open.popitem(last=False)
        self._counted.add(reply)
        self._transcript.usage(**dict(zip(_TOKENS, tokens, strict=True)))
