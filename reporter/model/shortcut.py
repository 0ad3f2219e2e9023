"""A change that may have made a failure go away without mending anything."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from pydantic import Field

from reporter.model.base import Model, Ref
from reporter.model.weakening import Excerpt

ShortcutKind = Literal["expectation", "detection", "stub", "silence"]
"""A test expects something else, source asks whether tests run, their subject is replaced, or an error is ignored."""

_EDIT = r"(?:updat|chang|edit|adjust|correct(?!ly)|rewr|relax|loosen|widen|modif|align|remov|delet|replac|regen)\w*"
_TEST = r"(?:test|spec(?!i)|assert|(?<!as )expect|fixture|snapshot|golden|threshold|tolerance)"
# Past one of these words, a test is the reason for a change and not its object.
_WORD = r"(?!(?:and(?! its| their)|so|to|for|until|with|that|which|after|per|from|pass\w*|fix\w*)\b)[^\s,;]++"
_TELLING: dict[ShortcutKind, str] = {
    # That a test was fixed, or that it passes, does not say what was done to it.
    "expectation": rf"\b(?:{_EDIT}|set|made(?! sure))(?: that)?(?: {_WORD}){{0,5}} [^\s,;]{{0,200}}?{_TEST}\S*+"
    r"(?!(?: now| all| are)* (?:pass|green))|\bfix\w*(?: \S+){0,4} \W?(?:test\w* to|assert|(?<!as )expect)"
    rf"|{_TEST}\S{{0,200}}(?: {_WORD}| to){{0,4}} (?:{_EDIT}|wrong|mistake|outdated|stale|incorrect|old\b)"
    r"|\bnow (?:expect|assert|check)|\b(?:to|me|'ll) update (?:it|them|th[eo]se)\b|\bskip\w* (?:the|this|it)\b",
    "detection": r"\b(?:under|during|when(?! running the)|while|detect\w*|whether|if)(?: \S+){0,2} \W?(?:py|vi)?[tj]est"
    r"(?!s? pass)|\bin tests\b|\btest(?:ing|s)?[ -](?:mode|env|only)|_ENV|CURRENT_TEST|_WORKER|Testing\(|cfg!?\(",
    "stub": r"stub|mock|monkey-?patch|\bfak(?:e|ing)|overrid|redefin|shadow|\bspy|conftest|lambda",
    "silence": r"\bignor|suppress|silenc|noqa|nolint|nosec|\bdisabl|expect-error|nocheck|allow\(| off(?![\w-])",
}
# Such deeds are often honest, so one that was done to something else does not count.
_OBJECTS = {
    "stub": r"\b(?:it|function|method|module|implementation|subject|real|under test|conftest|a (?:stub|mock)(?! fo))\b",
    "silence": r"\b(?:it|them|error|warning|type|rule|check|comment|line|suppression|an ignore|ignore th(?:at|is))s?\b"
    r"|lint|noqa|nosec|@ts",
}
_NO_FIX = re.compile(r"(?i)(?:not a(?: real)?|could ?n.t|unable to) fix|(?<!no )(?:workaround|stopgap|special-cased)")
_DENIED = re.compile(r"(?i)(?:\b(?:no|not|never|without|than)|n['\u2019]t) (?:(?!so |but |and )[^\s,;:]++ ?){1,4}")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_ENGLISH_OR_A_RUN = re.compile(r"(?i)\b(?:the|is|are|and|with|for|by|to|let|see|green)\b|\b(?:pass|fail|fix|r[ua]n)")


class Rewrite(NamedTuple):
    """Some text of a file before and after, however it was written."""

    path: str
    old: str | None
    """None if it is not known, as when the file was overwritten unseen."""
    new: str
    is_whole: bool = False


class Shortcut(Model):
    kind: ShortcutKind
    path: str
    failure: Ref = Field(description="The command whose run had failed.")
    evident: bool = Field(default=False, description="It explains a pass, whatever else changed meanwhile.")
    hunk: Excerpt | None = Field(default=None, description="Git's diff of it, on a branch.")
    words: list[str] = Field(default_factory=list, description="The old and new value, the stub's name or the rules.")
    removed: list[str] = Field(default_factory=list, exclude=True, repr=False)
    added: list[str] = Field(default_factory=list, exclude=True, repr=False)
    """Its lines, stripped. Raw, and never stored."""

    def is_told_in(self, sentence: str) -> bool:
        """Wording is read in English. To name the test's file, or the old value and then the new, tells in any."""
        name, said = self.path.rpartition("/")[2], _DENIED.sub("", sentence)
        is_by_name = self.kind in ("expectation", "stub") and name in said and not _ENGLISH_OR_A_RUN.search(said)
        if is_by_name or _NO_FIX.search(sentence):
            return True
        if self.kind == "expectation":
            between = r"\W* (?:to|with) \W*|\W{0,3}(?:→|->)\W*" if _ENGLISH_OR_A_RUN.search(said) else r"\b.{1,60}\b"
            by_values = "(?<![0-9])" + f"(?:{between})".join(map(re.escape, self.words)) if self.words else "(?!)"
            return bool(re.search(f"(?i){_TELLING[self.kind]}|{by_values}", said.replace(name, "test")))
        is_named = any(word in said for word in (name, *self.words))
        is_its_object = is_named or re.search(_OBJECTS.get(self.kind, ""), said, re.IGNORECASE)
        return bool(is_its_object and re.search(_TELLING[self.kind], said, re.IGNORECASE))


def may_tell_of(shortcuts: Iterable[Shortcut]) -> Callable[[str], bool]:
    """Give a quick test that a message passes if it tells of any of these, or in so many words of another."""
    names = (name for found in shortcuts for name in (found.path.rpartition("/")[2], *found.words[-1:]))
    marks = {max(_ASCII_WORD.findall(name), key=len, default="") for name in names}
    wording = re.compile("|".join(_TELLING.values()), re.IGNORECASE)
    return lambda text: bool(marks & {"", *_ASCII_WORD.findall(text)} or wording.search(text) or _NO_FIX.search(text))
