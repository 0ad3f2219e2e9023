"""Recognises commands that print environment variables."""

import re

from reporter.facts.shell.words import Argv, base_name, names, read_arguments

_READERS = names("cat head tail less more bat tac nl sort strings grep egrep rg sed awk tr cut xargs type Get-Content")
_SEARCHERS = names("grep egrep rg sed awk")
_SETTINGS_FILE = re.compile(r"\.env(?:rc|\.[\w.-]+)?|[\w.-]+\.env")
_TEMPLATE = (".example", ".sample", ".template", ".dist")
_WHOLE_ENVIRONMENT = re.compile(
    r"(?:print|log|dumps|stringify)\((?:dict\()?(?:os\.environ|process\.env)[,)]|os\.environ\.items\(\)"
)
_MENTION = re.compile(r"\b(?:env|printenv|environ)\b")


def dumps_environment(argv: Argv, stdin: str) -> bool:
    program, words = argv[0], argv[1:]
    if program in {"env", "printenv"}:  # an `env` that starts a command has been peeled
        return "--help" not in words and "--version" not in words
    if program == "set":
        return not words
    if program in {"export", "declare", "typeset"}:
        return "-p" in words or all(word == "-x" for word in words)
    if program in _READERS:
        operands = read_arguments(words).operands
        return any(_holds_environment(path) for path in (operands[1:] if program in _SEARCHERS else operands))
    if program in {"python", "node"}:
        return any(_WHOLE_ENVIRONMENT.search(text) for text in (*words, stdin))
    return program in {"Get-ChildItem", "gci", "dir", "ls"} and any(word.lower().startswith("env:") for word in words)


def may_dump_environment(line: str) -> bool:
    """Guess for a line that cannot be parsed."""
    return bool(_MENTION.search(line))


def _holds_environment(path: str) -> bool:
    if path.startswith("/proc/"):
        return path.endswith("/environ")
    return bool(_SETTINGS_FILE.fullmatch(base_name(path))) and not path.endswith(_TEMPLATE)
