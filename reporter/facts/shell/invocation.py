"""Reads what one command sets out to verify, before its output is known."""

import itertools
import re
from dataclasses import dataclass, field
from typing import Literal

from reporter.facts.shell.words import Argv, join_path, names, read_arguments
from reporter.model.verification import VerificationKind

_ALWAYS_IDLE = names("--version -version --help -help -h")
_WHOLE_FOLDER = re.compile(r"(?<![^/\\])(?:\.\.\.|tsconfig\.json)$")
_REWRITES_SNAPSHOTS = re.compile(
    r"(?:-u|--?update(?:[-_]?(?:snapshots?|goldens?))?|--snapshot-update|--force-regen|--regen-all|--bless)"
    r"(?:=(?:true|all|changed))?|--inline-snapshot=\S*fix\S*",
    re.IGNORECASE,
)
_THRESHOLD = re.compile(r"--(?:[\w.-]*(?:fail-under|thresholds?)[\w.-]*|max-warnings|audit-level)", re.IGNORECASE)
_NO_THRESHOLD = names("--no-cov --no-coverage --coverage=false --coverage.enabled=false --exit-zero")
_PLAIN_VALUE = re.compile(r"[0-9.]+[a-z]{0,2}|true|false|auto")


@dataclass(frozen=True, slots=True)
class Tool:
    """This says how to read a tool's arguments. Each list of options is a string of names with spaces between."""

    name: str
    kind: VerificationKind
    runners: str = ""
    """Whose summaries it prints."""
    valued: str = ""
    """Options that take a value and have no other meaning here."""
    filters: str = ""
    """Options that narrow the run by a value."""
    switches: str = ""
    """Options that narrow the run and take no value."""
    targets: str = ""
    """Options whose value is a path or a package to verify."""
    moves: str = ""
    idle: str = ""
    """Options with which it verifies nothing, beside `--version` and `--help`."""
    reports: str = ""
    """Options whose value is a JUnit file."""
    needs: str = ""
    """It is a verification only with one of these options."""
    verbs: str = ""
    """First operands that are no path."""
    everything: bool = False
    """It runs other tools, and checks of every kind."""
    operands: Literal["paths", "filters", "goals"] = "paths"


@dataclass(slots=True)
class Invocation:
    kind: VerificationKind
    tool: str
    runners: frozenset[str] = frozenset()
    """Whose summaries it prints. Empty for a task or a script, which may print any."""
    opaque: bool = False
    """It is a task or a script, which starts tools that the line does not name."""
    tentative: bool = False
    """It is a test run only if its output has a summary."""
    everything: bool = False
    """By custom it runs checks of every kind."""
    hook: str | None = None
    rewrites_snapshots: str | None = None
    threshold: str | None = None
    per_interpreter: bool = False
    """It may run one suite several times, under different interpreters."""
    directory: str = ""
    paths: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)
    report_files: list[str] = field(default_factory=list)
    goals: list[str] = field(default_factory=list)
    idle: bool = False

    @property
    def task(self) -> str:
        return self.tool.rpartition(" ")[2]


def invoke(tool: Tool, words: Argv) -> Invocation:
    """Read the words that follow the tool's name."""
    valued = names(f"{tool.valued} {tool.filters} {tool.targets} {tool.moves} {tool.reports}")
    arguments = read_arguments([word for word in words if word != "--"], valued)
    narrowing = names(f"{tool.filters} {tool.switches}")
    run = Invocation(
        tool.kind,
        tool.name,
        names(tool.runners),
        directory=join_path("", arguments.last(names(tool.moves))),
        filters=[f"{name} {value}".strip() for name, value in arguments.options if name in narrowing],
        report_files=arguments.values(names(tool.reports)),
        idle=arguments.has(_ALWAYS_IDLE | names(tool.idle)),
        opaque=tool.everything,
        everything=tool.everything,
        rewrites_snapshots=next(
            filter(_REWRITES_SNAPSHOTS.fullmatch, (word for word in words if word not in valued)), None
        ),
        threshold=_threshold(words),
    )
    operands = arguments.operands
    if operands and operands[0] in names(tool.verbs):
        operands = operands[1:]
    elif operands[:1] == ["list"] and tool.verbs:
        operands, run.idle = operands[1:], True
    paths = arguments.values(names(tool.targets))
    if tool.operands == "paths":
        paths += _without_values(operands, words)
    else:
        (run.filters if tool.operands == "filters" else run.goals).extend(operands)
    run.paths = scope_of(paths)
    return run


def _threshold(words: Argv) -> str | None:
    for word, following in itertools.pairwise((*words, "")):
        if word in _NO_THRESHOLD:
            return word
        if _THRESHOLD.fullmatch(word.partition("=")[0]):
            return word if "=" in word else f"{word}={following}"
    return None


def _without_values(operands: list[str], words: Argv) -> list[str]:
    """Drop what can only be the value of a plug-in's option: a number after it, or a setting."""
    after_option = {word for before, word in itertools.pairwise(words) if before.startswith("-")}
    return [
        word
        for word in operands
        if not (word in after_option and _PLAIN_VALUE.fullmatch(word)) and ("=" not in word or "::" in word)
    ]


def scope_of(paths: list[str]) -> list[str]:
    scope = []
    for path in paths:
        file, separator, test = path.partition("::")
        scope.append(join_path("", _WHOLE_FOLDER.sub("", file)) + separator + test)
    return [] if "" in scope else list(dict.fromkeys(scope))
