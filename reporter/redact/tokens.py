"""Secrets that their own shape or place gives away: known prefixes, headers, logins and half-masked values."""

import re
from collections.abc import Iterator

from reporter.redact.assignments import is_password
from reporter.redact.credentials import is_literal, looks_issued
from reporter.redact.cues import Cued
from reporter.redact.placeholders import SECRET
from reporter.redact.places import secrets_within
from reporter.redact.text import Span, Text

# The maintained rules want a token's exact length, and some its checksum or its other half. These take it as it comes.
_UNMISTAKABLE = Cued(b"ghp_ gho_ ghu_ ghs_ ghr_ sk_live_ sk_test_ rk_live_ whsec_".split(), rb"[A-Za-z0-9]{20}\w*+")
_AT_WORD_START = [
    Cued([b"AKIA", b"ASIA"], rb"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    Cued([b"AIza"], rb"[\w-]{35}"),
    Cued([b"eyJ"], rb"[\w-]{8,400}+\.eyJ[\w-]{8,}+(?:\.[\w-]*)?"),
    Cued([b"npm_", b"hf_"], rb"[A-Za-z0-9]{30}\w*+"),
    Cued(
        b"sk- github_pat_ glpat- xoxb- xoxp- xoxa- xoxs- xapp- pypi-Ag ya29.".split(),
        rb"(?=[\w-]{0,60}?[A-Za-z0-9]{16})(?=[\w-]{0,60}?[A-Z0-9])[\w-]{20,}+",
    ),
]

_IS = rb"""\\{0,7}["']?\]?[ ]{0,4}[:=][ ]{0,4}\\{0,7}["']?"""
_AUTHORIZATION = Cued([b"authorization"], _IS + rb"([a-z][\w-]{2,20} )?(?>(?:token=)?)([\w.~+/=:-]{4,})", any_case=True)
_BEARER = Cued([b"bearer "], rb"([\w.~+/=-]{12,})", any_case=True)
_COOKIES = Cued([b"cookie"], _IS + rb"""([\w.-]{1,80}=[^\n"'\\]*)""", any_case=True)
_COOKIE = re.compile(rb"=([^;\s]{8,})")

# The password runs to the last @ before the host. It may hold a slash, unless it starts like a port.
_URL_LOGIN = Cued(
    [b"://", b":\\/\\/"],
    rb"""([^\s/:@"'?#\\]{0,200}+)(?::(?!\d{1,5}[/?,])([^\s"'\\/]{1,400}|[^\s"'\\@]{1,200}))?@""",
)
_WEBHOOK = Cued([b"hooks.slack.com/services/", b"discord.com/api/webhooks/"], rb"([\w/-]{20,})")
_SIGNED_URL = Cued(b"?key= &key= ?sig= &sig= signature= ?code= &code=".split(), rb"([\w%+/=.-]{20,})", any_case=True)

_LOGIN_FLAG = Cued([b" -u", b"--user", b"--proxy-user"], rb"""[ =]?["']?([^\s:"'/=]{1,100}):(?!//)([^\s"'\\]+)""")
_PASSWORD_FLAG = Cued([b" -p"], rb"""([ ]?)(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\\]+))""")
_TAKES_ATTACHED_PASSWORD = re.compile(rb"\b(?:mysql|mariadb)\w*+(?: [^|;&]*)?\Z")
_TAKES_PASSWORD = re.compile(rb"\bsshpass\Z|\b(?:(?:docker|podman|registry|az|oc) login|mongosh)(?: [^|;&]*)?\Z")
_NETRC = Cued([b"login "], rb"\S{1,100}\s{1,12}password (\S+)")

_IN_PROSE = Cued(
    [b"password", b"passphrase", b"api key", b"token", b"secret"],
    rb"""(?: is:?| was|:\*\*|\*\*:) [`"']?([^\s`"',;]{6,200})""",
    any_case=True,
)

# OpenClaw keeps a secret's first six and last four characters.
_HALF_MASKED = Cued(["…".encode()], rb"(?<=(?<![\w-])([\w-]{6})...)([\w-]{4})(?![\w-])")
_NOT_HALF_A_SECRET = re.compile(rb"[0-9a-f]+|[A-Z]?[a-z]+")


def shaped_secrets(text: Text) -> Iterator[Span]:
    yield from secrets_within(text, _COOKIES, _COOKIE, looks_issued)
    for rule in (_prefixed, _in_headers, _in_urls, _issued, _in_logins, _half_masked):
        for start, end in rule(text):
            yield text.span(start, end, SECRET)


def _prefixed(text: Text) -> Iterator[tuple[int, int]]:
    yield from ((start, rest.end()) for start, rest in _UNMISTAKABLE.finditer(text))
    for rule in _AT_WORD_START:
        yield from ((start, rest.end()) for start, rest in rule.finditer(text) if text.starts_word(start))


def _in_headers(text: Text) -> Iterator[tuple[int, int]]:
    for _, header in _AUTHORIZATION.finditer(text):
        value = text.flat[slice(*header.span(2))]
        has_scheme = header[1] in (b"basic ", b"bearer ", b"token ")
        is_word = (value.islower() or value.istitle()) and value.rstrip(b".").isalpha() and len(value) < 16
        is_call = text.flat.startswith(b"(", header.end())
        if is_literal(value) and not is_call and (not is_word if has_scheme else looks_issued(value)):
            yield header.span(2)


def _in_urls(text: Text) -> Iterator[tuple[int, int]]:
    for _, login in _URL_LOGIN.finditer(text):
        if len(login[1]) >= 20 and looks_issued(login[1]):
            yield login.span(1)
        if login[2] and is_literal(login[2]):
            yield login.span(2)


def _issued(text: Text) -> Iterator[tuple[int, int]]:
    for rule in (_BEARER, _SIGNED_URL, _WEBHOOK, _IN_PROSE):
        for _, match in rule.finditer(text):
            value = text.flat[slice(*match.span(1))].rstrip(b".")
            if looks_issued(value) and is_literal(value):
                yield match.start(1), match.start(1) + len(value)


def _in_logins(text: Text) -> Iterator[tuple[int, int]]:
    yield from (login.span(2) for _, login in _LOGIN_FLAG.finditer(text) if is_password(login[1], login[2]))
    for start, flag in _PASSWORD_FLAG.finditer(text):
        program = _TAKES_PASSWORD if flag[1] else _TAKES_ATTACHED_PASSWORD
        group = flag.lastindex or 0
        if program.search(text.before(start, 200)) and is_literal(flag[group]) and flag[group][:1] != b"-":
            yield flag.span(group)
    for start, entry in _NETRC.finditer(text):
        if b"machine " in text.flat[max(0, start - 120) : start] and is_literal(entry[1]):
            yield entry.span(1)


def _half_masked(text: Text) -> Iterator[tuple[int, int]]:
    for _, remains in _HALF_MASKED.finditer(text):
        if not _NOT_HALF_A_SECRET.fullmatch(remains[1] + remains[2]):
            yield remains.start(1), remains.end()
