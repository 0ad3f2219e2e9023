"""Reads LCOV and Go's cover profiles. A damaged or unfinished file raises ValueError."""

import re
from collections.abc import Iterable, Iterator

from reporter.sources.coverage.listing import Entry, Listing, Wanted

_GO_BLOCK = re.compile(r"([0-9]+)\.[0-9]+,([0-9]+)\.[0-9]+ [0-9]+ ([0-9]+)")


def read_lcov(lines: Iterable[str], wanted: Wanted) -> list[Listing]:
    listing, rest = Listing(wanted), map(str.strip, lines)
    for line in rest:
        if line.startswith("SF:"):
            entry = listing.entry(line[3:])
            record = _record(rest)
            if entry.wanted:
                _add_record(entry, _hits(record))
            for _ in record:
                pass
        elif line and not line.lstrip("\ufeff").startswith(("TN:", "#", "end_of_record")):
            raise ValueError
    return [listing]


def _record(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line == "end_of_record":
            return
        if line[:3] == "SF:":
            break
        yield line
    raise ValueError


def _hits(record: Iterable[str]) -> dict[int, bool]:
    """A line with no count of its own is judged as diff-cover does: by all its branches, or else by its function."""
    lines: dict[int, bool] = {}
    branches: dict[int, list[bool]] = {}
    starts: dict[str, int] = {}
    called: set[str] = set()
    for line in record:
        key, _, values = line.partition(":")
        first, _, others = values.partition(",")
        if key == "DA":
            number = int(first)
            lines[number] = float(others.partition(",")[0]) != 0 or lines.get(number, False)
        elif key == "BRDA":
            branches.setdefault(int(first), []).append(others.rpartition(",")[2] not in ("-", "0"))
        elif key == "FN":
            end, _, name = others.partition(",")
            starts[name if name and end.isdecimal() else others] = int(first)
        elif key == "FNDA" and float(first):
            called.add(others)
    functions = {number: name in called for name, number in reversed(starts.items())}
    taken = {number: lines[number] or any(ways) if number in lines else all(ways) for number, ways in branches.items()}
    return functions | lines | taken


def _add_record(entry: Entry, hits: dict[int, bool]) -> None:
    last = max(hits, default=0)
    entry.is_several |= entry.last not in (0, last)
    entry.last = max(entry.last, last)
    for line in hits.keys() & entry.wanted:
        entry.add(line, line, hits[line])


def read_go_profile(lines: Iterable[str], wanted: Wanted) -> list[Listing]:
    """Each line of a block counts. One that two blocks share, as `if … {` is, ran if either did."""
    listing = Listing(wanted)
    for line in map(str.strip, lines):
        name, _, counts = line.rpartition(":")
        if block := _GO_BLOCK.fullmatch(counts):
            if (entry := listing.entry(name)).wanted:
                entry.add(int(block[1]), int(block[2]), int(block[3]) > 0)
        elif line and name.lstrip("\ufeff") != "mode":
            raise ValueError
    return [listing]
