"""What has to be known of a test runner to read its output. Every pattern starts at the start of a line."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from reporter.model.verification import TestSummary

Tally = Counter[str]

# Pieces of patterns: a count, the rest of a line, and a test's name.
N = "[0-9]{1,9}"
REST = r"[^\n]*+"
NAME = r"(\S[^\n]{0,300}?)"

_FIELDS = {
    "passed": "passed passing pass succeeded xpassed flaky",
    "failed": "failed failing fail failure failures timed",
    "errors": "error errors errored cancelled invalid",
    "skipped": "skipped skip skips pending ignored todo xfailed incomplete expected interrupted did excluded",
    "total": "total tests test run runs example examples doctest doctests property properties",
}
_FIELD_OF = {word: field for field, words in _FIELDS.items() for word in words.split()}
_NUMBER_FIRST = re.compile(r"(?<![\w.])([0-9]{1,9}) ([a-z]+)")
_WORD_FIRST = re.compile(r"\b([a-z]+)[:=]? *+([0-9]{1,9})\b")


def _tally(pairs: list[tuple[str, str]]) -> Tally:
    tally: Tally = Counter()
    for number, word in pairs:
        if field := _FIELD_OF.get(word):
            tally[field] += int(number)
    return tally


def number_first(summary: str) -> Tally:
    return _tally(_NUMBER_FIRST.findall(summary))


def word_first(summary: str) -> Tally:
    return _tally([(number, word) for word, number in _WORD_FIRST.findall(summary.lower())])


@dataclass(frozen=True, slots=True)
class Runner:
    name: str
    summary: str
    tally: Callable[[str], Tally] = number_first
    failure: str = ""
    """A line that names a failing test, in the pattern's last group."""
    failed_in: str = ""
    """A line that names a file or a package with a failing test, in the pattern's only group."""
    family: str = ""
    """The language whose runners can stand in for each other. Without one, only its own runs can."""
    indented: bool = False
    """It sets its summary in from the margin. Any other's that is set in was printed by a test."""
    names_under: str = ""
    """The heading under which it names them. What the code under test logged stands above that."""
    names_follow: bool = False
    """It names them after the summary."""
    empty: str = ""
    """What it prints instead of a summary when it finds no test."""
    start: str = ""
    """For a runner whose summaries add up (one for each crate, module or package): a line between two runs."""
    adds: bool = False
    counted: bool = True
    quote: Callable[[str], str] = str
    """The part of its summary that is worth quoting, where that lists tests."""
    repeats: str = ""
    """The runner that it starts, and whose summaries it may print before its own."""
    on_failure: str = ""
    """A line that it prints whenever a run fails."""
    success: str = ""
    """What it prints instead of a summary when all pass. `count_success` then says how many things did."""
    count_success: Callable[[str], int | None] = lambda _text: None
    unwrap: Callable[[str], str] = str
    """Gives its usual output for one in another format."""
    recount: Callable[[TestSummary, str], None] | None = None
    """Improves a sum from the rest of the output."""
    when_cut: Callable[[TestSummary, str], TestSummary | None] | None = None
    """What a sum still shows if some of its parts may be missing."""
    package: Callable[[str], str] | None = None
    """The package that a summary's line is about. Only this tells its runs apart: no line stands between them."""
