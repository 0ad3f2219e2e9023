"""Defines what has to be known of a tool to read its arguments."""

from dataclasses import dataclass
from typing import Literal

from reporter.model.verification import VerificationKind


@dataclass(frozen=True, slots=True)
class Tool:
    """Each list of options is a string of names with spaces between."""

    name: str
    kind: VerificationKind
    runners: str = ""
    """Whose summaries it prints."""
    valued: str = ""
    """Options that take a value and have no other meaning here."""
    filters: str = ""
    """Options that narrow the run by a value."""
    switches: str = ""
    """Options that narrow the run and take no value."""
    targets: str = ""
    """Options whose value is a path or a package to verify."""
    moves: str = ""
    idle: str = ""
    """Options with which it verifies nothing, beside `--version` and `--help`."""
    reports: str = ""
    """Options whose value is a JUnit file."""
    needs: str = ""
    """It is a verification only with one of these options."""
    verbs: str = ""
    """First operands that are no path."""
    everything: bool = False
    """It runs other tools, and checks of every kind."""
    operands: Literal["paths", "filters", "goals"] = "paths"
