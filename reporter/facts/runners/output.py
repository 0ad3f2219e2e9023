"""A command's output as the plain lines that a person saw."""

import re
from collections import defaultdict
from functools import cache

_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\(B)")
# Some runtimes drop the ESC byte and keep the rest. `[5ms]` and `test[1m]` are not colours.
_BARE_COLOUR = re.compile(r"\[(?:[0-9;]{1,20}m(?!s?\])|m(?![\w\]]))")
# What act, Compose, Turborepo, pnpm, mise, BuildKit and hook managers put before each line of a task's output.
_LABEL = re.compile(
    r"\[[^\]\n]{1,80}\] {1,9}\| ?|[\w.-]{1,60} {1,30}\| ?|[|│] |[@\w./-]{1,60}[: ](?:test|check|e2e)[\w:-]{0,30}: ?"
    r"|\[[@\w:./-]{1,60}\] |#[0-9]{1,4} (?=[0-9.]{1,9} )|[@\w./-]{1,60}: (?= |Test|$)| {2}"
)
_BUILD_STEP_TIME = re.compile(r"\A[0-9.]{1,9} ")
_LONGEST_QUOTE = 500


def plain(output: str) -> str:
    """The output without colours, with a line feed before and after every line.

    Patterns can then begin with that line feed, which the regex engine finds far faster than it tries `^`.
    """
    output = (_ESCAPE if "\x1b" in output else _BARE_COLOUR).sub("", output)
    return "\n" + output.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff") + "\n"


def without_labels(text: str) -> str:
    """Each task's lines together, as it printed them: tasks that run side by side take turns."""
    tasks: dict[str, list[str]] = defaultdict(list)
    for line in text.split("\n"):
        label = found[0] if (found := _LABEL.match(line)) else ""
        rest = line[len(label) :]
        tasks[label.strip()].append(_BUILD_STEP_TIME.sub("", rest) if label.startswith("#") else rest)
    return "\n".join(line for lines in tasks.values() for line in lines) + "\n"


@cache
def line_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern for `plain` text that matches from the start of a line."""
    return re.compile(rf"\n(?:{pattern})", re.MULTILINE)


def quote(line: str) -> str:
    """The whole line. A very long one is left out, since a cut could hide a secret from redaction."""
    line = line.strip().encode(errors="replace").decode()
    return line if len(line) <= _LONGEST_QUOTE else "(a line too long to quote)"
