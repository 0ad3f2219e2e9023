"""What the author says about the evidence. It is digested apart, so it can be amended without the raw files."""

import datetime
from typing import Literal

from reporter.model.assertions import Assertion
from reporter.model.base import Model
from reporter.model.policy import Policy
from reporter.model.session import Statement

DEFAULT_CLOCK_TOLERANCE = 2.0


class Waiver(Model):
    """Lets a rule's findings stand without failing the bundle. They are still shown."""

    rule: str
    reason: str
    source: str | None = None
    message: str | None = None


class Erratum(Model):
    """A change made after the bundle was collected."""

    why: str
    changed: list[str]
    previous_digest: str


class Declarations(Model):
    """The author's part of a bundle."""

    title: str | None = None
    task: str | None = None
    release: str | None = None
    date: datetime.date | None = None
    supersedes: str | None = None
    result: Literal["pass", "fail", "unknown"] | None = None
    notes: Statement | None = None
    scope: list[str] = []
    clock_tolerance: float = DEFAULT_CLOCK_TOLERANCE
    assertions: list[Assertion] = []
    policy: Policy | None = None
    waivers: list[Waiver] = []
    errata: list[Erratum] = []
