"""Home folders in every spelling. Each becomes `~`, and tells us a user's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple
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
_NAME = re.compile(rb"%b(?:%b|%b(?:(?:\\[ ]|%%20)%b(?=%b))?)" % (_NOT_A_USER, _FULL_NAME, _WORD, _WORD, _SLASH))

_IN_A_PATH = re.compile(rb"[\w./\\%~}>)\]*$:-]")
_ROUTES = b"GET ", b"POST ", b"PUT ", b'href="', b'route("', b"route('"
_ROOT = re.compile(rb"/root(?<![\w./\\%~}><)\]*$-]/root)(?![\w.>-])")

_UNIX_FOLDERS = b"home", b"Users"
_FOLDERS = *_UNIX_FOLDERS, b"users", b"USERS"
_ANY_FOLDER = Literals(_FOLDERS)
_SLASHES = re.compile(_SLASH + rb"{1,2}")
_MORE_OF_A_WINDOWS_NAME = re.compile(rb"[ ]%b(?=\\)" % _WORD)
_START = rb"(?:(?<![\w.~})\]*$%/\\-])(?<!\d>)|(?<=[ ]2>)|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\dm)|(?<=:-)|(?<=[ ]-[A-Za-z])|(?<=://))"
_DRIVE = re.compile(
    rb"(?i)%b%b{1,2}\Z"
    % (
        _START + rb"(?:[a-z](?::|%3a)|(?:/(?:mnt|cygdrive|host_mnt))?/[a-z](?::|%3a)?)".replace(b"/", _SLASH),
        _SLASH,
    )
)
_MOUNTS = (
    rb"/{1,2}wsl(?:\$|\.localhost)/[\w.-]+|/(?:var|usr|export|data|nfs|mnt|host)|/System/Volumes/Data|/Volumes/[\w .-]+"
)
_TOP = re.compile(
    rb"(?:%b|(?<=/)|(?<=\.\.)|(?<=[ ][ab])|(?<=://file))(?:%b)?%b\Z"
    % (
        _START,
        _MOUNTS.replace(b"/", _SLASH),
        _SLASH,
    )
)
_IN_A_WEB_ADDRESS = re.compile(rb"""(?:https?|wss?):\\?/\\?/(?:[^\s"'=?#,;\\]|\\/)*\Z|:/{2}\Z""")
_INSIDE_A_HOME = re.compile(_SLASH + rb"(?:\.[a-z]{3}|(?:Library|AppData|Documents|Desktop|Downloads)\b)")
_ESCAPED_LETTER = re.compile(rb"\\{1,2}u(0[0-9a-fA-F]{3})")


class _Home(NamedTuple):
    """A home below an unknown folder has no extent: its owner's name is masked instead."""

    start: int
    end: int
    owner: bytes


def home_owners(raw: bytes) -> list[bytes]:
    return [_unescaped(name) for name in dict.fromkeys(home.owner for home in _homes(raw))]


def mask_homes(raw: bytes) -> tuple[bytes, set[bytes]]:
    """Return the text with `~` for each home folder, and the owners of those folders."""
    owners: set[bytes] = set()
    pieces, done = [], 0
    for start, end, name in sorted(_homes(raw)):
        if done <= start < end:
            pieces.append(raw[done:start])
            owners.add(name)
            done = end
    raw, count = _ROOT.subn(b"~", b"~".join([*pieces, raw[done:]]))
    return raw, {_unescaped(name).lower() for name in owners} | ({b"root"} if count else set())


def _homes(raw: bytes) -> Iterator[_Home]:
    for number, start, end in _ANY_FOLDER.find(raw):
        before = raw[max(0, start - 100) : start].rpartition(b"\n")[2]
        is_plain = before.endswith(b"/") and raw.startswith(b"/", end) and not _IN_A_PATH.match(before[-2:-1])
        if home := (_plain_home if is_plain else _other_home)(raw, _FOLDERS[number], start, before):
            yield home


def _plain_home(raw: bytes, folder: bytes, start: int, before: bytes) -> _Home | None:
    """Read a path that begins with `/home/` or `/Users/`, unless it is a web application's route."""
    if folder not in _UNIX_FOLDERS or before[:-1].endswith(_ROUTES):
        return None
    name = _NAME.match(raw, start + len(folder) + 1)
    return _Home(start - 1, name.end(), name[0]) if name else None


def _other_home(raw: bytes, folder: bytes, start: int, before: bytes) -> _Home | None:
    """Read a home that is escaped, or that lies below a drive or another folder."""
    slashes = _SLASHES.match(raw, start + len(folder))
    if not slashes or not (name := _NAME.match(raw, slashes.end())):
        return None
    before = before.partition(b"/@fs")[2] or before  # Vite serves the disk below this route.
    if not before.endswith(_ENDS_OF_A_SLASH) or _IN_A_WEB_ADDRESS.search(before):
        return None
    end = name.end()
    if folder != b"home" and (top := _DRIVE.search(before)):
        more = _MORE_OF_A_WINDOWS_NAME.match(raw, end)
        end = more.end() if more else end
    else:
        top = _TOP.search(before) if folder in _UNIX_FOLDERS else None
    if top:
        return _Home(start - len(top[0]), end, raw[name.start() : end])
    return _Home(end, end, name[0]) if _INSIDE_A_HOME.match(raw, end) else None


def _unescaped(name: bytes) -> bytes:
    name = _ESCAPED_LETTER.sub(lambda letter: chr(int(letter[1], 16)).encode(), name.replace(b"\\ ", b" "))
    return unquote_to_bytes(name).decode(errors="replace").encode()
