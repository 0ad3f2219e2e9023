"""Secrets that a command line gives to a program: as an argument that nothing names, or on standard input."""

import re
from collections.abc import Iterator

from reporter.redact.credentials import is_literal, is_secret
from reporter.redact.cues import Cued
from reporter.redact.placeholders import SECRET
from reporter.redact.places import (
    ARGUMENTS,
    VALUE,
    Judge,
    is_given,
    is_no_word,
    is_password_like,
    is_random,
    secrets_at,
    secrets_within,
    value_of,
)
from reporter.redact.text import Span, Text

_WORD = rb"[^\s|;&-][^\s|;&]{0,200} +"
_OPTIONS = rb"(?:-[^\s|;&]{1,100} +){0,6}"


def _usage(programs: str, before: bytes, judge: Judge = is_given, after: bytes = b"") -> tuple[Cued, Judge]:
    """The secret follows `before`, among the arguments of one of the programs."""
    return Cued([f"{name} ".encode() for name in programs.split()], ARGUMENTS + before + VALUE + after), judge


_ARGUMENT_PLACES = [
    _usage("sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool zip", rb"-P ?"),
    _usage("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd -password", rb"-w "),
    _usage("login", rb"-p[ =]", is_password_like),
    _usage("twine mongo mongodump mongorestore cqlsh cypher-shell useradd usermod unlock-keychain", rb"-p "),
    _usage("7z 7za rar", rb"-p"),
    _usage("ssh-keygen", rb"-[NP] "),
    _usage("nuget", rb"-(?:k|ApiKey) "),
    _usage("openssl", rb"-(?:k |pass\w{0,4} pass:)"),
    _usage("redis-cli valkey-cli", rb"-a ", is_literal),
    _usage("redis-cli valkey-cli", rb"(?:AUTH|auth) (?:%b(?=[^\s|;&]))?" % _WORD, is_no_word),
    _usage("smbclient rpcclient", rb"""(?:-U ?|--user=)["']?[^\s%]{1,100}%"""),
    _usage("lftp", rb"-u [^\s,]{1,100},"),
    _usage("htpasswd", rb"-\w{0,4}b\w{0,4} +%b(?:%b){1,2}" % (_OPTIONS, _WORD), after=rb"""(?= *(?:[\n|;&>)"']))"""),
    _usage("rabbitmqctl", rb"(?:add_user|change_password|authenticate_user) +" + _WORD),
    _usage("mysqladmin", rb"password ", is_no_word),
    _usage("vault bao", rb"(?:login|unseal) +" + _OPTIONS, lambda value: is_no_word(value) and b"=" not in value),
    _usage("mc", rb"alias set +(?:%b){3}" % _WORD),
    _usage("wpa_passphrase", rb"(?<=wpa_passphrase )" + _WORD, is_no_word),
    (Cued([b"secret set "], ARGUMENTS + rb"(?:-b|--body|--value)[ =]" + VALUE), is_given),
    _usage("pulumi", rb"--secret +" + _WORD, is_no_word),
    _usage("ConvertTo-SecureString", rb"(?:(?<=SecureString )(?=[\"'])|-String )"),
    (Cued([b"sqlplus ", b"expdp ", b"impdp ", b":thin:"], _OPTIONS + rb"\w{1,60}/([^\s@/]{1,100})[@\s]"), is_given),
]

_LITERALS_OF_A_SECRET = Cued([b"create secret", b"secrets set"], rb"(?:[^\n|;&\xff]|(?<=\\)\n){1,2000}")
_LITERAL = re.compile(rb"""(?:--from-literal[ =]["']?[\w.-]{1,100}| [A-Z][A-Z0-9_]{1,100})=""" + VALUE)
_SETTING = Cued(
    [b"%b config " % program for program in b"git poetry composer bundle pip".split()]
    + [b"config set ", b"config add ", b"configure set ", b"CONFIG SET ", b"secrets set "],
    rb"""%b["']?(?P<name>[\w./:@-]{3,200}+)["']? +%b""" % (_OPTIONS, VALUE),
)

_READS_A_SECRET = [
    Cued([b"-stdin"], rb"(?:(?<=word-stdin)|(?<=token-stdin)|(?<=key-stdin)|(?<=secret-stdin)|(?<=phrase-stdin))"),
    Cued([b"--with-token", b"--with-api-key", b"passphrase-fd", b"chpasswd", b"kinit", b"cryptsetup"], rb"\b"),
    Cued([b"sudo -"], rb"(?:\w{1,3} -)?\w{0,3}S\b"),
    Cued([b"secret set", b"secret put", b"secret create", b"secrets create", b"secrets versions add"], rb"\b"),
    Cued(
        [b"-file", b"-pass"], rb"(?:(?<=word-file)|(?<=token-file)|(?<=key-file)|(?<=-pass))[ =](?:-|(?:/dev/)?stdin)\s"
    ),
    Cued([b"secret-tool store", b"keyring set", b"pass insert", b"vercel env add"], rb"(?=\s)"),
]
_MAY_READ_A_SECRET = Cued([b" login", b" passwd", b"|passwd", b"htpasswd", b"smbpasswd"], rb"(?<!grep login)(?=\s)")
_REST = rb"[^\n|;&<\xff]{0,300}+"
_HERE_STRING = re.compile(rb"%b(?:<<< *|< *<\((?:echo|printf) +%b)%b" % (_REST, _OPTIONS, VALUE))
_OPENS_DOCUMENT = rb"""<<-? *\\?["']?(?P<mark>\w{1,40})\\?["']?"""
_DOCUMENT_AFTER = re.compile(_REST + _OPENS_DOCUMENT)
_DOCUMENT_BEFORE = re.compile(rb"\bcat +%b *\|[^|;&]*\Z" % _OPENS_DOCUMENT)
_DOCUMENT_LINE = re.compile(rb"\n\s*+([^\r\n\xff]{1,4000})")
_PRINTED = re.compile(
    rb"""\b(?:echo|printf|yes) +%b(?:["']?%%s\s{0,2}["']? +)?(?P<quote>\\?["']|)(?P<value>[^\xff]{1,400}?)(?P=quote)"""
    rb"""[ ]*\|(?:[^\n|;&]|(?<=\\)\n)*\Z""" % _OPTIONS
)
_LAST_PRINTER = re.compile(rb"(?s:.*)\b(?=(?:echo|printf|yes) )")
_LINE = re.compile(rb"[^\r\n]+")
_MOST_LINES = 40


def command_secrets(text: Text) -> Iterator[Span]:
    yield from secrets_at(text, _ARGUMENT_PLACES)
    yield from secrets_within(text, _LITERALS_OF_A_SECRET, _LITERAL, is_password_like)
    for _, setting in _SETTING.finditer(text):
        yield from value_of(text, setting, _judge_of(setting["name"]))
    for reader in _READS_A_SECRET:
        for start, program in reader.finditer(text):
            yield from _fed(text, start, program.end(), is_literal)
    for start, program in _MAY_READ_A_SECRET.finditer(text):
        yield from _fed(text, start + 1, program.end(), is_password_like)


def _judge_of(setting: bytes) -> Judge:
    """The last part of a setting's name says what it is. An earlier one may: `pypi-token.pypi`."""
    parts = setting.split(b".")
    return lambda value: (
        is_no_word(value)
        and (is_secret(setting, value) or (is_random(value) and any(is_secret(part, value) for part in parts)))
    )


def _fed(text: Text, start: int, end: int, judge: Judge) -> Iterator[Span]:
    """The lines that the shell feeds to the program which stands there."""
    is_account_list = text.flat.startswith(b"chpasswd", start)
    for first, last in _input_of(text, start, end):
        for line in _LINE.finditer(text.flat, first, last):
            begin = line.start() + (line[0].find(b":") + 1 if is_account_list else 0)
            if judge(text.flat[begin : line.end()]):
                yield text.span(begin, line.end(), SECRET)


def _input_of(text: Text, start: int, end: int) -> Iterator[tuple[int, int]]:
    if here := _HERE_STRING.match(text.flat, end):
        yield here.span(here.lastindex or 0)
    elif opening := _DOCUMENT_AFTER.match(text.flat, end) or _DOCUMENT_BEFORE.search(text.before(start, 300)):
        yield from _document(text, end, opening["mark"])
    elif text.flat.find(b"|", reach := max(0, start - 600), start) >= 0:
        printer = _LAST_PRINTER.match(text.flat, reach, start)
        printed = printer and _PRINTED.match(text.flat, printer.end(), start)
        if printed and (printed["quote"] or not re.search(rb"[\s;&|]", printed["value"])):
            yield printed.span("value")


def _document(text: Text, position: int, mark: bytes) -> list[tuple[int, int]]:
    """The lines of the here-document that follows the line at `position`. One that never ends is only talked about."""
    lines: list[tuple[int, int]] = []
    while len(lines) < _MOST_LINES and (line := _DOCUMENT_LINE.match(text.flat, text.flat.find(b"\n", position))):
        if line[1].startswith(mark) and not line[1][len(mark) :][:1].isalnum():
            return lines
        lines.append(line.span(1))
        position = line.end()
    return []
