"""What checks are given, and how they make themselves known.

Invariant: a check is a pure function of the bundle. It opens no file and reads no clock.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, wraps
from typing import Any, Generic, Literal, TypeVar, TypeVarTuple

from reporter.checks.rule import Finding, Observation
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.order import in_order
from reporter.model.resolutions import Resolution
from reporter.model.snapshot import Target

Outcome = Literal["pass", "fail", "unknown"]
Acceptance = Literal["accepted", "rejected", "pending"]

State = TypeVar("State", Outcome, Acceptance)
View = TypeVar("View")
About = TypeVarTuple("About")


@dataclass
class Case:
    """One attempt's records, with what the author declared about them."""

    records: Records
    declarations: Declarations = field(default_factory=Declarations)
    resolutions: list[Resolution] = field(default_factory=list)
    earlier_attempts: list[Records] = field(default_factory=list)
    views: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def target(self) -> Target | None:
        return self.records.target

    def in_order(self, first: datetime, second: datetime) -> bool:
        """Whether `first` is no later than `second`, within the clock tolerance."""
        return in_order(first, second, self.declarations.clock_tolerance)

    def damaged(self, source: str) -> bool:
        """Whether part of a source could not be read, so that an absence in it proves nothing."""
        return any(damage.ref.source == source for damage in self.records.damage)


@dataclass(frozen=True)
class Signal(Generic[State]):
    """What one piece of evidence says of the outcome or the acceptance. `why` is a clause: "the gate failed"."""

    state: State
    why: str
    ref: Ref | None = None
    since: int = 1
    """The first ruleset under which it counts."""
    finding: Finding | None = None
    """If that is waived, this no longer counts."""


check = Hook[[Case], Observation]("rules")
"""Runs on every bundle. It yields a finding or `passed()` for each thing that it looked at."""
outcome = Hook[[Case], Signal[Outcome]]("rules")
"""Any fail wins, then any unknown, then a pass."""
acceptance = Hook[[Case], Signal[Acceptance]]("rules")
"""Any rejection wins, then pending, then accepted."""


def view(function: Callable[[Case, *About], View]) -> Callable[[Case, *About], View]:
    """Work something out once per case, for all the checks and the report that need it.

    The result must not hold the case: that cycle would keep a bundle in memory after its last use.
    """

    @wraps(function)
    def once(case: Case, *about: *About) -> View:
        key = function, about
        if key not in case.views:
            case.views[key] = function(case, *about)
        result: View = case.views[key]
        return result

    return once
