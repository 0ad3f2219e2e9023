"""A quick guess at whether a shell line runs tests, a linter or a build, and where.

The real reading of a line (`facts.shell`) takes too long to load for every command. A wrong yes only costs a note,
and a wrong no leaves the run to be placed by the order of edits, so the guess leans to yes.
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HINTS = _words(
    "ava behave biome black build c8 cargo check checks ci clippy cmake compile compileall coverage cypress e2e flake8 "
    "gotestsum gradle gradlew isort jest lint linter linters make mocha mvn mvnw mypy ninja nox phpunit playwright "
    "prettier basedpyright pyright rspec rubocop ruff spec specs tox tsc tsgo type types typing verify vet webpack "
    "analyze audit bandit bats brakeman credo gitleaks gosec grype lefthook phpstan prek scanner semgrep trivy"
)
_HINT_ENDINGS = ("test", "tests", "lint", "check", "checks")
_HINT_PHRASES = ("npm t ", "pre commit run ")
_RUN_NOTHING = _words(
    "[ [[ ag awk cat chmod code cp curl cut date diff du echo exit export fd file find for gh grep head jq less ln ls "
    "mkdir mv nl printf pwd rg rm sed set sleep sort stat tail tee test touch tr tree true uniq wc which"
)
_GIT_RUNS_HOOKS = _words("commit merge push rebase")
_OPERATORS = frozenset({"&&", ";", "&", "|", "(", ")", "\n"})
_KEYWORDS = _words("! { do elif else if then time until while")
_MOVES = _words("-C --directory --dir --cwd --prefix --chdir")
_CHANGES_FOLDER = _words("cd pushd set-location push-location")
_SHELLS = _words("sh bash zsh dash")

_WRITTEN_TEXT = re.compile(r"""(<<-? ?['"]?(\w+)[^\n]*+\n)(?s:.*?)(?:^\t*+\2$|\Z)""", re.MULTILINE)
_TOKEN = re.compile(
    r"""(?>(?:[^\s;&|()'"\\]|(?<=[<>])&|&(?=>)|\\.|'[^']*+'|"(?>(?:[^"\\]|\\.)*)")+)|&&|[;&|()\n]""", re.DOTALL
)
_SUMMARY = (
    r"(?im)\d (?:test|pass|fail|example|runs)|(?:pass|passed|failed|tests|run):? +\d|^(?:ok|fail)\s|\.passed|^build "
)
_OUTPUT_READ = 1 << 16


class Guess(NamedTuple):
    likely: list[str]
    """The folders in which a command looks like a run."""
    possible: list[str]
    """Those in which some other program starts, which may be a wrapper."""
    background: bool


def guess(line: str, cwd: str) -> Guess:
    tokens = _TOKEN.findall(_WRITTEN_TEXT.sub(r"\1", line))
    # Before a command, `&` is PowerShell's way to call it.
    detaches = any(token == "&" and before not in _OPERATORS - {")"} for before, token in pairwise(tokens))
    found = Guess([], [], detaches and "wait" not in tokens)
    for words, folder in _commands(tokens, cwd):
        program = words[0].rpartition("/")[2]
        if program == "git":
            found.possible.extend([] if _GIT_RUNS_HOOKS.isdisjoint(words) else [folder])
        elif words[0] not in _RUN_NOTHING or any("$(" in word for word in words):
            (found.likely if _has_hint(words) else found.possible).append(folder)
    return found


def shows_a_summary(output: str) -> bool:
    return bool(re.search(_SUMMARY, re.sub(r"\x1b\[[\d;]*+m", "", output[-_OUTPUT_READ:])))


def _commands(tokens: list[str], folder: str, depth: int = 0) -> Iterator[tuple[list[str], str]]:
    """Each simple command, with the folder that it runs in."""
    words: list[str] = []
    outer: list[str] = []
    for token in (*tokens, ";"):
        if token not in _OPERATORS:
            if words or not (token in _KEYWORDS or "=" in token):
                words.append(token[1:-1] if token[0] == token[-1] and token[0] in "'\"" else token.replace("\\ ", " "))
            continue
        if words[1:] and words[0].lower() in _CHANGES_FOLDER:
            folder = _moved(folder, next((word for word in words[1:] if word[:1] != "-"), "."))
        elif words[2:] and words[0] in _SHELLS and words[-2][:1] == "-" and words[-2][-1] == "c" and depth < 2:
            yield from _commands(_TOKEN.findall(words[-1]), folder, depth + 1)
        elif words:
            moves = (words[place + 1] for place, word in enumerate(words[:-1]) if word in _MOVES)
            yield words, _moved(folder, next(moves, "."))
        words = []
        if token == "(":
            outer.append(folder)
        elif token == ")" and outer:
            folder = outer.pop()


def _moved(folder: str, to: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(to))))  # noqa: PTH111, PTH118


def _has_hint(words: list[str]) -> bool:
    parts = re.findall("[a-z0-9]+", " ".join(words).lower())
    phrase = " ".join(parts) + " "
    return any(part in _HINTS or part.endswith(_HINT_ENDINGS) for part in parts) or any(
        hint in phrase for hint in _HINT_PHRASES
    )
