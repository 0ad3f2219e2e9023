"""Places where text names a user or a host."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.redact.cues import Cued
from reporter.redact.placeholders import HOST, USER
from reporter.redact.text import LETTERS, Span, Text


class Mention(NamedTuple):
    span: Span
    teaches: bool
    """False where other things stand too, such as after `user:`. Only a name that is known already counts there."""


_USER = rb"(?P<user>[%b]{1,40}+(?:[.-][%b]{1,40}+){0,4})" % (LETTERS, LETTERS)
_HOST = rb"(?P<host>[A-Za-z0-9]{1,63}+(?:[._-][A-Za-z0-9]{1,63}+){0,12})"
_IS = rb"""\\{0,3}["']?[ ]?[:=][ ]?\\{0,3}["']?"""
_END = rb"""(?=[\s"'\\,;|]|\Z)"""

_TEACHING = [
    Cued([b"USER="], rb'(?<![\w$]USER=)"?' + _USER + _END),
    Cued([b"USERNAME="], rb'(?<![\w$]USERNAME=)"?' + _USER + _END),
    Cued([b"LOGNAME=", b"SUDO_USER="], rb'"?' + _USER + _END),
    Cued([b"HOSTNAME="], rb'(?<![\w$]HOSTNAME=)"?' + _HOST + _END),
    Cued([b"COMPUTERNAME=", b"| host=", b"Static hostname: "], _HOST + _END),
    Cued([b"uid=", b"gid=", b"groups="], rb"\d{3,10}\(" + _USER + rb"\)"),
    Cued([b"pytest-of-"], _USER),
    Cued([b"-rw", b"drw", b"lrw", b"-r-", b"dr-"], rb"[-rwxsStT]{7}[.+@]? +\d+ +" + _USER + b" "),
    Cued([b"Linux "], _HOST + rb" \d+\.\d+\.\d\S{0,60} #\d"),
    Cued([b"Darwin "], _HOST + rb" \d+\.\d+\.\d+ Darwin"),
    Cued(
        [b"Author: ", b"Commit: ", b"off-by: "], rb" {0,8}(?P<user>[^\s<>,]{1,40}(?: [^\s<>,]{1,40}){1,3}) <[\w.+-]+@"
    ),
]
_HINTING = [
    Cued(
        [b"user=", b"user =", b"user:", b'user"', b"user'", b"user\\"], rb"""["':= \\]{0,8}+""" + _USER, any_case=True
    ),
    Cued([b"username", b"owner"], _IS + _USER, any_case=True),
    Cued([b" -u ", b"--user ", b"chown ", b"chown -R ", b"su - ", b" ~"], _USER),
]
_HOST_SETTING = Cued([b"host"], rb"(?<![a-z]host)(?:name)?" + _IS + _HOST + _END, any_case=True)
_IN_A_TEST_SUITE = re.compile(rb"<testsuite\b[^>]*\Z")
_MACHINE_NAME = re.compile(
    rb"(?=.*\d|.*-.*-)[a-z][a-z0-9]*(?:-[a-z0-9]+)+|[\w.-]+\.(?:local|lan|internal|corp|ts\.net)"
)
_DEFAULT_NAMES = [
    Cued([b"-MacBook", b"-MBP", b"-iMac", b"-Mac-mini", b"-Mac-Studio"], rb"(?:-Pro|-Air)?(?:-\d+)?(?:\.local)?\b"),
    Cued([b"DESKTOP-", b"LAPTOP-"], rb"[A-Z0-9]{7,8}\b"),
    Cued([b"ip-", b"ec2-"], rb"\d{1,3}(?:-\d{1,3}){3}\b"),
]
_GROUP = re.compile(rb"(?: +|:)" + _USER)
_PROMPT = rb"(?P<prompt>:[ ]?[~/][^\s$#]{0,200} ?[$#]| [^\s\]]{1,100}(?:\][$#]| [%$] )| MINGW)?"
_LOGIN = Cued([b"@"], rb"(?<=\w@)" + _HOST + _PROMPT)
_LOGIN_NAME = re.compile(rb"[\w.-]{1,40}")
_CONNECTS = re.compile(rb"\b(?:ssh|scp|sftp|rsync|mosh)(?: |://)[^|;&]*\Z")
_SERVICES = (b"git", b"hg")
_RELEASE = re.compile(rb"v?\d+(?:\.\d+){1,2}(?:-[\w.-]+)?|latest|next|npm|workspace|sha256")
"""What follows the name of a package or an image, and is no host."""


def mentions(text: Text) -> Iterator[Mention]:
    for rules, teaches in ((_TEACHING, True), (_HINTING, False)):
        for rule in rules:
            for _, match in rule.finditer(text):
                yield from _named(text, match, teaches=teaches)
    for start, match in _HOST_SETTING.finditer(text):
        # Most such settings name a service, or a variable in code.
        is_machine = _MACHINE_NAME.fullmatch(match["host"]) or _IN_A_TEST_SUITE.search(text.before(start, 300))
        yield from _named(text, match, teaches=bool(is_machine))
    yield from _logins(text)
    yield from _default_names(text)


def _named(text: Text, match: re.Match[bytes], *, teaches: bool) -> Iterator[Mention]:
    group = match.lastgroup or ""
    start, end = match.span(group)
    yield Mention(text.span(start, end, USER if group == "user" else HOST), teaches)
    # `ls -l` and `chown` repeat the name as the group's.
    if group == "user" and (again := _GROUP.match(text.flat, end)) and again["user"] == text.raw[start:end]:
        yield Mention(Span(*again.span("user"), USER, again["user"]), teaches=False)


def _default_names(text: Text) -> Iterator[Mention]:
    """The names that macOS, Windows and EC2 give a machine. A Mac's starts with its owner's."""
    for rule in _DEFAULT_NAMES:
        for cue, rest in rule.finditer(text):
            start = cue - len(_name_before(text, cue))
            if start < cue or not text.flat.startswith(b"-", cue):
                yield Mention(text.span(start, rest.end(), HOST), teaches=True)


def _name_before(text: Text, position: int) -> bytes:
    backwards = _LOGIN_NAME.match(text.before(position, 40)[::-1])
    return backwards[0][::-1] if backwards else b""


def _logins(text: Text) -> Iterator[Mention]:
    """`user@host`, which teaches both names in a shell prompt or an ssh command."""
    for at, login in _LOGIN.finditer(text):
        user = _name_before(text, at)
        if user not in _SERVICES and not _RELEASE.fullmatch(login["host"]):
            teaches = bool(login["prompt"] or _CONNECTS.search(text.before(at, 200)))
            yield Mention(Span(at - len(user), at, USER, user), teaches)
            yield Mention(Span(*login.span("host"), HOST, login["host"]), teaches)
