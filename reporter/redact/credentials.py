"""Judges whether a name says that its value is a secret, and whether the value can be one."""

import re
from enum import Enum
from functools import lru_cache

from reporter.redact.common_words import is_everyday
from reporter.redact.placeholders import PLACEHOLDER


class Naming(Enum):
    """How plainly a name announces a secret."""

    NONE = "none"
    VAGUE = "vague"
    """`token` and `STRIPE_KEY` also name harmless things, so the value has to look the part."""
    PLAIN = "plain"


_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SUFFIXES = frozenset(b"b base data hex value raw prod production dev staging test old new string str id".split())
_PLAIN = re.compile(
    rb"(?:pass(?:word|wd|phrase|code)|secret|(?:api|access|secret|private|master|signing|encryption|account) ?key"
    rb"|(?:api|access|auth|bearer|refresh|bot|gateway|private) ?token"
    rb"|(?:db|mysql|smtp|ftp|mail|admin|user|redis|root|ssh|proxy|key|store) ?(?:pass|pwd))s?\Z"
)
_VAGUE = re.compile(rb"(?:token|credentials?|licen[cs]e|\b(?:auth|pass|pwd|pat|creds|jwt))\Z")
_KINDS_OF_KEY = frozenset(b"app auth client consumer deploy licence license service shared subscription".split())
_NOT_SECRET = re.compile(
    rb"\b(?:(?:page|next|continuation|sync|cancel|cancellation|eos|bos|pad|unk|sep|cls|mask|stop|max|min) token"
    rb"|(?:public|pub|cache|primary|foreign|sort|partition|idempotency|object|gpg|project|issue|metadata|tag) key)\Z"
    rb"|\A(?:has|is|use|no|show|ask|need|needs|require|requires|skip|allow|with|include|hide|mask) "
)

_REFERENCE = re.compile(
    rb"""\$[A-Z_][A-Z0-9_]*\Z | \$[a-z_]+\Z | \$[({] | \$env: | \$\d\Z | %[\w(]*[%)]?s?\Z | %s
    | \#?\{(?:\{|[^}]*\}?\Z) | <[\w -]*>?\Z
    | (?:~|\.\.?|/[a-z]+)/[\w./-]*\Z | [a-z]+://[^@]*\Z | (?:env|file|secretref|vault):""",
    re.VERBOSE,
)
_STAND_IN = re.compile(
    rb"[\W_x]*\Z|\W*(?:true|false|none|null|nil|yes|no|on|off|[01]|undefined|unset|set|empty|missing|required|optional"
    rb"|redacted|masked|hidden|filtered|removed|(?:openclaw_)?redacted_*|string|str|bytes|int|bool|any|not set)\W*\Z"
    rb"|(?:your|enter)[-_ ]",
    re.IGNORECASE,
)
_VARIABLE_NAME = re.compile(rb"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)")
_LICENCE_ID = re.compile(rb"[A-Za-z-]+-\d(?:\.\d)?(?:-[A-Za-z-]+)?")
_ISSUED = re.compile(rb"(?=.{8})[\w.~+/=%|!@#*\x80-\xf4-]*+:?[\w.~+/=%-]*+")
_DIGIT = re.compile(rb"\d")
_LETTER = re.compile(rb"[A-Za-z]")
_CASE_CHANGE = re.compile(rb"[a-z][A-Z]")


@lru_cache(maxsize=4096)
def naming(name: bytes) -> Naming:
    words = [word.lower() for word in _WORD.findall(name)]
    while len(words) > 1 and words[-1] in _SUFFIXES and (words[-1] != b"id" or words[-3:-1] == [b"access", b"key"]):
        words.pop()
    phrase = b" ".join(words)
    if _NOT_SECRET.search(phrase) or name == b"PWD":
        return Naming.NONE
    if _PLAIN.search(phrase):
        return Naming.PLAIN
    if name.isupper() and words[-1:] == [b"token"]:
        return Naming.PLAIN
    is_key = len(words) > 1 and words[-1] == b"key" and (name.isupper() or words[-2] in _KINDS_OF_KEY)
    return Naming.VAGUE if is_key or _VAGUE.search(phrase) else Naming.NONE


def is_secret(name: bytes, value: bytes) -> bool:
    """Whether a literal value is a secret, going by the name that it was given."""
    kind = naming(name)
    if kind is Naming.NONE or not is_literal(value):
        return False
    if kind is Naming.VAGUE:
        return looks_issued(value) and not _LICENCE_ID.fullmatch(value)
    # A label or message about the secret: {"password": "Password is too short"}.
    return not (b" " in value and any(word in value.lower() for word in (b"password", b"secret", b"token", b" key")))


def is_literal(value: bytes) -> bool:
    """False for what only points at a secret (`$TOKEN`, a path) or stands in for one (`***`, a placeholder)."""
    return not (
        _STAND_IN.match(value) or _REFERENCE.match(value) or _VARIABLE_NAME.fullmatch(value) or PLACEHOLDER.match(value)
    )


def looks_issued(value: bytes) -> bool:
    """Whether a value looks more like a credential than like a word, a name in code or a sentence."""
    if not _ISSUED.fullmatch(value) or not _LETTER.search(value):
        return False
    return (
        bool(_DIGIT.search(value))
        or (value.count(b"-") > 1 and len(value) > 15)
        or len(_CASE_CHANGE.findall(value)) > 3
    )


def is_distinctive(secret: bytes) -> bool:
    """Whether every occurrence of this text can be taken for the secret. `POSTGRES_PASSWORD=postgres` cannot."""
    is_mixed = bool(_DIGIT.search(secret) and _LETTER.search(secret))
    return len(secret) >= (6 if is_mixed else 8) and len(set(secret)) > 3 and not is_everyday(secret)
