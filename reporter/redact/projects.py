"""Places that show what the run's project is called. Whoever may read the evidence knows that name already.

A wrong one would leave a user's name in prose. So a folder's name alone shows nothing: `/scratch/pat` may be the
working folder, and `/home/pat` may hold a `.git` or a `package.json`.
"""

import re
from collections.abc import Iterator

from reporter.redact.cues import Cued
from reporter.redact.text import Text

_NAME = rb"(?P<name>\w[\w.-]{0,60}?)"
_SOURCE_FILE = rb"/\w{1,60}\.(?:py|[cm]?[jt]sx?|rb|rs|go)\b"
# GitHub's `pat/pat` is a person's profile.
_REMOTE = (
    rb"(?:\w{3,5}://|[\w.-]{1,40}@)\S{0,200}?(?<=[:/@])(?P<owner>[^\s:/@]{1,100})[:/](?!(?P=owner)(?:\.git)?/?\s)%b"
    % _NAME
    + rb"(?:\.git)?/?(?=\s)"
)
_NAMING = [
    Cued([b"origin\t", b"\nTo ", b"\nFrom "], _REMOTE),
    Cued([b"git clone "], rb"(?:[\w=.-]{1,40} ){0,6}" + _REMOTE),
    Cued([b"/runner/work/", b"/_work/", b"/__w/"], _NAME + rb"/(?P=name)(?![\w.-])"),
    Cued([b"\n> "], rb"(?:@[\w.-]{1,60}/)?%b@\d+\.\d+\.\d+(?:-[\w.]+)? " % _NAME),
    Cued([b"Compiling ", b"Checking "], _NAME + rb" v\d\S{1,40} \((?:/|[A-Z]:)"),
    Cued([b"[project]", b"[package]", b"[tool.poetry]"], rb'\s{1,12}name ?= ?\\?"%b\\?"' % _NAME),
    Cued([b"\nsrc/", b"\nlib/"], _NAME + _SOURCE_FILE),
]
# Not cued: these open a great many strings and paths, and `re` passes over them faster.
_PACKAGES = [
    re.compile(rb"\xff\n%b%b(?=\n\xff)" % (_NAME, _SOURCE_FILE)),
    *(
        re.compile(rb"%b(?P<name>[\w.-]{1,60}+)/(?:src/|lib/)?(?P=name)%b" % (homes, _SOURCE_FILE))
        for homes in (b"/home/", b"/Users/")
    ),
]


def project_names(text: Text) -> Iterator[bytes]:
    for rule in _NAMING:
        yield from (match["name"] for _, match in rule.finditer(text))
    for pattern in _PACKAGES:
        yield from pattern.findall(text.raw)
