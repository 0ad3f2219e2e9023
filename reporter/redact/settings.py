"""Secrets in languages that do without `=`: SQL, files of settings and of logins, and calls in code."""

import re
from collections.abc import Iterator

from reporter.redact.credentials import Naming, is_literal, is_secret, looks_issued, naming
from reporter.redact.cues import Cued
from reporter.redact.places import (
    QUOTED,
    VALUE,
    is_given,
    is_no_word,
    is_password_like,
    is_random,
    secrets_at,
    secrets_within,
    value_of,
)
from reporter.redact.text import Span, Text

_ARGUMENT = rb"[^,()\n\xff]{1,200},\s{0,20}"
_SQL_TEXT = rb"[enu]?" + QUOTED


def _is_one_word(value: bytes) -> bool:
    return is_given(value) and b" " not in value


_PLACES = [
    (Cued([b"identified "], rb"(?:with \w{1,40} )?(?:by|as) (?:password )?" + _SQL_TEXT, any_case=True), _is_one_word),
    (Cued([b"identified by "], rb"([\w#$]{4,100})(?=;| account| default| quota)", any_case=True), is_password_like),
    (
        Cued([b"identified by ", b"with password ", b"encrypted password "], rb"'([^'\n]{1,200})'", any_case=True),
        is_literal,
    ),
    (Cued([b"set password"], rb"(?: for [^\s=]{1,200})? ?= ?(?:password\()?" + QUOTED, any_case=True), is_literal),
    (Cued([b"pragma key", b"pragma rekey"], rb" ?= ?" + QUOTED, any_case=True), is_literal),
    (Cued([b" crypt(", b"=crypt(", b"(crypt("], QUOTED + rb", ?gen_salt"), is_literal),
    # Calls that take a user and a password.
    (
        Cued([b"auth=(", b"auth = (", b"Auth(", b"Credential(", b"Credentials("], _ARGUMENT + QUOTED + rb"\)"),
        is_no_word,
    ),
    (Cued([b"login(", b"authenticate(", b"signIn("], _ARGUMENT + QUOTED + rb"\)"), is_password_like),
    (Cued([b"getConnection("], _ARGUMENT * 2 + QUOTED), is_given),
    (Cued([b'authorization"', b"authorization'"], rb""", ?["'](?:\w+ )?([\w.~+/=-]+)["']""", any_case=True), is_random),
    # Files of logins: .pgpass, shadow and htpasswd, a jar of cookies. Then Go's address of a MySQL server.
    (Cued([b":5432:", b":6432:", b":*:"], rb"[\w*-]{1,63}:[\w*.@-]{1,63}:([^\s:\"']{1,200})(?=[\s\"'])"), is_given),
    (Cued([b":$"], rb"((?:[156y]|2[aby]|apr1|argon2id?)\$[\w./$=,+]{20,200})"), bool),
    (Cued([b"\tTRUE\t", b"\tFALSE\t"], rb"\d{1,12}\t[^\t\n]{1,100}\t(\S{8,4000})"), looks_issued),
    (Cued([b"psk", b"presharedkey"], rb"[\"']? ?[=:] ?" + VALUE, any_case=True), is_password_like),
    # Tokens with a shape that the maintained rules lack, or know only beside their service's name.
    (Cued([b"tskey-"], rb"[a-z]{3,10}-([\w-]{20,200})"), is_random),
    (Cued([b"/bot"], rb"\d{6,12}:([\w-]{30,50})"), is_random),
]
_BEFORE_A_SOCKET = Cued([b"@tcp(", b"@unix("], b"")
_LOGIN = re.compile(rb"""\w:([^\s:"']{1,200})\Z""")

_ENDINGS = b"password passwd pass passphrase pw secret token key".split()
_SPACED = Cued(
    [ending + gap for ending in _ENDINGS for gap in (b" ", b"\t")],
    rb"""[ \t]{0,40}+(?=[enu]?\\{0,3}["']|[^\s\d]{0,60}+\d|\S{4,60}+(?: login |\n))(?:[enu](?='))?%b""" % VALUE,
    any_case=True,
)
_LABELLED = Cued(
    [b"password ", b"token ", b"key ", b"secret "],
    rb"(?:\d{1,2}|(?:for|of|is|set to|to)(?: [\w'\"@.-]{1,40}){0,3}?)(?::| is) +" + VALUE,
    any_case=True,
)
_NAME_AT_END = re.compile(rb"[\w.-]{0,80}\Z")
_GLUED_NAME = re.compile(rb"(?i:(?:require|dest(?:store|key)|auth[_-]?)pass|(?:root|bind)_?pw)\Z")
_STATEMENT = re.compile(
    rb"\b(?:(?:create|alter) (?:role|user|login|group|subscription|(?:master|symmetric) key|certificate)\b[^;\xff]*"
    rb"|machine \S+\s+(?:login \S+\s+)?|default\s+login \S+\s+)\Z"
)
_ENDS_A_SETTING = re.compile(rb"""\\{0,3}["']?(?:[;,)"'`]| *[\r\n#|&]| +-| login | [a-z_]+ ["'])""")

# A name and its value, with more between them than a sign: XML attributes, a type, a default, a second argument.
_APART = Cued(
    [b"password", b"secret", b"token", b"key"],
    rb"""(?:\\?["'] +value=|: ?&?(?:'static )?(?:string|str|secretstr) ?= ?| string = |["'][)\]]? ?(?:\?\?|\|\||or) """
    rb"""|(?P<call>\\?["'], ?))%b""" % QUOTED,
    any_case=True,
)
_SETS_A_HEADER = re.compile(rb"""(?:[Ss]et|[Aa]dd|put|[Hh]eader|Property|define)\(\\?["']\Z""")

_COOKIES = [
    Cued([b" -b ", b"--cookie "], rb"""["']?[\w.-]{1,80}=[^\n"']{8,4000}"""),
    Cued([b"cookies"], rb"""["']? ?[=:] ?\{[^}\xff]{8,2000}""", any_case=True),
]
_COOKIE = re.compile(rb"""(?:=|: ?["'])([^;\s"']{8,})""")
_KUBERNETES = Cued([b"\ndata:", b"\nstringData:"], rb"(?:[\r\n]+ +[^\r\n]{1,8000}){1,100}")
_ENTRY = re.compile(rb": +" + VALUE)
_INSERT = Cued([b"insert into "], rb"\S{1,100} ?\(([^()\xff]{1,600})\)\s{0,9}values\s{0,9}\(", any_case=True)
_CELL = re.compile(rb"\s{0,20}(?:%b|[^,()'\xff]{1,100}(?:\([^()\xff]{0,200}\))?)\s{0,20}[,)]" % QUOTED)


def setting_secrets(text: Text) -> Iterator[Span]:
    yield from secrets_at(text, _PLACES)
    for cookies in _COOKIES:
        yield from secrets_within(text, cookies, _COOKIE, is_random)
    for rule in (_spaced, _apart, _in_kubernetes, _inserted):
        yield from rule(text)
    for start, _ in _BEFORE_A_SOCKET.finditer(text):
        if login := _LOGIN.search(text.flat, max(0, start - 200), start):
            yield from value_of(text, login, is_given)


def _name_at(text: Text, cue: int, end: int) -> tuple[int, bytes]:
    """Where the name starts that has its last word at `cue`, and that name."""
    lead = _NAME_AT_END.search(text.before(cue, 80))
    start = cue - len(lead[0] if lead else b"")
    return start, re.split(rb"[^\w.-]", text.flat[start:end], maxsplit=1)[0]


def _spaced(text: Text) -> Iterator[Span]:
    """`NAME VALUE`. Any sentence has that form, so the value must look the part, but for SQL and .netrc."""
    for cue, match in _SPACED.finditer(text):
        start, name = _name_at(text, cue, match.start())
        kind = Naming.PLAIN if _GLUED_NAME.search(name) else naming(name)
        if name.lower() == b"password" and _STATEMENT.search(text.lower, max(0, start - 300), start):
            is_quoted = text.flat[match.end() - 1 : match.end()] in b"\"'"
            in_netrc = b"machine " in text.lower[max(0, start - 300) : start]
            yield from value_of(text, match, is_literal if is_quoted else is_given if in_netrc else is_password_like)
        elif kind is not Naming.NONE and _ENDS_A_SETTING.match(text.lower, match.end()):
            yield from value_of(text, match, is_password_like if kind is Naming.PLAIN else is_random)
    for cue, match in _LABELLED.finditer(text):
        is_password = text.lower.startswith(b"password", cue)
        if not text.lower.startswith(b"key", cue) or text.lower.endswith((b"unseal ", b"recovery ", b"api "), 0, cue):
            yield from value_of(text, match, is_password_like if is_password else is_random)


def _apart(text: Text) -> Iterator[Span]:
    for cue, match in _APART.finditer(text):
        start, name = _name_at(text, cue, match.start())
        is_named = is_secret(name, text.flat[slice(*match.span(match.lastindex or 0))])
        if is_named and not match["call"]:
            yield from value_of(text, match, is_given)
        elif is_named and _SETS_A_HEADER.search(text.before(start, 20)):
            yield from value_of(text, match, is_password_like)


def _in_kubernetes(text: Text) -> Iterator[Span]:
    """Every value of a Secret, whose `kind` may stand before its data or after."""
    for start, data in _KUBERNETES.finditer(text):
        before = re.split(rb"\n---|\xff", text.flat[max(0, start - 1000) : start])[-1]
        if b"kind: Secret\n" in before + text.flat[data.end() : data.end() + 20]:
            for entry in _ENTRY.finditer(text.flat, *data.span()):
                yield from value_of(text, entry, lambda value: len(value) > 7 and is_no_word(value))


def _inserted(text: Text) -> Iterator[Span]:
    for _, insert in _INSERT.finditer(text):
        position = insert.end()
        for column in insert[1].split(b","):
            if not (cell := _CELL.match(text.flat, position)):
                break
            position = cell.end()
            if cell.lastindex and is_secret(column, cell[cell.lastindex]):
                yield from value_of(text, cell, is_literal)
