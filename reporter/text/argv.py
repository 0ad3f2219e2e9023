"""Finding a program and its flags among the words of a captured command."""

import re
import shlex
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

_AROUND_THE_NAME = re.compile(r"[@:][^@:]*$|\.(?:mjs|js|cmd|exe)$")
_SHELLS = {"sh", "bash", "zsh", "dash"}
_SHELL_OPERATORS = "();<>|&\n"
_SETTINGS = re.compile(r"""^(?:(?:env +)?\w+=(?:"[^"]*"|'[^']*'|[^\s"'])* +)+""")


def without_settings(command: str) -> str:
    """A simple command without the variables that are set before it."""
    return _SETTINGS.sub("", command)


def settings_of(command: str) -> str:
    return command.removesuffix(without_settings(command))


def simple_commands(argv: Sequence[str]) -> list[list[str]]:
    """The command itself or, for `sh -c LINE`, each one on that line."""
    if len(argv) < 3 or program_name(argv[0]) not in _SHELLS or not any(map(_is_dash_c, argv[1:-1])):
        return [list(argv)]
    line = next(word for before, word in pairwise(argv) if _is_dash_c(before))
    lexer = shlex.shlex(line.replace("\\\n", " "), posix=True, punctuation_chars=_SHELL_OPERATORS)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        runs = groupby(list(lexer), key=lambda word: bool(word) and not word.strip(_SHELL_OPERATORS))
    except ValueError:
        return [list(argv)]
    return [list(words) for is_operator, words in runs if not is_operator]


def program_name(word: str) -> str:
    """The program that a word starts, without its folder, its extension or a package's version."""
    return _AROUND_THE_NAME.sub("", word.replace("\\", "/").rpartition("/")[2].casefold())


def arguments_of(program: str, argv: Sequence[str]) -> list[str] | None:
    """The words after `program`, which may stand behind a launcher such as `npx` or `docker exec`."""
    at = next((index for index, word in enumerate(argv) if program_name(word) == program), None)
    if at is None:
        return None
    # A container is often named after the program in it.
    while at + 1 < len(argv) and program_name(argv[at + 1]) == program:
        at += 1
    return list(argv[at + 1 :])


def flags_in(words: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each flag, with what may be its value: the text after `=`, or else the next word if that is no flag."""
    flags: list[tuple[str, str | None]] = []
    for word, following in zip_longest(words, words[1:]):
        name, equals, value = word.partition("=")
        if _is_flag(name):
            flags.append((name, value if equals else None if following is None or _is_flag(following) else following))
    return flags


def values_of(flag: str, words: Sequence[str]) -> list[str]:
    return [value for name, value in flags_in(words) if name == flag and value]


def _is_flag(word: str) -> bool:
    name = word.partition("=")[0]
    return name.startswith("-") and bool(name.strip("-")) and len(name.split()) == 1


def _is_dash_c(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha() and word.endswith("c")
