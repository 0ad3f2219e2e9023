"""What the author says about the evidence. It is digested apart, so it can be amended without the raw files."""

import datetime
from typing import Literal

from pydantic import Field

from reporter.model.assertions import Assertion, Words
from reporter.model.base import Model
from reporter.model.policy import Policy
from reporter.model.session import Statement

DEFAULT_CLOCK_TOLERANCE = 2.0


class Waiver(Model):
    """Lets a rule's findings stand without failing the bundle. They are still shown."""

    rule: Words = Field(description="The id of the rule, such as `gate.vacuous`.")
    reason: Words = Field(description="Why its findings are acceptable. Shown beside them.")
    source: Words | None = Field(default=None, description="Waive only the findings that cite this source (a glob).")
    message: Words | None = Field(default=None, description="Waive only the findings whose message has this text.")


class Erratum(Model):
    """A change made after the bundle was collected."""

    why: str
    changed: list[str]
    """The manifest's keys whose values changed."""
    previous_digest: str
    previous_evidence_digest: str | None = None
    """Given only if masking changed the evidence."""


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
