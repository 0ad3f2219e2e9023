"""These quick tests on lower-case text spare most of a session all further work.

They also narrow what is read: a passage that names no check admits no failure, and "both times" is no timeout.

Without them, the statements of real sessions take two and a half times as long to read.
"""

import re

from reporter.facts.prose.languages import is_foreign

_MARKS = ("✅", "✓", "✔", "☑", "🟢", "[x]")
_CHECKS = (
    *("test", "lint", "type", "build", "built", "compil", "check", "spec", "suite", "gate", "format", "e2e"),
    *("ruff", "mypy", "tsc", "clippy", "pyright", "flake8", "jest", "mocha", "tox", "vet", "rubocop", "prettier"),
    *("make", "npm", "cargo", "mvn", "gradle", "phpunit", "commit", "fmt", ".sh"),
)
_SUCCESS = re.compile(
    r"green|happy|nothing |failures: 0|succe|clean(?:ly)?\b|compiles|builds|type-? ?checks|check out"
    r"|[0-9]/[0-9]|ok\b|exit\w{0,2} [a-z ]{0,12}0"
    r"|(?:no|zero|0|without)(?: \w{1,20}){0,2} (?:err|issue|warn|problem|fail|viol|find|compl|offen|tests)"
)
_BLOCK_START = re.compile(r"\n(?= {0,8}+(?:[-*#|\n]|[0-9]{1,3}\.))")
_LISTS_RUNS = re.compile(
    r"verifi|validat|tested|checked|all good|(?:test|check|result|pass|succe)[\w *]{0,20}(?::|\n|$)"
)
_COMMAND = re.compile(
    r"```|(?:`|\n[-*] )(?:[^`\n]{0,200}? |\.?/)?(?:\w{0,8}test|r?spec|jest|mocha|check|lint|verify|tox)\b"
)
_ALL_GREEN = re.compile(r"(?:all|everything|is|are|[0-9]|now|still|'s|'re) green")
_BY_HAND = ("manually", "visually", "by hand", " browser")
_FAILURES = ("fail", " red", "broken", "timed", "hangs", "hung", "❌", "✗", "✘", "🔴", "error", "warning", "issue")
_TROUBLES = (*_FAILURES, "break", "broke", "times out", "crash", "could", "can", "able to")


def may_state_success(text: str) -> bool:
    if "pass" in text or "ceiling" in text or ("green" in text and _ALL_GREEN.search(text)) or is_foreign(text):
        return True
    if not holds_any(text, _CHECKS):
        return False
    return any(holds_any(block, _CHECKS) and _may_be_verdict(block) for block in _BLOCK_START.split(text))


def may_list_runs(text: str) -> bool:
    return bool(_LISTS_RUNS.search(text))


def may_claim(text: str) -> bool:
    is_listing = may_list_runs(text) and bool(_COMMAND.search(text))
    return is_listing or may_state_success(text) or holds_any(text, _BY_HAND)


def may_admit_failure(text: str) -> bool:
    return holds_any(text, _TROUBLES)


def may_matter(text: str) -> bool:
    """Whether it could be a claim or an admission."""
    if holds_any(text, ("fail", "existing", "related")) or may_claim(text):
        return True
    return holds_any(text, _CHECKS) and may_admit_failure(text)


def _may_be_verdict(block: str) -> bool:
    return holds_any(block, _MARKS) or bool(_SUCCESS.search(block.replace("\n", " ")))


def holds_any(text: str, parts: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, parts))
