"""What an integration's records add to the core's view of a bundle, in terms that name no system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from reporter.checks.case import Case
from reporter.checks.chronology import Place
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.evidence import Records
from reporter.model.session import Command
from reporter.model.verification import Verification


class LoggedRun(NamedTuple):
    """A command that no session shows, as another system logged it."""

    ref: Ref
    at: datetime | None
    verifications: list[Verification]


@dataclass(frozen=True)
class Overview:
    """Give only what the records show."""

    subject: tuple[int, str] | None = None
    """What kind of run this is, behind a rank: the lowest names the bundle. Sessions are 0 and captures 50."""
    tasks: Mapping[str, str | None] = field(default_factory=dict)
    """The tasks that are known, with their titles."""
    worked_on: Sequence[str] = ()
    times: Sequence[datetime | None] = ()
    ids: Mapping[str, Sequence[str]] = field(default_factory=dict)
    models: Sequence[tuple[str, Ref]] = ()
    tool_calls: Sequence[int] = ()
    runs: Sequence[LoggedRun] = ()


@dataclass(frozen=True)
class GateResult:
    """A gate that work went through, with the runs that it rests on."""

    name: str
    """Such as "the gate of `T001`". Of several results with one name, the last counts."""
    passed: bool | None
    ref: Ref
    place: Place
    commands: Sequence[Command]
    verifications: Sequence[Verification]


@dataclass(frozen=True)
class PluginTrace:
    """What shows that a runtime's plugin ran, if its id has `name` in it."""

    name: str
    probes: frozenset[Ref]
    ran: bool


overview = Hook[[Records], Overview]("rules")
gate_results = Hook[[Case], GateResult]("rules")
plugin_traces = Hook[[Case], PluginTrace]("rules")
