"""Whether an edit changed what a check expects, as against the code that it checks or the way that it is set up."""

import re

from reporter.model.roles import is_source, serves_the_tests

_SNAPSHOT = re.compile(r"\.(?:snap|golden|ambr)$|\.approved\.\w+$")
_EXPECTED_DATA = re.compile(r"(?<![a-z])(?:expected|golden|want|snapshots)(?![a-z])")
ASSERTION = re.compile(r"assert|\bexpect|\bshould\b|\brequire\.|\bwant|\.to[A-Z]|\braises\b", re.IGNORECASE)
_SKIP = re.compile(r"\.(?:skip\w*|xfail|todo)\b|\bx(?:it|describe)\b|#\[ignore|@(?:Disabled|Ignore)", re.IGNORECASE)
_SETTINGS = ("rc", ".toml", ".cfg", ".ini", ".json", ".config.js", ".config.ts")
_THRESHOLD = re.compile(r"fail[_-]under|minimum_coverage|\b(?:lines|branches|functions|statements)\W{1,3}[0-9]{2}\b")


def changes_expectation(path: str, changed: list[str]) -> bool:
    """`changed` are its lines, each marked + or -."""
    if _SNAPSHOT.search(path) or (_EXPECTED_DATA.search(path) and serves_the_tests(path) and not is_source(path)):
        return True
    if serves_the_tests(path) and (is_source(path) or path.endswith(".ps1")):
        return bool(ASSERTION.search(_marked("-", changed)) or _SKIP.search(_marked("+", changed)))
    return path.endswith(_SETTINGS) and bool(_THRESHOLD.search(_marked("-", changed)))


def is_comment(line: str) -> bool:
    return line.startswith(("#", "//", "/*", "* ")) and not line.startswith("#[")


def _marked(mark: str, changed: list[str]) -> str:
    return "\n".join(line for line in changed if line[0] == mark and not is_comment(line[1:].lstrip()))
