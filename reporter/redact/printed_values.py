"""Commands whose whole output is a name or a secret, with nothing beside it to say so."""

import re

from reporter.redact.credentials import is_literal, is_secret
from reporter.redact.placeholders import HOST, SECRET, USER

FEW_LINES = 6
"""Only an output with fewer line breaks is worth the look."""

_ASKS_FOR = {
    USER: re.compile(rb"whoami|logname|id -un|git config (?:--\w+ )*user\.name|echo \"?\$\{?(?:USER|LOGNAME)\}?\"?"),
    HOST: re.compile(rb"hostname(?: -[fs])?|uname -n|cat /etc/hostname|echo \"?\$\{?HOSTNAME\}?\"?"),
    SECRET: re.compile(rb"gh auth token|gcloud auth .*print-\w+-token|aws ecr get-login-password.*|op read \S+"),
}
_PRINTS_BY_NAME = re.compile(rb"""(?:echo (?:-n )?"?\$\{?|cat (?:\S*/)?)([\w.-]+?)(?:\.txt)?\}?"?""")
_THEN = re.compile(rb" *(?:&&|;|\n) *")
_LONGEST = 200


def printed_values(command: bytes, output: bytes) -> list[tuple[str, bytes]]:
    """The kind and value of each private line of the output, if the commands printed one line each."""
    questions, lines = _THEN.split(command.strip()), output.strip().splitlines()
    if len(questions) != len(lines):
        return []
    return [(kind, line) for question, line in zip(questions, lines, strict=True) if (kind := _kind(question, line))]


def _kind(question: bytes, line: bytes) -> str | None:
    is_complaint = b": " in line or line.startswith(b"(")
    if is_complaint or len(question) > _LONGEST or not is_literal(line):
        return None
    kind = next((kind for kind, pattern in _ASKS_FOR.items() if pattern.fullmatch(question)), None)
    if kind == USER or b" " in line:
        return kind if kind == USER else None
    named = _PRINTS_BY_NAME.fullmatch(question)
    return SECRET if named and is_secret(named[1], line) else kind
