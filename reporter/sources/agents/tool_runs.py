"""Tells whether a tool that an agent was given from outside, as over MCP, ran a command, and how that ended.

No server is known by name. A call is a run by its shape: what it was asked, what it is called, and what came back.
What a later call reads of the same process is not joined to it.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from reporter.facts.runners.formats import PLAIN_TALLY
from reporter.facts.runners.output import plain
from reporter.facts.runners.summaries import find_summaries
from reporter.facts.shell.tasks import kind_of
from reporter.facts.shell.words import names
from reporter.sources.agents.calls import ToolResult
from reporter.sources.json_text import Row, json_object, json_value

_SHELLS = names("shell bash sh zsh terminal powershell pwsh")
_RUNS = names("run rerun exec execute start spawn")
_KEEPS_OR_SHOWS = names(
    "add analyze append create download explain fetch find get history last latest list load log logs output parse "
    "post query read record remember report result results save schedule search send set show status store suggest "
    "summary tail update validate view write"
)
_COMMAND_KEYS = ("command", "cmd", "commandline", "shellcommand", "argv", "commands")
_FOLDER_KEYS = ("cwd", "workdir", "workingdir", "workingdirectory", "directory", "dir")
_PICKS_FILES = re.compile(r"(?:test)?(?:file|path|filepath|target|package|module)s?|tests")
_PICKS_NAMES = re.compile(r"(?:test|only)?(?:name|pattern|filter|grep|keyword|marker|class|id|testing)s?|test")
_PRINTED = names("stdout stderr output commandoutput")
_WRAPS = names("content structuredcontent text result results error data response functionresponse")
_CODE_KEY = re.compile(r"(?:command)?(?:exit|return)(?:code|status)")
_CODE_LINE = re.compile(
    r"(?i)\W{0,9}(?:(?:process|command) \w{1,12} with (?:exit )?|(?:exit|return)[ _]?)(?:code|status)[\s:=*`]{1,9}"
    r"(-?\d{1,10})\b"
)
_STREAM_LABEL = re.compile(r"(?im)^(?:stdout|stderr|output): ")
_NEVER_RAN = re.compile(r"(?i)denied|rejected|blocked|not allowed|permission|doesn't want|mcp error|tool_use_error")
_DEEPEST = 12


@dataclass(frozen=True, slots=True)
class AskedRun:
    """What a call may have run."""

    lines: list[str]
    cwd: str | None
    is_sure: bool
    """Its name says that it runs them. Otherwise its result must show that."""
    is_test_tool: bool = False
    """It was given no command, so its line is its own name with the tests that it was to pick."""

    def ended(self, reply: ToolResult) -> tuple[str, ToolResult] | None:
        """Give the command line with its result, or None if nothing ran."""
        parts = list(_parts(reply.output))
        output = "\n".join(part for part in parts if isinstance(part, str))
        codes = [part for part in parts if isinstance(part, int)] or _codes_in(output)
        is_shown = bool(codes and not self.is_test_tool) or _has_summary(output)
        if not (is_shown or (self.is_sure and not (reply.failed and _NEVER_RAN.search(output, 0, 200)))):
            return None
        # An absent code is not zero, and in a batch that failed no code is the whole line's.
        is_known = len(codes) == len(self.lines) and (len(codes) == 1 or not any(codes))
        code = codes[0] if is_known else None
        is_over = is_known or (reply.failed and is_shown and len(self.lines) == 1)
        apart = (f"({line}\n)" if re.search(r"[;&|#\n]|^cd ", line) else line for line in self.lines)
        text = (" && " if is_known else "\n").join(apart) if self.lines[1:] else self.lines[0]
        return text, ToolResult(output, code, reply.failed or any(codes), "exited" if is_over else "unknown")


def asked_run(tool: str, arguments: object) -> AskedRun | None:
    given = _by_plain_key(json_object(arguments))
    if isinstance(given.get("tool"), str):  # One tool stands for all those of the servers.
        tool, given = given["tool"], _by_plain_key(json_object(given.get("args") or given.get("arguments")))
    words, own_words = _words(tool), _words(tool.rpartition("__")[2])
    verb = next((word for word in own_words if word in _RUNS or word in _KEEPS_OR_SHOWS), None)
    is_told_the_result = not verb and any(key in _PRINTED or key in _WRAPS or _CODE_KEY.fullmatch(key) for key in given)
    if verb in _KEEPS_OR_SHOWS or is_told_the_result:
        return None
    cwd = next((value for key in _FOLDER_KEYS if isinstance(value := given.get(key), str)), None)
    language = str(given.get("language") or given.get("lang") or "").lower()
    is_shell = language in _SHELLS if language else not _SHELLS.isdisjoint(words)
    lines, is_sure = _lines(given), is_shell or bool(verb)
    if not lines and (is_shell or not language):
        script = given.get("script") or (is_shell and given.get("code"))
        lines, is_sure = [script] if isinstance(script, str) else [], is_shell
    if lines and ("ssh" in words or given.get("host")):
        lines = [f"ssh HOST {shlex.quote(line)}" for line in lines]
    if lines:
        return AskedRun(lines, cwd, is_sure)
    if "test" in map(kind_of, words if verb else own_words):
        return AskedRun([shlex.join([tool, *_picked(given)])], cwd, is_sure=False, is_test_tool=True)
    return None


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)]


def _by_plain_key(given: Row) -> Row:
    return {key.lower().replace("_", "").replace("-", ""): value for key, value in given.items()}


def _lines(given: Row) -> list[str]:
    key = next((key for key in _COMMAND_KEYS if given.get(key)), "")
    match given.get(key), given.get("args") or []:
        case str(line), list(words):
            return [f"{line} {shlex.join(map(str, words))}".strip()]
        case list(batch), _ if key == "commands":
            found = (_lines(item if isinstance(item, dict) else {"command": item}) for item in batch)
            return [line for lines in found for line in lines]
        case list(words), _:
            return [shlex.join(map(str, words))]
        case str(line), str(words):
            return [f"{line} {words}"]
    return []


def _picked(given: Row) -> Iterator[str]:
    """A run of some tests must not pass for a run of all. No other argument is kept."""
    for key, value in given.items():
        for word in filter(None, value if isinstance(value, list) else [value]):
            if key == "args" or _PICKS_FILES.fullmatch(key):
                yield str(word)
            elif _PICKS_NAMES.fullmatch(key):
                yield from ("-k", str(word))


def _parts(value: object, depth: int = 0) -> Iterator[str | int]:
    """Find the texts and the exit codes in a result, which may be JSON within JSON."""
    if isinstance(value, str):
        inner = list(_parts(json_value(value), depth + 1)) if value.lstrip().startswith(("{", "[")) else []
        yield from inner or [_STREAM_LABEL.sub("", value)]
    elif isinstance(value, list) and depth < _DEEPEST:
        yield from (part for item in value for part in _parts(item, depth + 1))
    elif isinstance(value, dict) and depth < _DEEPEST:
        fields = _by_plain_key(value)
        for key, field in (
            {"result": fields["structuredcontent"]} if fields.get("structuredcontent") else fields
        ).items():
            if _CODE_KEY.fullmatch(key):
                with suppress(ValueError):
                    yield int(str(field))
            elif key in _PRINTED and isinstance(field, str):
                yield field
            elif key in _WRAPS or key in _PRINTED:
                yield from _parts(field, depth + 1)


def _codes_in(output: str) -> list[int]:
    """A server says it above the output or below it. In between, the words are the command's own."""
    edges = {*output.lstrip().split("\n", 3)[:3], *output.rstrip().rsplit("\n", 2)[-2:]}
    codes = {int(found[1]) for found in map(_CODE_LINE.match, edges) if found}
    return list(codes) if len(codes) == 1 else []


def _has_summary(output: str) -> bool:
    text = plain(output)
    return bool(find_summaries(text) or find_summaries(text, [PLAIN_TALLY.name]))
