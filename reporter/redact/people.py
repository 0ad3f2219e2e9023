"""People whom a run only comes across: owners of other homes, authors of commits, and accounts."""

import re
from collections.abc import Iterator
from itertools import chain

from reporter.redact.common_words import is_everyday
from reporter.redact.cues import Cued
from reporter.redact.placeholders import USER
from reporter.redact.text import LETTERS, Text
from reporter.redact.users_and_hosts import Mention

_ACCOUNT = rb"(?P<user>[A-Za-z_\xc3-\xe1][%b]{0,40}+(?>(?:[.-][%b]{1,40}+){0,4}))" % (LETTERS, LETTERS)
_WORD = rb"[%b](?>(?:[%b.-]|'(?=\w)){0,40})" % (LETTERS, LETTERS)
_NAME = rb"(?P<user>%b(?: %b){0,4}?)" % (_WORD, _WORD)
_QUOTE = rb"""\\{0,3}["']"""

# Not cued: masked text has a tilde on every other line, and `re` passes over those faster.
_TILDE = re.compile(rb"~(?=[A-Za-z_\xc3-\xe1][\w\x80-\xbf])")
_ESCAPED_TILDE = Cued([b"%7E"], _TILDE.pattern[1:])
_GLUED_HOMES = [Cued([top], rb"(?<=[\w.:+-]%b)" % top) for top in (b"/home/", b"/Users/")]
_OWNER = re.compile(_ACCOUNT + rb"(?:(?P<slash>\\{0,3}/|%2F)(?P<inside>[\w.-]{0,40}))?")
_STARTS_A_PATH = re.compile(rb"""(?:\A|[\s=:"'`(\[,;>/]|\s-[A-Za-z]{1,8}|%[0-9A-F]{2})\Z""")
_TAKES_A_FOLDER = re.compile(rb"\b(?:cd|pushd|ls|du|HOME=)(?: -\w+)* ?\Z")
# A bundler's alias (`import "~bootstrap/scss"`), and Perl's and awk's operator.
_NO_HOME = re.compile(rb"""(?:(?:\b(?:import|from|require|use|forward)\b[ (]*|url\(|src=)\\?["']?|[\s)]=|!)\Z""")

_NO_FOLDER = re.compile(rb"""(?:(?:\A|[\s"',=])(?:--?[A-Za-z][\w+-]*|in|at|to|of|cd|from)|\d:\d\d|\.\.\.|\w:)\Z""")
_KEPT_IN_A_HOME = re.compile(rb"(?:src|code|[Pp]rojects|repos|git|go|work|workspace|dev|bin|venv|miniconda3?)")
_WEB_ADDRESS = re.compile(rb"https?://\S*\Z")

_NAMING = [
    Cued([b"/home1/", b"/home2/", b"/home3/", b"/homes/", b"/homedirs/"], _ACCOUNT + rb"(?=/)"),
    Cued([b"/run/media/", b"/var/mail/", b"/spool/mail/", b"/crontabs/", b"/per-user/"], _ACCOUNT),
    Cued([b"Documents and Settings"], rb"[\\/]{1,4}%b(?=[\\/])" % _NAME),
    Cued([b"user.name", b"_AUTHOR_NAME", b"_COMMITTER_NAME"], rb"[ =]%b%b%b" % (_QUOTE, _NAME, _QUOTE)),
    Cued([b"\nuser.name=", b"_AUTHOR_NAME=", b"_COMMITTER_NAME="], _NAME + rb"(?=[\r\n])"),
    Cued([b"-c user.name=", b"config user.name ", b"--global user.name "], _ACCOUNT + rb"(?=\s)(?! [a-z]+ [a-z]+ )"),
    Cued([b"[user]"], rb"\s{1,12}(?:email ?=.{1,100}\s{1,12})?name ?= ?%b(?=[\r\n])" % _NAME),
    Cued([b"Logged in to "], rb"\S{1,100} (?:account|as) " + _ACCOUNT),
    Cued([b"\nHi ", b"GitLab, @"], _ACCOUNT + rb"!(?= You've successfully|\n)"),
    Cued([b"\nauthor:\t"], _ACCOUNT + rb"(?=[ \n])"),
    Cued(
        [b'author"', b'user"', b'mergedBy"', b'assignee"', b'assignees"', b'actor"', b'viewer"', b'committer"'],
        rb':[\s\[]{0,20}\{[^{}\xff]{0,200}?"(?:login|username)": ?"%b"' % _ACCOUNT,
    ),
    Cued([b'author"', b'authors"', b'committer"'], rb':[\s\[]{0,20}\{[^{}\xff]{0,200}?"name": ?"%b"' % _NAME),
]
_AUTHOR = Cued(
    [
        b"author: ",
        b"commit: ",
        b"committer: ",
        b"tagger: ",
        b"-by: ",
        b"\nfrom: ",
        b"\nauthor ",
        b"\ncommitter ",
        b"--author=",
    ],
    rb"""[ "']{0,8}%b <(?:\d{1,12}\+)?(?P<mailbox>[\w.+-]{1,64})@""" % _NAME,
    any_case=True,
)
_NO_PERSON = re.compile(rb"no-?reply|.*(?:\bbot|agent)|copilot|codex|support|info|hello|contact|mail|team|security")
_HANDLE = Cued([b"@users.noreply."], b"")
_HANDLE_BEFORE = re.compile(rb"(?P<user>[A-Za-z][\w-]{0,38})\Z")

_END_OF_BLAME = Cued([b" +0", b" -0", b" +1", b" -1"], rb"\d{3} +\d+\)")
_BLAME = re.compile(rb"(?<= \()%b +\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\Z" % _NAME)
_REVIEWER = Cued([b'"user"', b'"author"'], rb': ?"%b"' % _ACCOUNT)
_PROCESSES = Cued([b"%CPU", b" STIME "], rb"[^\n]{0,200}(?:\n+[\w.+-]{1,40} +\d{1,8} [^\n]{0,4000}){1,2000}")
_PROCESS_OWNER = re.compile(rb"\n(?P<user>[a-z][\w.-]{1,40}) +\d")
_DAEMON = re.compile(rb"syslog|polkitd|avahi|dbus|chrony|sshd|uuidd|colord|rtkit|mongodb|memcache|messagebus|postfix")


def people(text: Text) -> Iterator[Mention]:
    for rule in (_other_homes, _authors, _accounts):
        for start, end in rule(text):
            yield Mention(text.span(start, end, USER), teaches=True)


def _other_homes(text: Text) -> Iterator[tuple[int, int]]:
    """`~name`, and a home that is glued to other text, which `src/home/views` and `HEAD~2/src` are not."""
    tildes = ((tilde.start(), tilde) for tilde in _TILDE.finditer(text.flat))
    for before, home in _owners_after(text, tildes, _ESCAPED_TILDE.finditer(text)):
        is_path = _STARTS_A_PATH.search(before) if home["slash"] else _TAKES_A_FOLDER.search(before)
        if is_path and not _NO_HOME.search(before):
            yield home.span("user")
    for before, home in _owners_after(text, *(rule.finditer(text) for rule in _GLUED_HOMES)):
        if home["slash"] and not _WEB_ADDRESS.search(before):
            is_lived_in = _KEPT_IN_A_HOME.fullmatch(home["inside"]) and not is_everyday(home["user"])
            if is_lived_in or _NO_FOLDER.search(before):
                yield home.span("user")


def _owners_after(
    text: Text, *openings: Iterator[tuple[int, re.Match[bytes]]]
) -> Iterator[tuple[bytes, re.Match[bytes]]]:
    for start, opening in chain(*openings):
        if home := _OWNER.match(text.flat, opening.end()):
            yield text.before(start, 100), home


def _authors(text: Text) -> Iterator[tuple[int, int]]:
    for _, author in _AUTHOR.finditer(text):
        if not _NO_PERSON.fullmatch(author["mailbox"]):
            yield author.span("user")
            if not is_everyday(author["mailbox"]):
                yield author.span("mailbox")
    for zone, _ in _END_OF_BLAME.finditer(text):
        line = _BLAME.search(text.flat, max(0, zone - 100), zone)
        if line and line["user"] != b"Not Committed Yet":
            yield line.span("user")


def _accounts(text: Text) -> Iterator[tuple[int, int]]:
    for rule in _NAMING:
        yield from (match.span("user") for _, match in rule.finditer(text))
    for start, reviewer in _REVIEWER.finditer(text):  # Comments on a pull request, as `gh` and `jq` list them.
        if b'"body"' in text.before(start, 4000) + text.flat[start : start + 200]:
            yield reviewer.span("user")
    for start, _ in _HANDLE.finditer(text):
        if handle := _HANDLE_BEFORE.search(text.flat, max(0, start - 40), start):
            yield handle.span()
    for _, table in _PROCESSES.finditer(text):
        for owner in _PROCESS_OWNER.finditer(text.flat, *table.span()):
            if not is_everyday(owner["user"]) and not _DAEMON.fullmatch(owner["user"]):
                yield owner.span("user")
