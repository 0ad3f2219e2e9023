"""The one line in which a runner says why a test failed.

Invariant: only the place where the runner itself puts the message is read. The code under test may print anything
elsewhere, so where that place is in doubt a test goes by its name alone.
"""

import re
from collections.abc import Iterator

from reporter.facts.runners.output import plain, quote
from reporter.model.verification import TestSummary

_LINE = r"[^\n]*+"
_NEXT = rf"{_LINE}\n(?: *+\n)? *+(\S{_LINE})"
_GO_NOTE = r"\S+\.go:[0-9]++: "
_AFTER_THE_NAME = {
    "pytest": (r"(?:FAILED|ERROR) ", rf" - ({_LINE})"),
    "unittest": (r"(?:FAIL|ERROR): ", rf"(?:\n{_LINE}){{1,2}}\nTraceback {_LINE}(?>(?:\n  {_LINE})+)\n(\S{_LINE})"),
    "jest": ("  ● ", rf"(?=\n){_NEXT}"),
    "vitest": (" FAIL  ", rf"(?>(?:\n FAIL  {_LINE})*)\n(\S{_LINE})"),
    "mocha": (r" {2,20}+(?:[0-9]++\) )?", rf":(?=\n){_NEXT}"),
    "cargo": ("thread '", rf"' (?:\([0-9]++\) )?panicked at {_NEXT}"),
    # A test's log has the same form as its complaint, so a line is known to be that only if it stands alone.
    "go": (" *+--- FAIL: ", rf" {_LINE}\n ++({_GO_NOTE}{_LINE})(?!(?:\n {_LINE})*?\n(?: ++{_GO_NOTE}|panic: ))"),
    "maven": (r"\[ERROR\] ", rf"{_LINE}(?<=!)\n(\S{_LINE})"),
    "gradle": ("", rf" FAILED\n    (\S{_LINE})"),
    "phpunit": (r"[0-9]++\) ", _NEXT),
    "dotnet": (" *+[Ff]ailed ", rf" {_LINE}\n *+Error Message:{_NEXT}"),
}
"""What stands on the line before a failed test's name, and what leads from the name to the message."""
_NAMED = 50


def failure_lines(summary: TestSummary, output: str) -> Iterator[str]:
    """Yield a line for each of the first tests that failed."""
    text = plain(output) if summary.failures else ""
    before, after = _AFTER_THE_NAME.get(summary.runner, ("", ""))
    for name in summary.failures[:_NAMED]:
        messages = re.findall(rf"\n{before}{re.escape(name)}{after}", text) if after and name in text else []
        yield f"FAILED {name} - {quote(messages[-1])}" if messages else f"FAILED {name}"
