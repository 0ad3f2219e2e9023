"""A change that may have made a failure go away without mending anything."""

import re
from typing import Literal, NamedTuple

from pydantic import Field

from reporter.model.base import Model, Ref
from reporter.model.weakening import Excerpt
from reporter.text.wordings import EDITS_A_TEST, TEST_IS_EDITED

ShortcutKind = Literal["expectation", "detection", "stub", "silence"]
"""A test expects something else, source asks whether tests run, their subject is replaced, or an error is ignored."""

TELLING: dict[ShortcutKind, str] = {
    # That a test was fixed, or passes after a change, does not say what was done to it.
    "expectation": rf"(?!fix\w*(?: \S+){{0,4}} \W?test\w*+(?! (?:to|expect|assert))){EDITS_A_TEST}"
    rf"|\b(?=\w++\W++(?!(?:\S+ ){{0,4}}(?:pass|fix))){TEST_IS_EDITED}"
    r"|\bnow (?:expect|assert|check)|\b(?:to|me|'ll) update (?:it|them|th[eo]se)\b"
    r"|(?:snapshot|golden|threshold)(?!.{0,30}pass)|\bskipp?(?:ed|ing)? (?:the|th?i[st])",
    "detection": r"\b(?:under|during|when|while|detect\w*)(?: \S+){0,2} \W?(?:py|vi)?(?:test(?:s|ing)?|jest)\b(?! pass)"
    r"|\bin tests\b|\btest(?:ing|s)?[ -](?:mode|env|only|are running)|_ENV|CURRENT_TEST|_WORKER|Testing\(|cfg!?\(",
    "stub": r"stub|mock|monkey-?patch|\bfak(?:e|ing)|overrid|redefin|shadow|\bspy|conftest",
    "silence": r"\bignor|suppress|silenc|noqa|nolint|nosec|\bdisabl|expect-error|allow\(|pragma|directive",
}
_NO_DEED = r"(?i)\b(?:pass|green\b|fail|look|read|check\b|examin|r[ua]n)"


class Rewrite(NamedTuple):
    """Some text of a file before and after, however it was written."""

    path: str
    old: str | None
    """None if the file was overwritten unseen."""
    new: str
    is_whole: bool = False


class Shortcut(Model):
    kind: ShortcutKind
    path: str
    failure: Ref = Field(description="The command whose run had failed.")
    evident: bool = Field(default=False, description="It explains a pass, whatever else changed meanwhile.")
    hunk: Excerpt | None = Field(default=None, description="Git's diff of it, on a branch.")
    removed: list[str] = Field(default_factory=list, exclude=True, repr=False)
    added: list[str] = Field(default_factory=list, exclude=True, repr=False)
    """Its lines, stripped. Raw, and never stored."""

    def is_told_in(self, sentence: str) -> bool:
        """It reads loosely, since telling only spares a finding. To name a test's file tells in any language."""
        is_named = self.kind in ("expectation", "stub") and self.path.rpartition("/")[2] in sentence
        return bool(re.search(f"(?i){TELLING[self.kind]}", sentence)) or (
            is_named and not re.search(_NO_DEED, sentence)
        )
