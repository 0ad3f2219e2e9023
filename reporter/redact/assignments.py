"""Secrets that a name gives away: variables, fields, query parameters and flags."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from reporter.redact.common_words import is_everyday
from reporter.redact.credentials import Naming, is_secret, looks_issued, naming
from reporter.redact.cues import Cued
from reporter.redact.placeholders import SECRET
from reporter.redact.text import Span, Text

_JUDGED = 200
"""A value is judged by this many bytes, so that many rejected names on one line cost no more than the line."""

_AFTER_KEYWORD = rb"""(?x)
    (?! (?<=pass)ed )  # what tests do, and no secret's name
    (?P<rest> [\w-]{0,16}+ )
    (?P<link> \\{0,7}+["']?\]? (?: [ \t]{0,24}+ (?: => | := | =(?!=) | :[ ]?str[ ]=| :(?!:) ) | %3d ) [ \t]{0,24}+
              (?: \[(?=\\?["']) | [|>]-?\n[ ]++ )?
            | >(?=[^\s<]{1,200}+</(?P<closing>[\w.-]{1,60})>)
            | ["'], \s{0,24}+ ["']?value["']?:[ ]? | \n[ ]{1,24}+value:[ ]
            | \\{0,7}+["'],\s{0,24}+(?=\\{0,7}+["']) | [ ] )
    (?=[^\s\xff])
"""
_NAMED = Cued(b"pass pwd secret token key cred auth licen jwt _pat".split(), _AFTER_KEYWORD, any_case=True)
_IN_A_NAME = (string.ascii_letters + string.digits + "_.-").encode()
_OPENING_QUOTE = re.compile(rb"""(?:[bru](?=["']))?(\\{0,7}["'`])""")
_QUOTED = {
    b'"': re.compile(rb'(?>(?:[^"\\\n]++|\\.)*)'),
    b"'": re.compile(rb"(?>(?:[^'\\\n]++|\\.)*)"),
    b"`": re.compile(rb"[^`\n]*+"),
}
_QUOTED_IN_JSON = re.compile(rb"""(?>(?:[^"'\\\n]++|\\++(?!["']))*)""")
# Punctuation ends a bare value only where something else plainly begins: passwords hold it too.
_BARE = re.compile(rb"""(?>(?:[^\s"'`\\&;,<|]++|[&;,](?![\w.-]{1,40}=|[\s&"']|\Z)|["'<|\\](?=\w))*)""")
_CODE = re.compile(rb"[-*&!(\[]*[A-Za-z_$@][\w$]*(?:(?:\.|->|::|\?\.)[A-Za-z_]\w*)*(?:[(\[<].*|[!?:]?)|\W.?|[(\[].*")
_EXPRESSION = re.compile(rb"[(\[<]|\A\W*[a-z_]\w{0,20}(?:\.[A-Za-z_]\w{0,30})+\Z|[a-z](?:Key|Str|Bytes|Type|Field)")
_SETTING_START = re.compile(rb"(?: *\d+(?:[:\t]|\xe2\x86\x92))?(?P<indent>[ \t]*)(?:- )?")
_LINE_NUMBER = re.compile(rb"\d+:")
_SPACE_ASSIGNS = re.compile(rb"(?:--|\baws_|\b(?:ENV|setenv|setx|set -\w*x) )[\w-]*\Z")
_LOGIN = re.compile(rb"[^\s:]+:(?!//)(.+)", re.DOTALL)


class _Bare(NamedTuple):
    """An assignment whose value has no quotes, in its parts from left to right."""

    lead: bytes
    name: bytes
    link: bytes
    value: bytes
    follower: bytes


def assigned_secrets(text: Text) -> Iterator[Span]:
    found = Span(0, 0, SECRET, b"")
    for keyword, match in _NAMED.finditer(text):
        if not found.start <= keyword < found.end and (span := _secret_after(text, keyword, match)):
            found = span
            yield span


def flag_secret(flag: bytes, argument: bytes) -> bytes | None:
    """The secret in a program's argument, going by the flag before it."""
    if flag in (b"-u", b"--user", b"--proxy-user"):
        login = _LOGIN.fullmatch(argument)
        return login[1] if login and is_password(argument.partition(b":")[0], login[1]) else None
    return argument if not argument.startswith(b"-") and is_secret(_flag_name(flag), argument) else None


def is_password(user: bytes, password: bytes) -> bool:
    """Tells curl's `-u user:password` from docker's `-u user:group`, and from `date -u +%H:%M`."""
    is_group = password == user or (password.isdigit() and len(password) < 6)
    return not is_group and not user.startswith((b"+", b"$(")) and is_secret(b"password", password)


def _flag_name(flag: bytes) -> bytes:
    # On a command line, a token is never a parser's token.
    return b"api-token" if flag == b"--token" else flag.lstrip(b"-")


def _secret_after(text: Text, keyword: int, match: re.Match[bytes]) -> Span | None:
    link, before = match["link"], text.before(keyword, 100)
    if link == b" " and not _SPACE_ASSIGNS.search(before):
        return None
    lead = before.rstrip(_IN_A_NAME)
    name = before[len(lead) :] + text.flat[keyword : match.end("rest")]
    is_flag = name.startswith(b"--")
    if not _links(name, match):
        return None
    name = _flag_name(name) if is_flag else name
    if naming(name) is Naming.NONE:
        return None
    start, end, quoted = _value(text, match.end(), match.end() + _JUDGED)
    value = text.flat[start:end]
    is_next_in_list = link.rstrip().endswith(b",") and _is_another_name(value, after_flag=is_flag)
    if is_next_in_list or not is_secret(name, value) or text.flat.startswith(b"...", end):
        return None
    if not quoted and not _is_literal(_Bare(lead, name, link, value, text.flat[end : end + 1]), is_flag=is_flag):
        return None
    start, end, _ = _value(text, match.end(), len(text.flat))
    return text.span(start, end, SECRET)


def _links(name: bytes, match: re.Match[bytes]) -> bool:
    """Whether what follows the name gives it a value. Some links do so only for some names."""
    link = match["link"]
    if link == b">":
        return match["closing"] == name.lower()
    if link.rstrip().endswith(b","):  # setenv("API_TOKEN", "…") or an argv, but not a list of field names
        return name.isupper() or name.startswith(b"--")
    return not (name == b"PASS" and link.startswith(b":"))


def _is_another_name(value: bytes, *, after_flag: bool) -> bool:
    """Whether the item after a name in a list is a name too, as in `option("--token", "api_token")`."""
    if value.startswith(b"-") or value.isupper():
        return True
    return not looks_issued(value) and (not after_flag or b"_" in value or naming(value) is not Naming.NONE)


def _value(text: Text, start: int, limit: int) -> tuple[int, int, bool]:
    """Where the value that begins at `start` lies, and whether it is quoted."""
    if opening := _OPENING_QUOTE.match(text.flat, start):
        inside = _QUOTED.get(opening[1], _QUOTED_IN_JSON).match(text.flat, opening.end(), limit)
        value = inside[0] if inside else b""
        # In `"token=" + token` the quote closes a string.
        if not value.startswith((b" ", b",", b")", b"+", b";")):
            return opening.end(), opening.end() + len(value), True
        return start, start, True
    bare = _BARE.match(text.flat, start, limit)
    return start, start + len(bare[0].rstrip(b".)]}:") if bare else b""), False


def _is_literal(bare: _Bare, *, is_flag: bool) -> bool:
    """Tells a value without quotes from code (`token = get_token()`), prose (`the --token flag`) and grep's output."""
    lead, name, link, value, _ = bare
    if link.startswith(b":") and (lead.endswith(b"/") or _LINE_NUMBER.match(value)):
        return False
    if link == b" ":
        is_word = value.replace(b"_", b"").isalpha() and (value.isupper() or len(value) < 7 or is_everyday(value))
        return not is_word and not value.startswith((b"-", b"["))
    if link.startswith((b">", b"%")) or (link == b"=" and (is_flag or lead.endswith((b"?", b"&", b";")))):
        return True
    if not _CODE.fullmatch(value):
        return len(value) > 3 or link == b"="
    if link == b"=" and name.isupper():
        return b"(" not in value and b"[" not in value
    if _EXPRESSION.search(value) or (naming(value) is not Naming.NONE and not value[-1:].isdigit()):
        return False
    is_issued = looks_issued(value) or (value[-1:].isdigit() and value.isalnum())
    return is_issued or (len(value) > 5 and not is_everyday(value) and _is_setting(bare))


def _is_setting(bare: _Bare) -> bool:
    """Whether one word is a value as in a log line, YAML or INI, and not a variable in a call or an annotation."""
    if bare.link == b"=":
        return bare.follower not in (b",", b")")
    start = _SETTING_START.fullmatch(bare.lead)
    return start is not None and bare.follower in b"\r\n" and not (start["indent"] and b"=" in bare.link)
