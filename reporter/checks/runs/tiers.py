"""The kinds of suite that a project keeps apart from its unit tests."""

import re

from reporter.checks.runs.history import name_parts
from reporter.model.verification import Verification

TIERS = name_parts("e2e integration browser acceptance smoke")
_LEFT_OUT = re.compile(r"(?:--(?:ignore|exclude|deselect)[\w-]*+[ =]|\bnot | -run[ =])\S+")


def tiers_of(run: Verification) -> frozenset[str]:
    """Give the kinds of suite that a run asks for, and not those that it leaves out."""
    return name_parts(_LEFT_OUT.sub("", run.text)).union(run.tiers) & TIERS
