"""What `TOOL --version` printed, in a command's output or saved to a file."""

import re

from reporter.sources.reader import Reader
from reporter.sources.source import Source

_NUMBER = r"\d{1,9}(?:\.\d{1,9}){1,4}(?:[-+]?[A-Za-z0-9][\w.]{0,30})?"
_VERSION = re.compile(rf"(?<![\w.])v?({_NUMBER})")


def version_in(output: str) -> str | None:
    """The version number in the first line that is printed."""
    first_line = output.lstrip()[:200].partition("\n")[0]
    found = None if "No module named" in first_line or "not found" in first_line else _VERSION.search(first_line)
    return found[1] if found else None


def saved_version(tool: str) -> Reader:
    """The reader of a file that holds what this tool's `--version` printed."""
    line = re.compile(rf"\s*{tool} v?({_NUMBER})(?: \([^()\n]*\))?\s*", re.IGNORECASE)

    def match(source: Source) -> re.Match[str] | None:
        # A captured command's version is known from its command line.
        return None if source.command or source.size > 200 else line.fullmatch(source.head.decode("utf-8-sig"))

    def read(source: Source) -> None:
        if found := match(source):
            source.note_version(source.ref(1), tool, found[1])

    return Reader("version output", match, read)
