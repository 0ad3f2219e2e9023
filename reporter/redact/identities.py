"""Places where text names a user or a host."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.redact.placeholders import HOST, USER
from reporter.redact.text import LETTERS, Span, Text


class Mention(NamedTuple):
    span: Span
    teaches: bool
    """False where other things stand too, such as after `user:`. Only a name that is known already counts there."""


_PARTS = {
    b"USER": rb"(?P<user>[%b]{1,40}+(?:[.-][%b]{1,40}+){0,4})" % (LETTERS, LETTERS),
    b"HOST": rb"(?P<host>[A-Za-z0-9]{1,63}+(?:[._-][A-Za-z0-9]{1,63}+){0,12})",
    b"IS": rb"""\\{0,3}["']?[ ]?[:=][ ]?\\{0,3}["']?""",
    b"END": rb"""(?=[\s"'\\,;|]|\Z)""",
}


def _rules(*patterns: bytes) -> list[re.Pattern[bytes]]:
    return [re.compile(re.sub(rb"<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern)) for pattern in patterns]


_TEACHING = _rules(
    rb"USER(?:(?<![\w$]USER)|(?<=SUDO_USER))(?:NAME)?=\"?<USER><END>",
    rb"NAME(?:(?<=LOGNAME)=\"?<USER>|(?:(?<=\bHOSTNAME)|(?<=COMPUTERNAME)|(?<=RUNNER_NAME))=\"?<HOST>)<END>",
    rb"=(?<=[ug]id=)\d{4,10}\(<USER>\)",
    rb"-of-(?<=pytest-of-)<USER>",
    rb"-r(?<=[-w]-r)[-w][-xsS][-r][-w][-xtT][.+@]? +\d+ +<USER> ",
    rb"xr(?<=[-w]xr)[-w][-xsS][-r][-w][-xtT][.+@]? +\d+ +<USER> ",
    rb"\| host=<HOST>",
    rb"Linux (?<![\w/]Linux )<HOST> \d+\.\d+\.\d+\S* #\d",
    rb"Darwin <HOST> \d+\.\d+\.\d+ Darwin",
)
_HOST_SETTING = _rules(rb"host(?<![a-z]host)(?:name)?<IS><HOST><END>")[0]
_SURELY_A_HOST = re.compile(rb"(?:Static |<testsuite\b[^>]*)\Z")
_MACHINE_NAME = re.compile(rb"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)+|[\w.-]+\.(?:local|lan|internal|corp|ts\.net)")
_HINTING = _rules(
    rb"user(?:name)?<IS><USER>",
    rb"-u(?:ser)? <USER>",
    rb"~<USER>",
    rb"chown (?:-r )?<USER>",
)
_GROUP = _rules(rb"(?: +|:)<USER>")[0]
_LOGIN = _rules(rb"@(?<=\w@)<HOST>(?P<prompt>:[ ]?[~/][^\s$#]{0,200} ?[$#]| [^\s\]]{1,100}(?:\][$#]| [%$] )| MINGW)?")[
    0
]
_LOGIN_NAME = re.compile(rb"[\w.-]{1,40}")
_CONNECTS = re.compile(rb"\b(?:ssh|scp|sftp|rsync|mosh)(?: |://)[^|;&]*\Z")
_AUTHOR = re.compile(
    rb": (?:(?<=Author: )|(?<=Commit: )|(?<=off-by: )) {0,8}([^\s<>]{1,40}(?: [^\s<>]{1,40}){1,3}) <\S"
)
_SERVICES = (b"git", b"hg")


def mentions(text: Text) -> Iterator[Mention]:
    for pattern in _TEACHING:
        for match in pattern.finditer(text.flat):
            yield from _named(text, match, teaches=True)
    for pattern in _HINTING:
        for match in pattern.finditer(text.lower):
            yield from _named(text, match, teaches=False)
    for match in _HOST_SETTING.finditer(text.lower):
        # Most such settings name a service, or a variable in code.
        is_machine = _MACHINE_NAME.fullmatch(match["host"]) or _SURELY_A_HOST.search(text.before(match.start(), 300))
        yield from _named(text, match, teaches=bool(is_machine))
    yield from _logins(text)
    for author in _AUTHOR.finditer(text.flat):
        yield Mention(Span(*author.span(1), USER, author[1]), teaches=True)


def _named(text: Text, match: re.Match[bytes], *, teaches: bool) -> Iterator[Mention]:
    group = match.lastgroup or ""
    start, end = match.span(group)
    yield Mention(Span(start, end, USER if group == "user" else HOST, text.raw[start:end]), teaches)
    # `ls -l` and `chown` repeat the name as the group's.
    if group == "user" and (again := _GROUP.match(text.flat, end)) and again["user"] == text.raw[start:end]:
        yield Mention(Span(*again.span("user"), USER, again["user"]), teaches=False)


def _logins(text: Text) -> Iterator[Mention]:
    """`user@host`, which teaches both names in a shell prompt or an ssh command."""
    for login in _LOGIN.finditer(text.flat):
        before = text.before(login.start(), 200)
        backwards = _LOGIN_NAME.match(before[::-1])
        user = backwards[0][::-1] if backwards else b""
        if user not in _SERVICES:
            teaches = bool(login["prompt"] or _CONNECTS.search(before))
            yield Mention(Span(login.start() - len(user), login.start(), USER, user), teaches)
            yield Mention(Span(*login.span("host"), HOST, login["host"]), teaches)
