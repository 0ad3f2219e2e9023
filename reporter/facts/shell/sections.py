"""Finds which part of a line's output each of its commands printed."""

import re
from dataclasses import dataclass

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.words import Argv

_MOST_HEADINGS = 50
_LINE_COUNT = re.compile(r"(?:-n ?|-|--lines[= ])([0-9]{1,9})")


@dataclass(slots=True)
class OutputSection:
    calls: list[ShellCall]
    text: str
    """In `plain` form."""


def sections(calls: tuple[ShellCall, ...], text: str, *, divide: bool) -> list[OutputSection]:
    """Give the output without what the line itself echoed. With `divide`, each such heading starts a section."""
    found = [OutputSection([], "")]
    position, headings = 0, 0
    for call in calls:
        heading = echoed(call) if headings < _MOST_HEADINGS else ""
        headings += bool(heading)
        if heading and (start := text.find(f"\n{heading}\n", position)) >= 0:
            found[-1].text += text[position:start]
            position = start + len(heading) + 1
            if divide and not call.repeated:
                found[-1].text += "\n"
                found.append(OutputSection([], ""))
        found[-1].calls.append(call)
    found[-1].text += text[position:]
    return found


def echoed(call: ShellCall) -> str:
    if call.argv[:1] not in {("echo",), ("printf",)} or call.redirected or call.filters:
        return ""
    return " ".join(word for word in call.argv[1:] if word != "-e").replace("\\n", "\n").strip("\n")


def loses_the_end(filters: list[Argv], text: str) -> bool:
    """Say whether a `head` was full."""
    rooms = (_room(argv) for argv in filters if argv[0] == "head")
    return any(room and text.count("\n") - 1 >= room for room in rooms)


def _room(argv: Argv) -> int | None:
    lines = _LINE_COUNT.fullmatch(" ".join(argv[1:]) or "-10") if argv[0] in {"head", "tail"} else None
    return int(lines[1]) if lines else None


def is_cut(filters: list[Argv], text: str) -> bool:
    """Say whether the filters may have dropped lines. A `head` or `tail` that had room for more did not."""
    lines = text.count("\n") + 1  # A runtime may have trimmed a blank line at each end.
    return any(lines >= (_room(argv) or 0) for argv in filters)
