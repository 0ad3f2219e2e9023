"""Rescan a stored bundle with today's rules."""

from typing import NamedTuple

from reporter.redact.redactor import Redactor


class Leak(NamedTuple):
    pointer: str
    kind: str


def find_leaks(document: object) -> list[Leak]:
    return [] if Redactor().redact(document) == document else [Leak("", "home path")]
