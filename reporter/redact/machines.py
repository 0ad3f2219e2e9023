"""What tells one machine from all others: hardware addresses, serial numbers, and names on a private network."""

import re
from collections.abc import Iterator

from reporter.redact.cues import Cued
from reporter.redact.placeholders import ADDRESS, HOST
from reporter.redact.text import Span, Text
from reporter.redact.users_and_hosts import Mention

# Each starts after the first group, at a sign that `re` finds quickly. A longer row of bytes is a fingerprint.
_HARDWARE = [
    (2, re.compile(rb"%b(?:[0-9a-f]{2}%b){4}[0-9a-f]{2}(?!\w|%b[0-9a-f]{2}\b)" % (sign, sign, sign)))
    for sign in (b":", b"-", b"%3a")
] + [(4, re.compile(rb"\.[0-9a-f]{4}\.[0-9a-f]{4}(?![\w]|\.\w)"))]
_FIRST_GROUP = re.compile(rb"(?<![0-9a-z])(?<!\b[0-9a-f]{2}[:-])(?<![0-9a-f]\.)[0-9a-f]+")
_SAYS_HARDWARE = re.compile(rb"(?:ether|mac|hwaddr|lladdr|bssid|physical|hardware|\) at)[a-z_]{0,8}(?: address)?\W*\Z")
_NAMED_AFTER_IT = Cued([b"enx", b"wlx"], rb"[0-9a-f]{12}\b")
_NO_DEVICE = b"0" * 12, b"f" * 12

_ID = rb"(?P<id>[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8}-[0-9a-f]{16}|[0-9a-f]{40})\b"
_IS = rb"""[\\"']{0,4}(?: {0,4}[:=]| reg_sz|  ) {0,40}[\\"']{0,4}"""
_IDENTIFIERS = [
    Cued(
        [b"machine id", b"machine-id", b"machine_id", b"machineid", b"machineguid", b"boot id", b"boot_id", b"udid"],
        _IS + _ID,
        any_case=True,
    ),
    Cued([b"hardware uuid", b"platformuuid", b"system uuid", b"product_uuid"], _IS + _ID, any_case=True),
    Cued([b"/log/journal/"], _ID),
    Cued(
        [b"serial number", b"serialnumber", b"hardware serial"],
        rb"(?: \(system\))?%b(?P<id>(?=\w{0,20}\d)(?=\w{0,20}[g-z])[a-z0-9]{7,20})\b" % _IS,
        any_case=True,
    ),
    # macOS derives the name of a user's temporary folder from the id of their account.
    Cued([b"/var/folders/"], rb"\w\w/(?P<id>\w{24,30}0000g[a-z])\b"),
]
_PRIVATE_DOMAIN = Cued(
    [b".internal", b".corp", b".lan", b".local", b".intranet", b".home.arpa", b".ts.net"], rb"(?![\w(-]|\.\w)"
)
_HOST_BEFORE = re.compile(rb"(?P<lead>//|@|[\s\"'=(]|\A)(?P<host>[a-z][a-z0-9-]{0,62}(?:\.[a-z0-9-]{1,63}){0,5})\Z")
_ALIKE_EVERYWHERE = b"docker", b"cluster", b"containers", b"google", b"example", b"test"


def hardware_addresses(text: Text) -> Iterator[Span]:
    for width, pattern in _HARDWARE:
        for rest in pattern.finditer(text.lower):
            start = max(0, rest.start() - width)
            digits = re.sub(rb"%3a|\W", b"", text.lower[start : rest.end()])
            # Six pairs of decimal digits are more often a time.
            is_no_time = not digits.isdigit() or _SAYS_HARDWARE.search(text.before(start, 60).lower())
            if is_no_time and digits not in _NO_DEVICE and _FIRST_GROUP.fullmatch(text.lower, start, rest.start()):
                yield Span(start, rest.end(), ADDRESS, digits)
    for _, name in _NAMED_AFTER_IT.finditer(text):
        yield Span(*name.span(), ADDRESS, name[0])


def machines(text: Text) -> Iterator[Mention]:
    for rule in _IDENTIFIERS:
        for _, match in rule.finditer(text):
            if len(set(match["id"])) > 3:
                yield Mention(Span(*match.span("id"), HOST, match["id"]), teaches=True)
    for dot, domain in _PRIVATE_DOMAIN.finditer(text):
        name = _HOST_BEFORE.search(text.before(dot, 100).lower())
        # Code has `threading.local` and `org.gradle.internal`.
        is_host = name and (name["lead"] in (b"//", b"@") or re.match(rb"[a-z]+-[a-z-]*\d", name["host"]))
        if name and is_host and not name["host"].endswith(_ALIKE_EVERYWHERE):
            start = dot - len(name["host"])
            yield Mention(text.span(start, domain.end(), HOST), teaches=True)
