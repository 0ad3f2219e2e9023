"""Home folders in every spelling. Each becomes `~`, and tells us a user's name."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from reporter.redact.cues import compiled
from reporter.redact.text import LETTERS, Text
from reporter.text.literals import Hit, Literals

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
_NAME = rb"%b(%b|%b(?:(?:\\[ ]|%%20)%b(?=%b))?)" % (_NOT_A_USER, _FULL_NAME, _WORD, _WORD, _SLASH)

_IN_A_PATH = rb"[\w./\\%~}>)\]*$:-]"
_ROUTES = b"GET ", b"POST ", b"PUT ", b'href="', b'route("', b"route('"


def _plain(folder: bytes, name: bytes) -> bytes:
    routes = b"".join(rb"(?<!%b)" % re.escape(route + folder) for route in _ROUTES)
    return rb"%b(?<!%b%b)%b%b" % (folder, _IN_A_PATH, folder, routes, name)


# A long session has these by the hundred thousand, so they are replaced without a step in Python for each.
_PLAIN = [_plain(b"/home/", _NAME), _plain(b"/Users/", _NAME)]
_ROOT = re.compile(rb"/root(?<![\w./\\%~}><)\]*$-]/root)(?![\w.>-])")

_FOLDERS = b"home", b"Users", b"users", b"USERS"
_ANY_FOLDER = Literals(_FOLDERS)
_OTHER = [rb"%b(?:(?<=%b/%b)|(?<!/%b)|(?!/))%b{1,2}" % (word, _IN_A_PATH, word, word, _SLASH) for word in _FOLDERS]
_MORE_OF_A_WINDOWS_NAME = rb"[ ]%b(?=\\)" % _WORD
_START = rb"(?:(?<![\w.~})\]*$%/\\-])(?<!\d>)|(?<=[ ]2>)|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\dm)|(?<=:-)|(?<=[ ]-[A-Za-z])|(?<=://))"
_DRIVE = rb"(?i)%b%b{1,2}\Z" % (
    _START + rb"(?:[a-z](?::|%3a)|(?:/(?:mnt|cygdrive|host_mnt))?/[a-z](?::|%3a)?)".replace(b"/", _SLASH),
    _SLASH,
)
_MOUNTS = (
    rb"/{1,2}wsl(?:\$|\.localhost)/[\w.-]+|/(?:var|usr|export|data|nfs|mnt|host)|/System/Volumes/Data|/Volumes/[\w .-]+"
)
_TOP = rb"(?:%b|(?<=/)|(?<=\.\.)|(?<=[ ][ab])|(?<=://file))(?:%b)?%b\Z" % (
    _START,
    _MOUNTS.replace(b"/", _SLASH),
    _SLASH,
)
_IN_A_WEB_ADDRESS = re.compile(rb"""(?:https?|wss?):\\?/\\?/(?:[^\s"'=?#,;\\]|\\/)*\Z|:/{2}\Z""")
_INSIDE_A_HOME = _SLASH + rb"(?:\.[a-z]{3}|(?:Library|AppData|Documents|Desktop|Downloads)\b)"
_ESCAPED_LETTER = re.compile(rb"\\{1,2}u(0[0-9a-fA-F]{3})")


def home_owners(text: Text) -> list[bytes]:
    folders = _ANY_FOLDER.find(text.raw)
    starts = ((_PLAIN[number], start - 1) for number, start, _ in folders if number < len(_PLAIN))
    plain = (compiled(pattern).match(text.raw, start) for pattern, start in starts if text.raw.startswith(b"/", start))
    spelt = [home[1] for home in plain if home] + [name for _, _, name in _other_homes(text.raw, folders)]
    return [_unescaped(name) for name in dict.fromkeys(spelt)]


def usual_homes(owner: bytes) -> list[bytes]:
    return [b"/home/%b/" % owner, b"/Users/%b/" % owner]


def mask_homes(raw: bytes) -> tuple[bytes, set[bytes]]:
    """The text with `~` for each home folder, and the owners of those folders."""
    owners: set[bytes] = set()
    pieces, done = [], 0
    for start, end, name in sorted(home for home in _other_homes(raw, _ANY_FOLDER.find(raw)) if home[0] < home[1]):
        if start >= done:
            pieces.append(raw[done:start])
            owners.add(name)
            done = end
    raw = b"~".join([*pieces, raw[done:]])
    for folder, pattern in zip(_FOLDERS, _PLAIN, strict=False):
        parts = compiled(pattern).split(raw) if b"/%b/" % folder in raw else [raw]
        owners.update(parts[1::2])
        raw = b"~".join(parts[::2])
    raw, count = _ROOT.subn(b"~", raw)
    return raw, {_unescaped(name).lower() for name in owners} | ({b"root"} if count else set())


def _other_homes(raw: bytes, folders: list[Hit]) -> Iterator[tuple[int, int, bytes]]:
    """Start, end and owner. A home below an unknown folder has no extent: its owner's name is masked instead."""
    for number, start, _ in folders:
        folder = compiled(_OTHER[number]).match(raw, start)
        if not folder or not (home := compiled(_NAME).match(raw, folder.end())):
            continue
        before = raw[max(0, start - 100) : start].rpartition(b"\n")[2]
        before = before.partition(b"/@fs")[2] or before  # Vite serves the disk below this route.
        if not before.endswith(_ENDS_OF_A_SLASH) or _IN_A_WEB_ADDRESS.search(before):
            continue
        end = home.end()
        if not folder[0].startswith(b"home") and (top := compiled(_DRIVE).search(before)):
            more = compiled(_MORE_OF_A_WINDOWS_NAME).match(raw, end)
            end = more.end() if more else end
        else:
            top = compiled(_TOP).search(before) if folder[0].startswith((b"home", b"Users")) else None
        if top:
            yield start - len(top[0]), end, raw[home.start(1) : end]
        elif compiled(_INSIDE_A_HOME).match(raw, end):
            yield end, end, home[1]


def _unescaped(name: bytes) -> bytes:
    name = _ESCAPED_LETTER.sub(lambda letter: chr(int(letter[1], 16)).encode(), name.replace(b"\\ ", b" "))
    return unquote_to_bytes(name).decode(errors="replace").encode()
