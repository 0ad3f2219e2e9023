"""Keeps a long session's like warnings from burying the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from reporter.checks.rule import Finding

SHOWN = 5
Item = TypeVar("Item")


def folded(items: Sequence[Item], finding: Callable[[Item], Finding]) -> Iterator[Finding]:
    """Yield a finding for each of the last few items. The first also counts those that are left out."""
    for index, item in enumerate(items[-SHOWN:]):
        found = finding(item)
        if index == 0 and len(items) > SHOWN:
            more = f"{len(items) - SHOWN:,} more like it came earlier"
            found = replace(found, message=f"{found.message.removesuffix('.')} ({more}).")
        yield found
