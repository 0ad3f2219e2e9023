"""Environment dumps. Every value is hidden unless its variable is known to be harmless."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate
from typing import NamedTuple

from reporter.redact.credentials import looks_issued
from reporter.redact.cues import Cued
from reporter.redact.placeholders import HIDDEN, VARIABLE
from reporter.redact.text import BORDER, Span, Text, encode

HARMLESS = (
    *("LANG", "LANGUAGE", "LC_*", "TZ", "TERM", "COLORTERM", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES"),
    *("HOME", "PWD", "SHELL", "SHLVL", "_", "OS", "CI", "GITHUB_ACTIONS", "RUNNER_OS", "RUNNER_ARCH", "DO_NOT_TRACK"),
    *("NODE_ENV", "NODE_VERSION", "PYTHON_VERSION", "PYTHONHASHSEED", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"),
    *("ANVIL_MAX_*", "ANVIL_PRD", "ANVIL_ACTOR", "ANVIL_STATE_LAYOUT", "OPENCLAW_SHELL"),
)

# A list of variables is taken for a dump if it has two that a system sets, one of them from the first group.
_LANDMARKS = b"HOME", b"PATH", b"PWD", b"USER"
_SET_BY_SYSTEM = frozenset(
    [*_LANDMARKS, *b"USERNAME USERPROFILE SHELL SHLVL _ OLDPWD LOGNAME HOSTNAME TERM LANG TMPDIR COMPUTERNAME".split()]
)
_LANDMARK = Cued(
    [name + mark for name in _LANDMARKS for mark in (b"=", b":", b'"', b"'", b"\\")] + [b"USERPROFILE", b"USERNAME"],
    b"",
)
_NAME = rb"(?P<name>[A-Za-z_][\w.()%-]{0,100}+)"
_LINE = re.compile(
    rb"""(?mx) (?: ^ | "(?=\w{1,100}=[^"\n]{0,1000}\n\n\w) )  # a line, or a JSON string of several lines
    (?: [ \t]{0,12} \d{1,7} (?:\t|:|\xe2\x86\x92)  # a line number
      | [\w./-]{1,100}+:(?:\d{1,7}:)? | E[ ] | \# )?  # grep, pytest, a comment
    [ \t]{0,12} (?: declare[ ]-\w+[ ] | export[ ] )?
    (?! (?=[A-Z\d]{0,100}+[a-z]) [A-Za-z\d]{1,100}+ ==? \r?$ )  # not the last line of some base64
    %b ="""
    % _NAME
)
_QUOTED = rb"""(?P<quote>\\?["'])(?P<value>(?>(?:(?!(?P=quote))(?:\\.|[^\xff])){0,8000}))(?P=quote)"""
_ENTRY = re.compile(rb"""(?<![\w-])(?P<name>[A-Za-z_]\w{0,100}+)\\?["']?: ?""" + _QUOTED)
_ITEM = re.compile(rb'''"(?P<name>[A-Za-z_]\w{0,100}+)=(?P<value>(?>(?:[^"\\\xff]|\\[^\xff]){0,8000}))"''')
_BETWEEN_ENTRIES = re.compile(rb"""[\s,\\"']{0,40}""")
_SHELL_WORD = rb"""(?>(?:"(?>(?:[^"\\\xff]|\\[^\xff]){0,8000})"|'[^'\xff]{0,8000}+'(?:\\')*)+)"""
_VALUE = re.compile(rb"(?:%b)?[^\r\n\0]*" % _SHELL_WORD)
_QUOTED_VALUE = re.compile(rb'(?>(?:[^"\\\r\n]|\\[^rn\r\n])*)')
_DESCRIBES = re.compile(
    rb"(?:ID|SHA|HASH|COMMIT|REF|MODEL|VERSION|NAME|BRANCH|TAG|ACTOR|AGENT|TASK|IMAGE|REPOSITORY)\Z"
)
_OPAQUE = re.compile(rb"(?![0-9a-f-]+\Z)(?=.*[A-Z])[\w+=-]{16,}")
_CONTINUATION = 4000
"""The most bytes of a value's further lines, such as those of a certificate."""

_ONE_LINE_NAME = re.compile(rb"(?:PATH|HOME|DIR|ROOT|PREFIX|PORT|VERSION|_ID)\Z")
_WHOLE_VALUE = re.compile(rb"\d+|true|false|%b" % _SHELL_WORD)
_REST_OF_A_STRING = re.compile(rb'(?>(?:[^"\\\r\n]|\\.)*)')
_BLANK_LINE = re.compile(rb"\n\r?\n|\\n(?:\\r)?\\n")
_OTHER_OUTPUT = re.compile(
    rb"""(?mx) ^ [ \t]{0,12} (?:
        [=_]{2,200}+[ ] | [=-]{20,200}+\r?$ | ``` | \$[ ] | >[ ]\S{1,200}@\d  # a heading, a prompt, npm
      | \xe2(?:\x9c[\x93-\x98]|\x96\xb6|\x84\xb9)  # a tick, a cross or an arrow
      | [.FEsx]{1,200}+ \r?$ | .{0,200}? (?: \[[ \d]{3}%\] | [ ]\.\.\.[ ](?:ok|FAIL|ERROR|skipped) )  # progress
      | (?:Tests?:?[ ]{1,12})? \d{1,9}[ ](?:passed|failed|passing|failing|skipped|errors?|examples?|tests?)\b
      | (?:---[ ])?(?:PASS|FAIL|FAILED|ERROR|OK|ok|not[ ]ok):?\s
      | RUN[ ]{2}v | (?:Ran|[Rr]unning)[ ]\d | no[ ]tests[ ]ran
      | Compiling[ ]\S{1,100}[ ]v\d | Finished[ ]`?test | test[ ]result: | TAP[ ]version | \[INFO\] | make(?:\[\d\])?:
      | All[ ]checks[ ]passed | Success:[ ] | Traceback[ ]\( | (?:/[\w/]{1,20}/)?(?:ba|z)?sh:[ ] | Exit[ ]code
    )"""
)
"""A line with which a test runner, a build or the shell plainly takes over."""


class Variable(NamedTuple):
    name: bytes
    start: int
    end: int
    """`start` and `end` are those of the value."""
    further: int = 0
    """How many bytes after the last value of a list may still be part of it."""


class Environment:
    def __init__(self, keep: Iterable[str] = ()) -> None:
        self._harmless = re.compile(encode("|".join(map(translate, [*HARMLESS, *keep]))))

    def is_harmless(self, name: bytes) -> bool:
        return self._harmless.match(name) is not None

    def denied(self, variables: Iterable[Variable]) -> Iterator[Span]:
        for name, start, end, further in variables:
            if end + further > start and not self.is_harmless(name):
                yield Span(start, end + further, VARIABLE, name)

    def denied_in_dumps(self, text: Text) -> list[Span]:
        """The values to hide in whatever looks like a dump: lines, a dictionary, or a list of `NAME=value`."""
        spans: list[Span] = []
        for start, end in _strings_with_landmarks(text):
            for variables in _lists(text, start, end, is_dump=False):
                if _is_raw_dump({name: text.raw[first:last] for name, first, last, _ in variables}):
                    spans += self.denied(variables)
        return spans


def is_opaque(name: bytes, value: bytes) -> bool:
    """Whether a hidden value is worth masking wherever it is echoed. Ids and versions are not."""
    return bool(_OPAQUE.fullmatch(value)) and looks_issued(value) and not _DESCRIBES.search(name.upper())


def has_landmark(string: str) -> bool:
    return any(name.decode() in string for name in _LANDMARKS)


def dumped_variables(text: Text) -> list[Variable]:
    """The variables in one packed string that is known to be a dump."""
    start, end = text.raw.index(BORDER) + 2, text.raw.rindex(BORDER) - 1
    variables = [variable for run in _lists(text, start, end, is_dump=True) for variable in run]
    # `printenv NAME` prints a bare value.
    return variables or [Variable(b"", start, start + len(text.raw[start:end].rstrip()))]


def _entries(text: Text, start: int, end: int) -> Iterator[list[Variable]]:
    """Runs of variables as a program prints them: `'NAME': 'value'` or `"NAME=value"`."""
    for pattern in (_ENTRY, _ITEM):
        run: list[Variable] = []
        done = start
        for entry in pattern.finditer(text.flat, start, end):
            if run and not _BETWEEN_ENTRIES.fullmatch(text.flat, done, entry.start()):
                yield run
                run = []
            run.append(Variable(entry["name"], *entry.span("value")))
            done = entry.end()
        yield run


def _lists(text: Text, start: int, end: int, *, is_dump: bool) -> list[list[Variable]]:
    return [*_runs_of_lines(text, start, end, is_dump=is_dump), *_entries(text, start, end)]


def _runs_of_lines(text: Text, start: int, end: int, *, is_dump: bool) -> Iterator[list[Variable]]:
    """A value takes in the lines that stand before the next variable, unless those are plainly other output."""
    variables = list(_lines(text, start, end))
    run = variables[:1]
    for number, variable in enumerate(variables[1:], 2):
        gap = text.flat[run[-1].end : variable.start].rpartition(b"\n")[0].rstrip()
        # As in `env; pytest; echo exit=$?`.
        is_afterthought = number == len(variables) and (variable.name.islower() or _OTHER_OUTPUT.search(gap))
        is_stray = gap.count(b"\n") > 2 and (is_afterthought or (len(run) == 1 and not is_dump))
        if is_stray or (len(gap) > _CONTINUATION and not is_dump):
            yield [*run[:-1], _with_further_lines(text, run[-1], run[-1].end + len(gap), is_dump=is_dump)]
            run = []
        else:
            run[-1] = run[-1]._replace(end=run[-1].end + len(gap))
        run.append(variable)
    if run:
        yield [*run[:-1], _with_further_lines(text, run[-1], end, is_dump=is_dump)]


def _with_further_lines(text: Text, last: Variable, limit: int, *, is_dump: bool) -> Variable:
    """`env` does not show where its last value ends. What follows is hidden until it is plainly something else."""
    name, start, end, _ = last
    if name in _SET_BY_SYSTEM or _ONE_LINE_NAME.search(name) or _WHOLE_VALUE.fullmatch(text.raw, start, end):
        return last
    if text.raw[end : end + 1] not in b"\r\n\0" and (string := _REST_OF_A_STRING.match(text.raw, end, limit)):
        limit = string.end()
    rest = text.raw[end:limit].partition(b"\0")[0]
    # Where no command says that this is a dump, it may be quoted in the middle of any text.
    if not is_dump and (blank := _BLANK_LINE.search(rest)):
        rest = rest[: blank.start()]
    other = _OTHER_OUTPUT.search(text.flat, end, end + len(rest))
    return last._replace(further=len(text.flat[end : other.start() if other else end + len(rest)].rstrip()))


def _lines(text: Text, start: int, end: int) -> Iterator[Variable]:
    done = start
    for line in _LINE.finditer(text.flat, start, end):
        if line.start("name") < done:
            continue
        # In a dump that is quoted in JSON, the line breaks are escapes. In any other, `C:\\new` holds none.
        is_quoted = text.raw[line.start() - 1 : line.start()] not in b"\n\0" or line[0][:1] == b'"'
        value = (_QUOTED_VALUE if is_quoted else _VALUE).match(text.raw, line.end(), end)
        done = value.end() if value else line.end()
        yield Variable(line["name"], line.end(), done)


def _strings_with_landmarks(text: Text) -> Iterator[tuple[int, int]]:
    done = 0
    for position in sorted(position for position, _ in _LANDMARK.finditer(text)):
        if position >= done:
            start = text.raw.rfind(BORDER, 0, position) + 2
            done = text.raw.find(BORDER, position) - 1
            yield start, done


def _is_raw_dump(values: dict[bytes, bytes]) -> bool:
    # A script refers to other variables. A dump that was redacted before may hold values that its author kept.
    system = {name for name, value in values.items() if name in _SET_BY_SYSTEM and b"$" not in value}
    was_redacted = HIDDEN in values.values() or values.get(b"HOME", b"").strip(b"\"'") == b"~"
    return len(system) >= 2 and not was_redacted
