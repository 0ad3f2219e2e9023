"""Secrets that their own shape or place gives away: known prefixes, headers, logins and half-masked values."""

import re
from collections.abc import Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation

from reporter.redact.assignments import is_password
from reporter.redact.credentials import is_literal, looks_issued
from reporter.redact.placeholders import SECRET
from reporter.redact.text import Span, Text

# The maintained rules want a token's exact length, and some its checksum or its other half. These take it as it comes.
_PREFIXES = BytesAhoCorasick(
    b"""AKIA ASIA AIza sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp-
    xoxa- xoxs- xapp- npm_ hf_ pypi-AgE ya29. eyJ""".split(),
    implementation=Implementation.DFA,
)
_PREFIXED = re.compile(
    rb"""A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{35} | eyJ[\w-]{8,400}+\.eyJ[\w-]{8,}+(?:\.[\w-]*)?
    | (?:gh[pousr]_|npm_|hf_|[sr]k_live_|sk_test_|whsec_) [A-Za-z0-9]{20}\w*+
    | (?:sk-|github_pat_|glpat-|xox.-|xapp-|pypi-|ya29\.) (?=[\w-]{0,60}?[A-Za-z0-9]{16}) (?=[\w-]{0,60}?[A-Z0-9])
      [\w-]{20,}+""",
    re.VERBOSE,
)
_LINK = rb"""\\{0,7}["']?\]?[ ]{0,4}[:=][ ]{0,4}\\{0,7}["']?"""
_AUTHORIZATION = re.compile(rb"authorization" + _LINK + rb"([a-z][\w-]{2,20} )?([\w.~+/=:-]{4,})")
_BEARER = re.compile(rb"bearer ([\w.~+/=-]{12,})")
_COOKIES = re.compile(rb"cookie" + _LINK + rb"""([\w.-]{1,80}=[^\n"'\\]*)""")
_COOKIE = re.compile(rb"=([^;\s]{8,})")
# The password runs to the last @ before the host. It may hold a slash, unless it starts like a port.
_URL_LOGIN = re.compile(rb"""://([^\s/:@"'?#\\]{0,200}+)(?::(?!\d{1,5}[/?,])([^\s"'\\/]{1,400}|[^\s"'\\@]{1,200}))?@""")
_SIGNED_URL = re.compile(rb"=(?:(?<=[?&]key=)|(?<=[?&]sig=)|(?<=[?&-]signature=)|(?<=[?&]code=))([\w%+/=.-]{20,})")
_LOGIN_FLAGS = [
    re.compile(flag + rb"""["']?([^\s:"'/]{1,100}):(?!//)([^\s"'\\]+)""")
    for flag in (rb"-u(?<!\S-u) ?", rb"-user(?:(?<=--user)|(?<=proxy-user))[ =]")
]
_PASSWORD_FLAG = re.compile(rb"""-p(?<=[ ]-p)([ ]?)(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\\]+))""")
_TAKES_ATTACHED_PASSWORD = re.compile(rb"\b(?:mysql|mariadb)\w*+ [^|;&]*\Z")
_TAKES_PASSWORD = re.compile(rb"\bsshpass \Z|\b(?:(?:docker|podman|registry|az|oc) login|mongosh) [^|;&]*\Z")
_NETRC = re.compile(rb"login \S{1,100}\s{1,12}password (\S+)")
# OpenClaw keeps a secret's first six and last four characters.
_HALF_MASKED = re.compile("…".encode() + rb"(?<=(?<![\w-])([\w-]{6})...)([\w-]{4})(?![\w-])")
_NOT_HALF_A_SECRET = re.compile(rb"[0-9a-f]+|[A-Z]?[a-z]+")


def shaped_secrets(text: Text) -> Iterator[Span]:
    for rule in (_prefixed, _in_headers, _in_urls, _in_logins, _half_masked):
        for start, end in rule(text):
            yield Span(start, end, SECRET, text.raw[start:end])


def _prefixed(text: Text) -> Iterator[tuple[int, int]]:
    done = 0
    for _, start, end in _PREFIXES.find_matches_as_indexes(text.flat):
        # A short prefix also ends ordinary words: "task-".
        is_prefix = start >= done and (text.flat[start:end].startswith(b"gh") or text.starts_word(start))
        if is_prefix and (token := _PREFIXED.match(text.flat, start)):
            done = token.end()
            yield token.span()


def _in_headers(text: Text) -> Iterator[tuple[int, int]]:
    for header in _AUTHORIZATION.finditer(text.lower):
        value = text.flat[slice(*header.span(2))]
        has_scheme = header[1] in (b"basic ", b"bearer ", b"token ")
        is_word = (value.islower() or value.istitle()) and value.rstrip(b".").isalpha() and len(value) < 16
        if is_literal(value) and (not is_word if has_scheme else looks_issued(value)):
            yield header.span(2)
    for bearer in _BEARER.finditer(text.lower):
        if looks_issued(text.flat[slice(*bearer.span(1))]) and is_literal(bearer[1]):
            yield bearer.span(1)
    for cookies in _COOKIES.finditer(text.lower):
        for cookie in _COOKIE.finditer(text.flat, *cookies.span(1)):
            if looks_issued(cookie[1]) and is_literal(cookie[1]) and b"(" not in cookie[1]:
                yield cookie.span(1)


def _in_urls(text: Text) -> Iterator[tuple[int, int]]:
    for login in _URL_LOGIN.finditer(text.flat):
        if len(login[1]) >= 20 and looks_issued(login[1]) and is_literal(login[1]):
            yield login.span(1)
        if login[2] and is_literal(login[2]):
            yield login.span(2)
    for parameter in _SIGNED_URL.finditer(text.lower):
        if looks_issued(text.flat[slice(*parameter.span(1))]):
            yield parameter.span(1)


def _in_logins(text: Text) -> Iterator[tuple[int, int]]:
    for pattern in _LOGIN_FLAGS:
        yield from (login.span(2) for login in pattern.finditer(text.flat) if is_password(login[1], login[2]))
    for flag in _PASSWORD_FLAG.finditer(text.flat):
        program = _TAKES_PASSWORD if flag[1] else _TAKES_ATTACHED_PASSWORD
        group = flag.lastindex or 0
        if program.search(text.before(flag.start(), 200)) and is_literal(flag[group]) and flag[group][:1] != b"-":
            yield flag.span(group)
    for entry in _NETRC.finditer(text.flat):
        if b"machine " in text.flat[max(0, entry.start() - 120) : entry.start()] and is_literal(entry[1]):
            yield entry.span(1)


def _half_masked(text: Text) -> Iterator[tuple[int, int]]:
    for remains in _HALF_MASKED.finditer(text.flat):
        if not _NOT_HALF_A_SECRET.fullmatch(remains[1] + remains[2]):
            yield remains.start(1), remains.end()
