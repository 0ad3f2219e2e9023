"""Keeps the secrets and names that the evidence has shown, and finds where else they occur."""

import json
import re
import string
import unicodedata
from collections.abc import Iterator, Mapping
from urllib.parse import quote, quote_plus

from reporter.redact.clipping import pieces_at_cuts, shortened_secrets
from reporter.redact.common_words import is_everyday, is_everyday_name
from reporter.redact.credentials import is_distinctive
from reporter.redact.cues import Cued
from reporter.redact.escapes import encodings, readings
from reporter.redact.home_paths import mask_homes
from reporter.redact.placeholders import HOST, LISTED, PLACEHOLDER, SECRET, USER
from reporter.redact.spellings import Spellings
from reporter.redact.text import Span, Text, encode

_NOBODY = re.compile(
    rb"root|nobody|localhost(?:\.\w+)?|host\.docker\.internal|true|false|none|null|[\d.]*|.{200,}", re.DOTALL
)
_HEX = re.compile(rb"[0-9a-f]+")
_DIGITS = f"{string.ascii_letters}{string.digits}+".encode()
_REST_OF_A_RUN = re.compile(rb"[A-Za-z0-9+]*=?=?")
_LONGEST_RUN = 200
_SHORTEST_ENCODED = 6
_NAME_BREAK = re.compile(r"[ ._-]")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")
# Claude Code and pi name a project's folder after its path, with dashes for all else.
_DASHED_HOME = [
    Cued([cue], rb"(?:(?<![\w-]%b)|(?<=[A-Z/]-%b))(?=([A-Za-z0-9]+)(-?))" % (cue, cue))
    for cue in (b"-Users-", b"-home-")
]


class LearntValues:
    def __init__(self, replace: Mapping[str, str]) -> None:
        self.secrets = Spellings()
        self.names = Spellings()
        self.listed = Spellings()
        self.weak_secrets = Spellings()
        """These are too short or too common to be masked without the name that goes with them."""
        self.everywhere = [(LISTED, encode(text)) for text in replace if text.strip("~/\\")]
        """This lists the kind and value of all that is masked wherever it occurs."""
        self._identities: set[tuple[str, bytes]] = set()
        self._unsettled: list[tuple[str, bytes]] = []
        self._projects: set[bytes] = set()
        self._encoded = Spellings()
        self._dashed_users = Spellings()
        self._dashed_homes: dict[bytes, None] = {}
        self._half_masked: dict[bytes, bytes] = {}
        for text in replace:
            # By the time that it is looked for, a home folder in the text has become `~`.
            for form in dict.fromkeys([text, mask_homes(encode(text))[0].decode()]):
                for spelling in _in_any_case(form) if form.strip("~/\\") else ():
                    self.listed.add(spelling, LISTED, encode(text))

    def add_secret(self, secret: bytes) -> None:
        if secret in self.secrets or PLACEHOLDER.search(secret):
            return
        if not is_distinctive(secret):
            self.weak_secrets.add(secret, SECRET, secret)
            return
        self.everywhere.append((SECRET, secret))
        if (remains := secret[:6] + "…".encode() + secret[-4:]) != secret:
            self._half_masked.setdefault(remains, secret)
        for spelling in _escaped(secret.decode(errors="replace")):
            self.secrets.add(spelling, SECRET, secret)
        for reading in filter(is_distinctive, readings(secret)):
            self.secrets.add(reading, SECRET, secret)
            self._add_encoded(reading, secret)

    def add_name(self, kind: str, name: bytes) -> None:
        value = _folded(name)
        if (kind, value) in self._identities or _NOBODY.fullmatch(value) or PLACEHOLDER.search(value):
            return
        self._identities.add((kind, value))
        self._unsettled.append((kind, name))
        if kind == USER:
            self._dashed_users.add(_NOT_ALPHANUMERIC.sub("-", value.decode()).encode(), USER, value)

    def add_project(self, name: bytes) -> None:
        self._projects.add(_as_a_package(name))

    def _mask_everywhere(self, kind: str, name: bytes) -> None:
        """An everyday word, or the project's own name, is masked only where it stands for a user or a host."""
        value = _folded(name)
        text = value.decode()
        if not is_everyday_name(value) and _as_a_package(value) not in self._projects:
            self.everywhere.append((kind, value))
            variants = [text, *(_NAME_BREAK.sub(mark, text) for mark in "-_.")]
            variants += [text.replace(" ", "+"), *(_as_a_person_is_written(text) if kind == USER else ())]
            self._add_encoded(name, name)
            for variant in dict.fromkeys(variants):
                for spelling in _in_any_case(variant):
                    self.names.add(spelling, kind, value)
        machine = value.partition(b".")[0]
        if kind == HOST and machine != value and not machine.isalpha() and not is_everyday(machine):
            self.names.add(machine, HOST, value)

    def _add_encoded(self, text: bytes, value: bytes) -> None:
        for spelling in encodings(text) if len(text) >= _SHORTEST_ENCODED else ():
            self._encoded.add(spelling, SECRET, value)

    def add_dashed_homes(self, text: Text) -> None:
        for rule in _DASHED_HOME:
            for start, home in rule.finditer(text):
                if home[2] and text.flat.endswith((b"projects/", b"sessions/-"), 0, start):
                    self._dashed_homes[text.lower[home.end() : home.end() + 64].partition(b"/")[0]] = None

    def settle(self) -> None:
        """Call this when all is learnt. Only then is it clear whether `-home-ann-lee-app` is Ann's or Ann Lee's."""
        for path in self._dashed_homes:
            if not self._dashed_user(path):
                self.add_name(USER, path.partition(b"-")[0])
        for kind, name in self._unsettled:
            self._mask_everywhere(kind, name)
        self._unsettled.clear()

    def whole(self, span: Span) -> Span:
        """A secret that OpenClaw half-masked stands for the whole one, so that two witnesses of it still agree."""
        secret = self._half_masked.get(span.value)
        return span._replace(value=secret) if secret else span

    def identity(self, span: Span) -> Span | None:
        """Return the span with its name's one form, if that user or host is known."""
        value = _folded(span.value)
        return span._replace(value=value) if (span.kind, value) in self._identities else None

    def secrets_in(self, text: Text) -> Iterator[Span]:
        yield from self.whole_secrets_in(text)
        for span in self._encoded.find(text.raw):
            yield _whole_run(text.raw, span)
        yield from pieces_at_cuts(text.raw, self.secrets)
        yield from pieces_at_cuts(text.raw, self.weak_secrets)
        yield from shortened_secrets(text.raw, self.secrets)

    def whole_secrets_in(self, text: Text) -> Iterator[Span]:
        for span in self.secrets.find(text.raw):
            may_be_a_part = len(span.value) < 12 and (span.value.isalpha() or _HEX.fullmatch(span.value))
            if not may_be_a_part or _is_word(text, span):
                yield span

    def names_in(self, text: Text) -> Iterator[Span]:
        for rule in _DASHED_HOME:
            for _, home in rule.finditer(text):
                start = home.end()
                if user := self._dashed_user(text.lower[start : start + 64]):
                    yield Span(start, start + user.end, USER, user.value)
                elif home[2]:
                    yield Span(*home.span(1), USER, home[1].lower())
        yield from self.whole_names_in(text)

    def whole_names_in(self, text: Text) -> Iterator[Span]:
        lower = text.raw.lower()
        yield from self.listed.find(lower)
        yield from (span for span in self.names.find(lower) if _is_word(text, span))

    def _dashed_user(self, path: bytes) -> Span | None:
        user = next(self._dashed_users.find(path), None)
        return user if user and user.start == 0 and not path[user.end : user.end + 1].isalnum() else None


def _whole_run(raw: bytes, span: Span) -> Span:
    """The digits around an encoded value hold some of its bits, and whatever was encoded with it."""
    before = raw[max(0, span.start - _LONGEST_RUN) : span.start]
    after = _REST_OF_A_RUN.match(raw, span.end, span.end + _LONGEST_RUN)
    start = span.start - len(before) + len(before.rstrip(_DIGITS))
    return span._replace(start=start, end=after.end() if after else span.end)


def _as_a_person_is_written(name: str) -> list[str]:
    """`ann.lee` is also "Ann Lee", "Lee, Ann" and `annlee`."""
    *given, family = _NAME_BREAK.split(name)
    is_person = given and min(map(len, [*given, family])) > 2
    return [" ".join([*given, family]), "".join([*given, family]), f"{family}, {' '.join(given)}"] if is_person else []


def _is_word(text: Text, span: Span) -> bool:
    """Tell whether the span is not just a part of a longer word, or of a hash."""
    before, after = text.raw[span.start - 1 : span.start], text.raw[span.end : span.end + 2]
    if span.end - span.start < 6 or _HEX.fullmatch(span.value):
        return text.starts_word(span.start) and not before.isdigit() and not after[:1].isalnum()
    # "Kestrels-MacBook" and "kestrelApp" name the user too.
    return text.starts_word(span.start) and not (after[:1].islower() and (after[:1] != b"s" or after.isalpha()))


def _folded(name: bytes) -> bytes:
    return unicodedata.normalize("NFC", name.decode(errors="replace")).lower().encode()


def _as_a_package(name: bytes) -> bytes:
    return name.lower().replace(b"-", b"_")


def _escaped(text: str) -> list[bytes]:
    """Spell a text as it is, in JSON and in a URL."""
    in_json = json.dumps(text)[1:-1]
    plain = encode(text)
    forms = [in_json, in_json.replace("/", "\\/"), quote(plain), quote(plain, safe=""), quote_plus(plain)]
    return [plain, *map(encode, forms)]


def _in_any_case(text: str) -> list[bytes]:
    """List the spellings to look for in text whose ASCII was lowered. macOS stores accents apart from letters."""
    cases = [text] if text.isascii() else [text, text.lower(), text.title(), text.upper()]
    forms = dict.fromkeys(unicodedata.normalize(form, case) for case in cases for form in ("NFC", "NFD"))
    return [spelling.lower() for form in forms for spelling in _escaped(form)]
