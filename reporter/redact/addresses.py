"""Email addresses, and IP addresses other than loopback."""

import ipaddress
import re
from collections.abc import Iterator
from itertools import chain

from reporter.redact.cues import Cued
from reporter.redact.placeholders import ADDRESS, EMAIL
from reporter.redact.text import LETTERS, Span, Text

_DOMAIN = rb"((?:[%b-]{1,63}+\.){1,8}([A-Za-z]{2,24}+))(?![\w(-])" % LETTERS
_AT_DOMAIN = Cued([b"@", b"%40"], _DOMAIN)
_MAILBOX_BACKWARDS = re.compile(r"(?:[\w.+-]|B2%|'(?=[A-Z]\b)){1,64}")
_ESCAPE = re.compile(rb"[0-9A-Fa-f]{2}")
_NOT_A_DOMAIN = frozenset(b"png jpg jpeg gif svg webp js ts css json yaml yml txt service socket timer slice".split())

_IPV4 = re.compile(rb"\.(?<=\d\.)\d{1,3}\.\d{1,3}\.\d{1,3}(?![\w]|\.\d)")
_FIRST_OCTET = re.compile(rb"(?:(?<![\w.])|(?<=%[0-9A-F]{2})|(?<=\.\.))\d{1,3}\Z")
_VERSION_BEFORE = re.compile(
    rb"""(?:version|release|\bver|\bbuild|section|\brev|\boid|identifier)\w{0,2}[\s"':=>(]*\Z|[=<>~!]=[ ]?\Z|[\^]\Z""",
    re.IGNORECASE,
)
_PACKAGE_BEFORE = re.compile(rb"[A-Za-z][-/]\Z")
_NETWORK_BEFORE = re.compile(
    rb"(?://|\b(?:ip|ipv4|inet|addr|address|host|server|nameserver|dns|ping|ssh|curl|via|gateway|peer|client|remote"
    rb"|connect\w* (?:to|from)|bytes from|econn\w+|etimedout))[\s\"':=(]*\Z",
    re.IGNORECASE,
)
_NETWORK_AFTER = re.compile(rb"[:/]\d{1,5}\b| port ")

_IPV6 = [
    re.compile(rb"::(?<=[0-9a-f]::)(?:[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){0,6})?(?!\w)"),
    re.compile(rb":(?:[0-9a-f]{1,4}:){6}[0-9a-f]{1,4}(?!\w)"),
]
_IPV6_START = re.compile(rb"(?<!\w)(?:[23][0-9a-f]{3}|f[cde][0-9a-f]{2})(?::[0-9a-f]{1,4}){0,6}\Z")


def addresses(text: Text) -> Iterator[Span]:
    return chain(_emails(text), _ipv4(text), _ipv6(text))


def _emails(text: Text) -> Iterator[Span]:
    for at, domain in _AT_DOMAIN.finditer(text):
        before = text.before(at, 130)
        backwards = _MAILBOX_BACKWARDS.match(before.decode(errors="replace")[::-1])
        mailbox = backwards[0][::-1].lstrip(".+-").encode() if backwards else b""
        if before.removesuffix(mailbox).endswith(b"%") and _ESCAPE.match(mailbox):
            mailbox = mailbox[2:]
        is_domain = domain[2].lower() not in _NOT_A_DOMAIN and len(domain[1]) > 3
        if is_domain and mailbox not in (b"", b"git", b"hg"):
            yield Span(at - len(mailbox), domain.end(), EMAIL, (mailbox + b"@" + domain[1]).lower())


def _ipv4(text: Text) -> Iterator[Span]:
    for rest in _IPV4.finditer(text.flat):
        before = text.before(rest.start(), 40)
        first = _FIRST_OCTET.search(before)
        if not first or not _is_remote(address := first[0] + rest[0]):
            continue
        before = before[: first.start()]
        in_network = _NETWORK_BEFORE.search(before) or _NETWORK_AFTER.match(text.flat, rest.end())
        if in_network or not _is_version(address, before):
            yield Span(rest.end() - len(address), rest.end(), ADDRESS, address)


def _is_version(address: bytes, before: bytes) -> bool:
    if _VERSION_BEFORE.search(before):
        return True
    numbers = [int(part) for part in address.split(b".")]
    if numbers[0] == 10 or numbers[:2] == [192, 168]:
        return False
    # Versions are mostly small numbers: 1.2.3.4, 4.8.0.76, Chrome/120.0.0.0.
    small = sum(number < 20 for number in numbers)
    return small >= 3 and (numbers[0] < 30 or _PACKAGE_BEFORE.search(before) is not None)


def _ipv6(text: Text) -> Iterator[Span]:
    for pattern in _IPV6:
        for rest in pattern.finditer(text.lower):
            first = _IPV6_START.search(text.before(rest.start(), 40).lower())
            # `items[2000::2]` is a slice.
            if not first or (first[0].isdigit() and rest[0].count(b":") == 2):
                continue
            if _is_remote(address := first[0] + rest[0]):
                yield Span(rest.end() - len(address), rest.end(), ADDRESS, address)


def _is_remote(text: bytes) -> bool:
    try:
        address = ipaddress.ip_address(text.decode())
    except ValueError:
        return False
    return not (address.is_loopback or address.is_reserved or address.is_multicast or text.startswith(b"0."))
