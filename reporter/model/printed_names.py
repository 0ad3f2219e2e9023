"""Answers one question: did a runner that printed this name mean this test?

A name is read as a place (a file, module, package or binary) and a title (the groups and the test, joined by spaces).
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from reporter.model.packages import Language, language_of

Place = tuple[str, ...]

ANYTHING = "${}"
"""Stands in a title for what is known only when the test runs."""
WORD = re.compile(r"\w+")
SCRIPT = re.compile(r"([^\s:]{0,300}(?::[\\/][^:>\n]{0,300}?)?\.[cm]?[jt]sx?)(?:$|::| > )")

_PLACEHOLDER = re.compile(r"%[a-zA-Z#$%]|\$\{[^}]{0,200}\}+|\$[\w.#]+|\\(?:u\{?[0-9a-fA-F]{1,6}\}?|x\w\w|.)")
_UNITTEST = re.compile(r"(\w+) \(([\w.]+)\)")
_RUST_ROOT = re.compile(r"(?:^|.*/)(?:src/bin/([^/]+)|src)(?:/|$)|(?:^|.*/)(?:tests|benches|examples)/([^/]+)/?")


class Reading(NamedTuple):
    place: Place
    """Empty if the runner does not say."""
    title: str


class Fit(IntEnum):
    NONE = 0
    WITHOUT_GROUPS = 1
    CASE_OF_IT = 2
    PLACEHOLDERS = 3
    EXACT = 4


def place_of(path: str) -> Place:
    stem = path.rpartition(".")[0] if language_of(path) else path
    return tuple(part for part in re.split(r"[\\/]", stem) if part.strip("."))


def shared_end(first: Place, second: Place) -> int:
    """Count the parts of the shorter place, if the other ends with it. Runners count from any folder."""
    size = min(len(first), len(second))
    return size if size and first[-size:] == second[-size:] else 0


def rust_target(path: str) -> tuple[str | None, list[str]]:
    """Give the name of the file's binary, unless that is the crate's, and the file's modules within it."""
    stem = path.removesuffix(".rs")
    root = _RUST_ROOT.match(stem)
    modules = [name for name in stem[root.end() if root else 0 :].split("/") if name not in ("", "mod")]
    return root and (root[1] or root[2]), [] if modules in (["lib"], ["main"]) else modules


def readings(language: Language | None, group: str, name: str, file: str = "") -> list[Reading]:
    """List the ways to read a name, as the runners of a language write theirs."""
    if language == "go":
        return [Reading(place_of(f"{group}/"), re.sub(r"#[0-9]{2,}(?=/|$)", "", name).replace("/", " "))]
    if language == "rust":
        binary, _, name = f"{group} {name}".rpartition(" ")  # nextest prints both.
        return [Reading(tuple(re.findall(r"\w+", binary.replace("-", "_"))[-1:]), name.replace("::", " "))]
    if language == "javascript":
        script = SCRIPT.match(name) if not (group or file) else None
        file, name = (script[1], name[script.end() :]) if script else (file, name)
        file, group = (group, "") if SCRIPT.fullmatch(group) and file in ("", group) else (file, group)
        is_repeated = group and (name.startswith(group) or name.endswith(group))
        return [Reading(place_of(file), _spaced(title)) for title in [f"{group} {name}", *[name] * bool(is_repeated)]]
    if found := _UNITTEST.match(name):
        group, name = found[2].removesuffix(f".{found[1]}"), found[1]
    printed = re.split(r"[\[({]", f"{group}::{name}", maxsplit=1)[0]
    file, is_file, rest = printed.lstrip(":").rpartition(".py::")
    parts = re.findall(r"[\w-]+", rest)
    if is_file:
        return [Reading(place_of(file), " ".join(parts))]
    if language == "python":  # Nothing marks where the module ends and the classes begin.
        return [Reading(tuple(parts[:cut]), " ".join(parts[cut:])) for cut in range(1, len(parts))]
    cut = next((index for index, part in enumerate(parts[:-1]) if not part[0].islower()), -1)
    return [Reading(tuple(parts[: cut + 1]), " ".join(parts[cut:]))]


class Title:
    """This is what a runner would print for a test: pieces of text, between which anything may stand."""

    def __init__(self, path: str, scope: Sequence[str], name: str) -> None:
        self.language = language_of(path)
        parts = [*(rust_target(path)[1] if self.language == "rust" else ()), *scope, name]
        if self.language == "go":
            parts = [part.replace(" ", "_").replace("/", " ") for part in parts]
        self._whole, self._own = _pieces(parts), _pieces(parts[-1:])
        self._forms = [(Fit.PLACEHOLDERS if self._whole[1:] else Fit.EXACT, self._whole)]
        if self.language == "go":  # The subtests of a table lie between those that have a name in the source.
            self._forms.append((Fit.PLACEHOLDERS, _pieces([f" {ANYTHING} ".join(parts)])))
        if self.language in ("go", "rust"):
            self._forms.append((Fit.CASE_OF_IT, [*self._forms[-1][1], ""]))
        elif self.language != "python":
            self._forms.append((Fit.WITHOUT_GROUPS, self._own))
        self.own, self.length = ANYTHING.join(self._own).strip(), len("".join(self._whole))
        self.words, self.own_words = _whole_words(self._whole), _whole_words(self._own)

    def fit(self, printed: str) -> Fit:
        return next((fit for fit, pieces in self._forms if _holds(f" {printed} ", pieces)), Fit.NONE)


def means(printed: str, path: str, scope: Sequence[str], name: str) -> bool:
    """Tell whether a name can be that of this test, or of one of its cases or subtests."""
    title = Title(path, scope, name)
    # A class may have its test from the one that the source names.
    heir = Title(path, [ANYTHING], name) if scope and re.search("Mixin|Base", scope[-1]) else title
    return any(
        (title.fit(reading.title) or heir.fit(reading.title))
        and (not reading.place or title.language == "rust" or shared_end(reading.place, place_of(path)))
        for reading in readings(title.language, "", printed)
    )


def _spaced(title: str) -> str:
    return " ".join(word for word in title.split() if word not in (">", "\u203a"))


def _pieces(parts: Sequence[str]) -> list[str]:
    return _PLACEHOLDER.split(f" {_spaced(' '.join(parts))} ")


def _whole_words(pieces: list[str]) -> list[str]:
    """A word that touches a placeholder is printed as part of a longer one."""
    return [word for word in WORD.findall("\u01bb".join(pieces)) if "\u01bb" not in word]


def _holds(text: str, pieces: list[str]) -> bool:
    if len(pieces) == 1 or not text.startswith(pieces[0]):
        return text == pieces[0]
    end = len(pieces[0].removesuffix(" "))  # Where a placeholder stands for nothing, two pieces share one space.
    for piece in pieces[1:-1]:
        if (start := text.find(piece, end)) < 0:
            return False
        end = start + len(piece.removesuffix(" "))
    return text.endswith(pieces[-1], end)
