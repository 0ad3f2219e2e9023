"""Home folders in every spelling. Each becomes `~`, and tells us a user's name."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from reporter.redact.text import LETTERS
from reporter.text.literals import Literals

_SLASH = rb"(?:\\{0,7}/|\\{1,8}(?!u00)|(?i:%(?:25)?(?:2f|5c))|~1)"
_ENDS_OF_A_SLASH = b"/", b"\\", b"F", b"f", b"C", b"c", b"~1"
_LETTER = rb"(?:[%b]++|%%[89a-fA-F][0-9a-fA-F]|\\{1,2}u0[0-4][0-9a-fA-F]{2})" % LETTERS
_WORD = rb"%b(?>(?:%b|[.+@~-]{1,2}(?=[%b])|(?<=[A-Z])'(?=[A-Z]))*)" % (_LETTER, _LETTER, LETTERS)
_SPACE = rb"(?:\\?[ ]|%20)"
_CAPITAL = rb"(?=[A-Z\xc3-\xed])"
_NOT_A_USER = (
    rb"(?!(?:Shared|Public|Default|All[ ]Users|linuxbrew|\d+)(?![\w.-])|[\w-]{1,40}\.(?:html?|php|[jt]sx?|py)(?![\w/]))"
)
_FULL_NAME = rb"""%b%b(?:%b(?:(?:van|von|de|der|da)%b){0,2}%b%b){1,3}(?=%b|["'\r\n]|\Z)""" % (
    *(_CAPITAL, _WORD, _SPACE, _SPACE, _CAPITAL, _WORD, _SLASH),
)
_NAME = re.compile(rb"%b(%b|%b(?:(?:\\[ ]|%%20)%b(?=%b))?)" % (_NOT_A_USER, _FULL_NAME, _WORD, _WORD, _SLASH))

_IN_A_PATH = rb"[\w./\\%~}>)\]*$:-]"
_ROUTES = b"GET ", b"POST ", b"PUT ", b'href="', b'route("', b"route('"


def _plain(folder: bytes) -> re.Pattern[bytes]:
    routes = b"".join(rb"(?<!%b)" % re.escape(route + folder) for route in _ROUTES)
    return re.compile(rb"%b(?<!%b%b)%b%b" % (folder, _IN_A_PATH, folder, routes, _NAME.pattern))


# A long session has these by the hundred thousand, so they are replaced without a step in Python for each.
_PLAIN = [_plain(b"/home/"), _plain(b"/Users/")]
_ROOT = re.compile(rb"/root(?<![\w./\\%~}><)\]*$-]/root)(?![\w.>-])")

_FOLDERS = b"home", b"Users", b"users", b"USERS"
_ANY_FOLDER = Literals(_FOLDERS)
_OTHER = [
    re.compile(rb"%b(?:(?<=%b/%b)|(?<!/%b)|(?!/))%b{1,2}" % (word, _IN_A_PATH, word, word, _SLASH)) for word in _FOLDERS
]
_MORE_OF_A_WINDOWS_NAME = re.compile(rb"[ ]%b(?=\\)" % _WORD)
_START = rb"(?:(?<![\w.~})\]*$%/\\-])(?<!\d>)|(?<=[ ]2>)|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\dm)|(?<=:-)|(?<=[ ]-[A-Za-z])|(?<=://))"
_DRIVE_LETTER = rb"(?:[a-z](?::|%3a)|(?:/(?:mnt|cygdrive|host_mnt))?/[a-z](?::|%3a)?)".replace(b"/", _SLASH)
_DRIVE = re.compile(rb"(?i)%b%b%b{1,2}\Z" % (_START, _DRIVE_LETTER, _SLASH))
_MOUNTS = (
    rb"/{1,2}wsl(?:\$|\.localhost)/[\w.-]+|/(?:var|usr|export|data|nfs|mnt|host)|/System/Volumes/Data|/Volumes/[\w .-]+"
)
_TOP = re.compile(
    rb"(?:%b|(?<=/)|(?<=\.\.)|(?<=[ ][ab])|(?<=://file))(?:%b)?%b\Z" % (_START, _MOUNTS.replace(b"/", _SLASH), _SLASH)
)
_IN_A_WEB_ADDRESS = re.compile(rb"""(?:https?|wss?):\\?/\\?/(?:[^\s"'=?#,;\\]|\\/)*\Z|:/{2}\Z""")
_INSIDE_A_HOME = re.compile(_SLASH + rb"(?:\.[a-z]{3}|(?:Library|AppData|Documents|Desktop|Downloads)\b)")
_ESCAPED_LETTER = re.compile(rb"\\{1,2}u(0[0-9a-fA-F]{3})")


def home_owners(raw: bytes) -> list[bytes]:
    spelt = []
    for plain in _PLAIN:
        if first := plain.search(raw):  # Most paths of a run lie in one home, which is looked at once.
            spelt.append(first[1])
            raw = raw.replace(first[0] + b"/", b"~/")
            spelt += plain.findall(raw)
    return [_unescaped(name) for name in dict.fromkeys([*spelt, *(name for _, _, name in _other_homes(raw))])]


def mask_homes(raw: bytes) -> tuple[bytes, set[bytes]]:
    """The text with `~` for each home folder, and the owners of those folders."""
    owners: set[bytes] = set()
    pieces, done = [], 0
    for start, end, name in sorted(home for home in _other_homes(raw) if home[0] < home[1]):
        if start >= done:
            pieces.append(raw[done:start])
            owners.add(name)
            done = end
    raw = b"~".join([*pieces, raw[done:]])
    for plain in _PLAIN:
        parts = plain.split(raw)
        owners.update(parts[1::2])
        raw = b"~".join(parts[::2])
    raw, count = _ROOT.subn(b"~", raw)
    return raw, {_unescaped(name).lower() for name in owners} | ({b"root"} if count else set())


def _other_homes(raw: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Start, end and owner. A home below an unknown folder has no extent: its owner's name is masked instead."""
    for number, start, _ in _ANY_FOLDER.find(raw):
        folder = _OTHER[number].match(raw, start)
        if not folder or not (home := _NAME.match(raw, folder.end())):
            continue
        before = raw[max(0, start - 100) : start].rpartition(b"\n")[2]
        before = before.partition(b"/@fs")[2] or before  # Vite serves the disk below this route.
        if not before.endswith(_ENDS_OF_A_SLASH) or _IN_A_WEB_ADDRESS.search(before):
            continue
        end = home.end()
        if not folder[0].startswith(b"home") and (top := _DRIVE.search(before)):
            more = _MORE_OF_A_WINDOWS_NAME.match(raw, end)
            end = more.end() if more else end
        else:
            top = _TOP.search(before) if folder[0].startswith((b"home", b"Users")) else None
        if top:
            yield start - len(top[0]), end, raw[home.start(1) : end]
        elif _INSIDE_A_HOME.match(raw, end):
            yield end, end, home[1]


def _unescaped(name: bytes) -> bytes:
    name = _ESCAPED_LETTER.sub(lambda letter: chr(int(letter[1], 16)).encode(), name.replace(b"\\ ", b" "))
    return unquote_to_bytes(name).decode(errors="replace").encode()
