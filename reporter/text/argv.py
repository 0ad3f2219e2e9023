"""Finding a program and its flags among the words of a captured command."""

import re
import shlex
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

_AROUND_THE_NAME = re.compile(r"[@:][^@:]*$|\.(?:mjs|js|cmd|exe)$")
_SHELLS = {"sh", "bash", "zsh", "dash"}
_SHELL_OPERATORS = "();<>|&\n"
_WORD = re.compile(
    r"""(?sx) (?P<word> (?> (?: \\[^\n] | "(?>(?:[^"\\]|\\.)*)"? | '[^']*+'? | `[^`]*+`?
                            | \$\( (?>(?:[^()]|\([^()]*+\)?)*) \)? | \$\{[^}]*+\}? | [^\s\\] )* ) )
    (?>(?:\s|\\\n|\\\Z)*)"""
)
"""A word as it was typed, with the space after it. `shlex` gives no positions, and does not know `$(…)`."""
_ASSIGNMENT = re.compile(r"""["']?\w+\+?=""")
_ONLY_SETS = {"env", "cross-env", "-e", "--env"}
_MAY_SET = {*_ONLY_SETS, "sudo", "time"}


def without_settings(command: str) -> str:
    """Give a simple command without the variables that are set for it, also behind a launcher such as `sudo`."""
    return "".join(text for text, is_setting in _words(command) if not is_setting)


def settings_of(command: str) -> str:
    return "".join(text for text, is_setting in _words(command) if is_setting)


def _words(command: str) -> list[tuple[str, bool]]:
    """Say of each word whether it sets a variable. An argument, as in `make test SUITE=unit`, does not."""
    words: list[tuple[str, bool]] = []
    may_set, previous = True, ""
    for found in _WORD.finditer(command):
        word = found["word"]
        is_setting = word.startswith("--env=") or (may_set and bool(_ASSIGNMENT.match(word)))
        if is_setting and previous in _ONLY_SETS:
            words[-1] = words[-1][0], True
        elif not is_setting:  # A launcher's options, and their values, may stand between it and the variables.
            may_set = program_name(word) in _MAY_SET or (may_set and "-" in (word[:1], previous[:1]))
        words.append((found[0], is_setting))
        previous = word
    return words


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
