"""What Claude Code writes more than once: a row, a tool call, and the usage of a reply."""

from collections import defaultdict
from itertools import islice
from struct import Struct

from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row

_BUCKETS = 4096
_ENTRY = Struct("qqq")
"""The hash of an id, the hash of what tells its uses apart, and a number."""
_OPEN_REPLIES = 1000
_TOKENS = {
    "output_tokens": "output_tokens",
    "input_tokens": "input_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}


class SeenIds:
    """Keeps 24 bytes for each id. Sets of hashes take 80 MiB more for a 1 GB session, and sets of the ids 170.

    Each hash is a tuple's, since a number is its own, and its zero bytes could match across two entries.
    """

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, name: object, use: object = None, number: int = 0) -> bool:
        """Return False if it is there already."""
        hashed = hash((name,))
        entry, bucket = _ENTRY.pack(hashed, hash((use,)), number), self._buckets[hashed % _BUCKETS]
        if entry[:16] in bucket:
            return False
        bucket += entry
        return True

    def number_of(self, name: object) -> int | None:
        hashed = hash((name,))
        bucket = self._buckets[hashed % _BUCKETS]
        at = bucket.rfind(_ENTRY.pack(hashed, 0, 0)[:8])
        return None if at < 0 else int(_ENTRY.unpack_from(bucket, at)[2])


class Replies:
    """Each row of a reply repeats its usage, as counted so far. So a reply counts once many others have followed it."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._open: dict[object, list[int]] = {}
        self._replies, self._calls = SeenIds(), SeenIds()

    def is_new_call(self, reply: object, call: object) -> bool:
        return reply is None or self._calls.add(call, reply)

    def note_usage(self, reply: object, usage: Row) -> None:
        tokens = [int(usage.get(name) or 0) for name in _TOKENS.values()]
        if reply in self._open:
            self._open[reply] = max(tokens, self._open[reply])
        elif self._replies.add(reply):
            self._open[reply] = tokens
            if len(self._open) > 2 * _OPEN_REPLIES:
                self._count(list(islice(self._open, _OPEN_REPLIES)))

    def close(self) -> None:
        self._count(list(self._open))

    def _count(self, replies: list[object]) -> None:
        for reply in replies:
            self._transcript.usage(**dict(zip(_TOKENS, self._open.pop(reply), strict=True)))
