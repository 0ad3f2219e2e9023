"""Holds what a coverage file says, in any format."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Wanted = Callable[[str, Sequence[str]], Sequence[int]]
"""Gives, in order, the changed lines of the files that a name may mean under some roots. No other line is held."""


@dataclass(slots=True)
class Entry:
    """This is one source file. It is known by its name alone unless some of its lines are `wanted`."""

    wanted: Sequence[int]
    ran: dict[int, bool] = field(default_factory=dict)
    last: int = 0
    """The highest line that is measured."""
    is_several: bool = False
    """Its name came again with other lines, as when the files of two packages are joined."""

    def add(self, first: int, last: int, ran: bool) -> None:
        self.last = max(self.last, last)
        for line in self.wanted[bisect_left(self.wanted, first) : bisect_right(self.wanted, last)]:
            self.ran[line] = ran or self.ran.get(line, False)


@dataclass
class Listing:
    """These are the files of one project: those of a whole coverage file, or of one of JaCoCo's groups."""

    wanted: Wanted
    title: str = ""
    roots: list[str] = field(default_factory=list)
    """The folders that its names may be relative to."""
    entries: dict[str, Entry] = field(default_factory=dict)

    def entry(self, written: str) -> Entry:
        name = written.strip().replace("\\", "/")
        if name not in self.entries:
            self.entries[name] = Entry(self.wanted(name, self.roots))
        return self.entries[name]
