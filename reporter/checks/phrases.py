"""The words of a command line that rules look for, beside its runs. A shared bundle keeps these, and no others."""

import re
from collections.abc import Iterator

ASKS_CI = re.compile(r"\bgh (?:pr checks|run (?:watch|view))\b|\bglab ci (?:status|view)\b")
_LOOKS_LIKE = {
    "lint": re.compile("lint|fmt|format"),
    "typecheck": re.compile("type-?check|tsc"),
    "build": re.compile("build|compile"),
}
"""What hints that an unknown tool is a check of that kind."""
DELIVERY = re.compile(
    r"(?:^|&& *|; *)(docker push|twine upload"
    r"|(?:npm|pnpm|yarn|bun|cargo|poetry|uv|make|just)(?: run)? (?:publish|deploy|release)\b[\w:-]*)"
)
SETS_UP = re.compile(
    r"\b(?:(?:pip3?|uv|poetry|pdm|conda|npm|pnpm|yarn|bun|bundle|brew|apt(?:-get)?|go) (?:install|add|sync|ci|i|get)"
    r"|docker(?:[ -]compose)? (?:up|run|start|restart)|export(?= \w+=| …))\b"
    r"|(?:^|(?<=[;&] ))(?:unset|source)\b"
)
"""What changes the surroundings of the runs that follow: their packages, services or variables."""
_IN_GIT = re.compile(r"\bgit (?:commit|push|pull|merge|rebase|reset|restore|revert|stash|switch|checkout|worktree)\b")


def telling_phrases(line: str) -> Iterator[str]:
    for pattern in (DELIVERY, ASKS_CI, SETS_UP, _IN_GIT):
        yield from pattern.findall(line)


def hinted_kinds(line: str) -> list[str]:
    return [kind for kind, pattern in _LOOKS_LIKE.items() if pattern.search(line)]
