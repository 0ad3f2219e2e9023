"""Holds the two sides of a changed file."""

from dataclasses import dataclass

from reporter.model.weakening import Excerpt

EXCERPT_LINES = 6
_EXCERPT_WIDTH = 200


@dataclass(frozen=True)
class Revision:
    """This is one changed file. An added file has no `before`, and a deleted one no `after`."""

    path_before: str | None
    path_after: str | None
    before: bytes | None
    after: bytes | None


def too_large(blob: str) -> bytes:
    """Stand in for content that is not read. It is no text, and differs as the contents do."""
    return b"\0" + blob.encode()


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def excerpt(lines: list[str], first: int, last: int, most: int = EXCERPT_LINES) -> Excerpt:
    shown = lines[first - 1 : min(last, first + most - 1)]
    return Excerpt(line=first, text="\n".join(map(shortened, shown)))


def shortened(line: str) -> str:
    # Cut between words: half a secret would no longer be recognised and redacted.
    return line if len(line) <= _EXCERPT_WIDTH else line[:_EXCERPT_WIDTH].rpartition(" ")[0] + " …"
