"""The two things that are compared: what a failed run printed, and the lines that one rewrite changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from reporter.facts.expectations import ASSERTION
from reporter.facts.runners.loading import failure_shown
from reporter.facts.runners.output import plain
from reporter.model.base import Ref
from reporter.model.shortcut import Rewrite

_QUOTED_SOURCE = re.compile(r"^[ >]*+(?:\d++ ?\|)?[ \t]*+(\S.*)", re.MULTILINE)
_CALL = re.compile(r"\b(\w++)\(")
_TEST_FILE = re.compile(r"(?<![\w-])(?:test_([\w-]++)\.py|([\w-]++)(?:(?<=_test)|\.test|\.spec)\.\w)")
_PLACE = re.compile(r"(?<![\w.-])([\w.-]++)(?:[:(](\d++)|((?:\n ++\d++:.*)+))")
_NO_RESULT = re.compile(r"\b\d++ (?:\||passed|failed)|\.[a-z]{1,4}:[\d:]++")
_VALUE = r"""['"]?([\w.-]++)['"]?"""
_GOT_AND_WANTED = re.compile(rf"(?:assert|Error:|got|left:|\n) *+{_VALUE}(?: ==| !==?|, want|\s++right:) {_VALUE}")
_WANTED_AND_GOT = re.compile(rf"Expected: {_VALUE}\s++Received: {_VALUE}")


class Failure:
    """Its output is indexed once, since any number of edits may be held against it."""

    def __init__(self, ref: Ref, output: str) -> None:
        self.ref, printed = ref, plain(output)
        self.is_an_assertion = failure_shown(output) == "assertion"
        self.assertions = list(dict.fromkeys(filter(ASSERTION.search, _QUOTED_SOURCE.findall(printed))))
        """A runner quotes the lines that failed."""
        self.called, self.asserted_on = (set(_CALL.findall(text)) for text in (printed, "\n".join(self.assertions)))
        self.names = set(re.findall(r"[\w.-]+", printed)) | set(re.findall(r"[\w-]+", printed))
        self.modules = {first or second.removesuffix("_test") for first, second in _TEST_FILE.findall(printed)}
        """Those after which the files of its tests are named."""
        self.wanted_for = dict(_GOT_AND_WANTED.findall(printed) + [x[::-1] for x in _WANTED_AND_GOT.findall(printed)])
        self.lines_in = defaultdict[str, set[int]](set)
        for name, number, rows in _PLACE.findall(printed):
            self.lines_in[name].update(map(int, re.findall(r"(?m)^ *(\d{1,9})", number or rows)))
        self._rows, self._rows_by_word = _NO_RESULT.sub("", printed).split("\n"), defaultdict[str, list[int]](list)
        for at, row in enumerate(self._rows):
            for word in words_in(row):
                self._rows_by_word[word].append(at)

    def sets_against(self, wanted: set[str], got: set[str]) -> bool:
        """Tell whether it gives these values side by side, as runners give what they wanted and what they got."""
        of_got = min((self._rows_by_word[word] for word in sorted(words_in(" ".join(got)))), key=len, default=[])
        of_wanted = [self._rows_by_word[word] for word in words_in(" ".join(wanted))]
        rows = of_got if len(of_got) <= sum(map(len, of_wanted)) else (at for rows in of_wanted for at in rows)
        near = ("\n".join(self._rows[max(at - 2, 0) : at + 3]) for at in rows)
        return any(all(has(text, value) for value in got) and any(has(text, one) for one in wanted) for text in near)


class Difference:
    """`is_own` tells whether the session itself had written some text of this file. Any text holds ""."""

    def __init__(self, rewrite: Rewrite, is_own: Callable[[str], bool]) -> None:
        self.rewrite, self.path, self.is_own = rewrite, rewrite.path, is_own
        self.before, self.after = ([line.strip() for line in (text or "").split("\n")] for text in rewrite[1:3])
        old, new = Counter(self.before), Counter(self.after)
        # A line that only moved is neither.
        self.removed, self.added = list(filter(None, old - new)), list(filter(None, new - old))


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def has(text: str, value: str) -> bool:
    return value in text and bool(re.search(rf"(?<![\w.]){re.escape(value)}(?!\w|\.\d)", text))
