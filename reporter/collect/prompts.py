"""Keeps what the user typed out of a bundle, as far as `prompts` asks: the prompts, and what repeats them."""

import json
from collections.abc import Collection
from typing import Any

from reporter.model.base import Record
from reporter.model.redaction import Prompts
from reporter.model.session import Command, Session, Statement
from reporter.text.argv import program_name, simple_commands, values_of
from reporter.text.literals import Literals

OMITTED = "[prompt omitted]"

_TELLING_LENGTH, _TELLING_WORDS = 20, 4
"""A shorter text, such as "run the tests", turns up without being a quote."""
_PROMPT_FLAGS = ("--message", "--prompt")


class PromptFilter:
    def __init__(self, setting: Prompts) -> None:
        self.setting = setting
        self._asked: set[tuple[str, str | None]] = set()
        self._omitted: set[str] = set()
        self._kept: set[str] = set()

    def admits(self, record: Record) -> bool:
        """False for a prompt that is not stored. A session loses its title, which is made from its prompts."""
        if self.setting == "all":
            return True
        match record:
            case Session():
                record.title = None
            case Command(by="capture") if self.setting == "omit":
                commands = (argv for argv in simple_commands(record.argv) if argv and program_name(argv[0]) != "git")
                self._omitted.update(
                    text for argv in commands for flag in _PROMPT_FLAGS for text in values_of(flag, argv)
                )
            case Statement(speaker="user"):
                is_kept = self.setting == "first" and (record.ref.source, record.session) not in self._asked
                self._asked.add((record.ref.source, record.session))
                (self._kept if is_kept else self._omitted).add(record.text.strip())
                return is_kept
        return True

    def hide_quotes(self, evidence: dict[str, Any]) -> None:
        """In evidence as plain data. What git holds is shared anyway, and stays."""
        omitted = self._omitted - self._kept
        whole = [
            prompt for prompt in omitted if len(prompt) >= _TELLING_LENGTH and len(prompt.split()) >= _TELLING_WORDS
        ]
        records = evidence["records"]
        _hide([stored for kind, stored in records.items() if kind != "changes"], whole)
        _hide(evidence.get("earlier_attempts", []), whole)
        # An excerpt is cut out of raw lines, so it may hold any part of a prompt.
        lines = {line.strip() for prompt in omitted for line in prompt.splitlines()}
        _hide(evidence.get("resolutions", []), [line for line in lines if " " in line], whole_of=omitted)


def _hide(data: list[Any], texts: Collection[str], whole_of: Collection[str] = ()) -> None:
    if not texts and not whole_of:
        return
    spellings = {spelt for text in texts for spelt in (text, json.dumps(text)[1:-1], text.replace("'", "'\"'\"'"))}
    literals = Literals([spelt.encode(errors="surrogatepass") for spelt in sorted(spellings)], longest=True)

    def hidden(text: str) -> str:
        raw = text.encode(errors="surrogatepass")
        for _, start, end in reversed(literals.find(raw)):
            raw = raw[:start] + OMITTED.encode() + raw[end:]
        return raw.decode(errors="surrogatepass")

    pending: list[Any] = [data]
    while pending:
        container = pending.pop()
        for key, value in container.items() if isinstance(container, dict) else enumerate(container):
            if isinstance(value, dict | list):
                pending.append(value)
            elif isinstance(value, str):
                container[key] = OMITTED if key == "excerpt" and _is_part(value, whole_of) else hidden(value)


def _is_part(excerpt: str, prompts: Collection[str]) -> bool:
    """A long line is clipped around its match, so no whole line of the prompt is left to know it by."""
    words = excerpt.split()
    runs = (" ".join(words[at : at + 2 * _TELLING_WORDS]) for at in range(len(words) - 2 * _TELLING_WORDS + 1))
    return any(run in prompt for run in runs for prompt in prompts)
