"""Reads the words of a command: their quotes, the program that they name, their options and their paths."""

import posixpath
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache

Argv = tuple[str, ...]

# Between two parts of a name, an unquoted backslash is taken for a Windows separator and kept.
_QUOTED = re.compile(
    r"""'(?P<single>[^']*+)'?|\$'(?P<ansi>(?>(?:[^'\\]++|\\.)*))'?|"(?P<double>(?>(?:[^"\\]++|\\.)*))"?"""
    r"""|^\\(?P<first>\w)|\\(?P<escaped>[^\w.])""",
    re.DOTALL,
)
_ESCAPED_IN_DOUBLE = re.compile(r"""\\([$`"\\])|\\\n""")
_ESCAPED_IN_ANSI = re.compile(r"\\(.)", re.DOTALL)
_VERSIONED = re.compile(r"(python|pypy|pip|pytest|py\.test|ruby|php)-?[0-9][0-9.]*")
_ALIASES = {"py": "python", "pypy": "python", "py.test": "pytest", "nodejs": "node", "gmake": "make", "gsed": "sed"}
_ABSOLUTE = re.compile(r"[/~$]|[A-Za-z]:/")
_HOME = re.compile(r"^\$(?:HOME\b|\{HOME\})")
_HERE = re.compile(r"^\$(?:PWD\b|\{PWD\}|\(pwd\))")
_EXPANDS = re.compile(r"[$`*?{]")


@cache
def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def unquote(word: str) -> str:
    """Give a word without its quotes. Variables and globs stay as they were typed."""
    return _QUOTED.sub(_unquoted, word)


def _unquoted(found: re.Match[str]) -> str:
    text = found[found.lastgroup or 0]
    if found.lastgroup == "double":
        return _ESCAPED_IN_DOUBLE.sub(r"\1", text)
    if found.lastgroup == "ansi":
        return _ESCAPED_IN_ANSI.sub(lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), text)
    return "" if found[0] == "\\\n" else text


def base_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def program_name(word: str) -> str:
    r"""Give `python` for `.venv\Scripts\Python.exe`, `python3.12` or `py`; `jest` for `jest@29`."""
    name = base_name(word)
    if name[-4:].lower() in {".exe", ".cmd", ".bat"}:
        name = name[:-4].lower()
    name = name.partition("@")[0] or name
    if versioned := _VERSIONED.fullmatch(name):
        name = versioned[1]
    return _ALIASES.get(name, name)


def join_path(directory: str, path: str) -> str:
    """Give the path as seen from where the line began, which is itself ""."""
    path = path.replace("\\", "/")
    if path.startswith("$"):
        path = _HERE.sub(".", _HOME.sub("~", path))
    if directory and not _ABSOLUTE.match(path):
        path = f"{directory}/{path}"
    path = posixpath.normpath(path)
    return "" if path == "." else path


def is_literal(path: str) -> bool:
    """Say whether the path names one file, whatever the shell's variables and the folder hold."""
    return not _EXPANDS.search(path)


@dataclass(frozen=True, slots=True)
class Arguments:
    options: list[tuple[str, str]]
    """Each option's name and its value, which is "" if it has none."""
    operands: list[str]
    rest: Argv
    """What follows `--`, or everything from the first operand on where reading stops there."""

    def has(self, wanted: Container[str]) -> bool:
        return any(name in wanted for name, _ in self.options)

    def values(self, wanted: Container[str]) -> list[str]:
        return [value for name, value in self.options if name in wanted and value]

    def last(self, wanted: Container[str]) -> str:
        return "".join(self.values(wanted)[-1:])


def read_arguments(words: Sequence[str], valued: Container[str] = (), *, stop_at_operand: bool = False) -> Arguments:
    """Tell options from operands. `valued` names the options that take a value."""
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    index = 0
    while index < len(words):
        word = words[index]
        index += 1
        if word == "--":
            break
        if word.startswith("-") and word != "-":
            name, value = _split_option(word, valued)
            if value is None and name in valued and index < len(words) and not words[index].startswith("-"):
                value = words[index]
                index += 1
            options.append((name, value or ""))
        elif stop_at_operand:
            index -= 1
            break
        else:
            operands.append(word)
    return Arguments(options, operands, tuple(words[index:]))


def _split_option(word: str, valued: Container[str]) -> tuple[str, str | None]:
    name, equals, value = word.partition("=")
    if name not in valued and word[1] != "-":
        if word[:2] in valued:  # -kslow
            return word[:2], word[2:]
        if len(word) <= 4 and word[1:].isalpha() and f"-{word[-1]}" in valued:  # -xvk slow
            return f"-{word[-1]}", None
    return name, value if equals else None
