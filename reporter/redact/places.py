"""What the rules share that know a secret by its place: the syntax of a value, and how sure a place is of it."""

import re
from collections.abc import Callable, Iterator

from reporter.redact.credentials import Naming, is_literal, looks_issued, naming
from reporter.redact.cues import Cued
from reporter.redact.placeholders import SECRET
from reporter.redact.text import Span, Text

QUOTED = (
    rb"""(?:"((?>(?:[^"\\\n]|\\.){1,400}))"|\\{1,3}"([^"\\\n]{1,400}+)\\{1,3}\""""
    rb"""|'((?>(?:[^'\n]|'\\''|'"'"'|''(?![\s;,)])){1,400}))')"""
)
VALUE = rb"""(?:\$?%b|((?>(?:[^\s"'`\\;|&<>()\xff]|\\[^\s"]){1,400})))""" % QUOTED
"""A word of a shell or of a file of settings. The last group that matched holds it, without its quotes."""
ARGUMENTS = rb"(?:(?:[^\n|;&\xff]|(?<=\\)\n){0,300}?[ ])??"
"""Any words of the same command, which may go on over several lines."""

_DESCRIPTION = re.compile(rb"-.*|\[.*|[A-Z_]+|.*\.\.\.|\$\w+|.*\$[{(].*")
_PLAIN_WORD = re.compile(rb"[A-Z]?[a-z]+[.,:]?")
_TERM = re.compile(
    rb"[a-z]+\d*(?:_[a-z]*\d{0,3})+|.*\.[A-Za-z]{1,5}(?::\d+)*|v?\d[\d.:T-]*[a-zZ]{0,3}|\d+-[a-z-]+"
    rb"|(?i:(?:[a-z]+-)*(?:sha|md|aes|rsa|ed|utf|base|argon|pbkdf|oauth|pkcs|rfc|iso|hs|rs|x)-?\d+(?:id|-[\w-]+)?)"
)
_RANDOM = re.compile(rb"(?=.*\d)(?=.*[a-z].?[A-Z])(?=.*[A-Z].?[A-Z\d])[\w+/=.-]{12,}|[0-9a-f]{32}")

Judge = Callable[[bytes], bool]


def is_given(value: bytes) -> bool:
    """For a place that holds nothing but secrets: all counts but a reference, or a word of a usage line."""
    is_label = value.isalpha() and naming(value) is not Naming.NONE
    return is_literal(value) and not is_label and not _DESCRIPTION.fullmatch(value)


def is_no_word(value: bytes) -> bool:
    """For a place where a sentence could go on, as in "vault login failed"."""
    return is_given(value) and not _PLAIN_WORD.fullmatch(value)


def is_password_like(value: bytes) -> bool:
    """For a place that often holds other things: names in code, files, versions and algorithms do not count."""
    return is_literal(value) and looks_issued(value) and value[:1] != b"-" and not _TERM.fullmatch(value)


def is_random(value: bytes) -> bool:
    """For a place that mostly holds other things."""
    return _RANDOM.fullmatch(value) is not None and is_password_like(value)


def value_of(text: Text, match: re.Match[bytes], judge: Judge) -> Iterator[Span]:
    """The match's last group, if the judge takes it for a secret."""
    start, end = match.span(match.lastindex or 0)
    if judge(text.flat[start:end]):
        yield text.span(start, end, SECRET)


def secrets_at(text: Text, places: list[tuple[Cued, Judge]]) -> Iterator[Span]:
    for place, judge in places:
        for _, match in place.finditer(text):
            yield from value_of(text, match, judge)


def secrets_within(text: Text, passage: Cued, entry: re.Pattern[bytes], judge: Judge) -> Iterator[Span]:
    """Judge each entry of a passage that holds several, such as a list of cookies."""
    for _, match in passage.finditer(text):
        for found in entry.finditer(text.flat, *match.span(match.lastindex or 0)):
            yield from value_of(text, found, judge)
