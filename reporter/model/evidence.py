"""All that was collected, as one list per kind of record."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, get_args

from pydantic import ConfigDict, TypeAdapter, model_validator

from reporter.extensions import load
from reporter.model.base import RECORD_KINDS, Model, Record
from reporter.model.change import BranchChange
from reporter.model.code import CodeState
from reporter.model.coverage import Coverage
from reporter.model.envelopes import Envelope
from reporter.model.events import Event
from reporter.model.packages import Package
from reporter.model.probes import HookProbe, LoadPath, Plugin, PluginConfig, Probe
from reporter.model.provenance import (
    ClockStep,
    Damage,
    Fact,
    IntegrityCheck,
    Limit,
    Settled,
    Skipped,
    SourceFile,
    ToolVersion,
)
from reporter.model.redaction import Prompts, Share
from reporter.model.resolutions import Resolution
from reporter.model.session import Command, Edit, Incident, Run, Session, Statement, ToolCall
from reporter.model.snapshot import Alike, CodeSeen, Revised, Target
from reporter.model.verification import TestReport

Kind = TypeVar("Kind", bound=Record)

STEP_LISTS = ("statements", "commands", "edits", "tool_calls", "incidents")


class Records(Model):
    """What the sources of one attempt witnessed. The integrations' kinds lie beside these, under their own keys."""

    model_config = ConfigDict(extra="allow")

    sources: list[SourceFile] = []
    skipped: list[Skipped] = []
    damage: list[Damage] = []
    clock_steps: list[ClockStep] = []
    seals: list[IntegrityCheck] = []
    limits: list[Limit] = []
    versions: list[ToolVersion] = []
    facts: list[Fact] = []
    settled: list[Settled] = []
    code: list[CodeState] = []
    changes: list[BranchChange] = []
    packages: list[Package] = []
    snapshots: list[CodeSeen] = []
    alike: list[Alike] = []
    revised: list[Revised] = []

    sessions: list[Session] = []
    runs: list[Run] = []
    statements: list[Statement] = []
    commands: list[Command] = []
    edits: list[Edit] = []
    tool_calls: list[ToolCall] = []
    incidents: list[Incident] = []
    test_reports: list[TestReport] = []
    coverage: list[Coverage] = []

    events: list[Event] = []
    envelopes: list[Envelope] = []
    plugin_configs: list[PluginConfig] = []
    load_paths: list[LoadPath] = []
    plugins: list[Plugin] = []
    hook_probes: list[HookProbe] = []
    probes: list[Probe] = []

    @property
    def change(self) -> BranchChange | None:
        """Only the evidence of a branch has one."""
        return self.changes[-1] if self.changes else None

    @property
    def target(self) -> Target | None:
        """The code that it was collected for, if it was collected in a repository."""
        code = self.change or next((state for state in self.code if state.when == "collection"), None)
        return Target(code, self.packages, self.alike) if code else None

    @property
    def _other_lists(self) -> dict[str, Any]:
        return cast(dict[str, Any], self.model_extra)  # It is None only where extra keys are not allowed.

    def add(self, record: Model) -> None:
        """Append a record to the list of its kind."""
        if name := _core_lists().get(type(record)):
            getattr(self, name).append(record)
        elif isinstance(record, Record) and record.stored_as:
            self._other_lists.setdefault(record.stored_as, []).append(record)
        else:
            raise TypeError(f"{type(record).__name__} is no kind of record. Give the class `stored_as`")

    def of(self, kind: type[Kind]) -> list[Kind]:
        """The records of one kind."""
        key = kind.stored_as
        found: list[Kind] = self._other_lists.get(key, []) if key else getattr(self, _core_lists()[kind])
        return found

    def keep(self, kind: type[Kind], wanted: Callable[[Kind], object]) -> None:
        """Drop the other records of this kind."""
        self.of(kind)[:] = filter(wanted, self.of(kind))
        if not self.of(kind):
            self._other_lists.pop(kind.stored_as, None)

    @property
    def unknown_kinds(self) -> list[str]:
        """The keys of lists that a later version wrote, or an integration that is not installed."""
        return [key for key in self._other_lists if key not in record_kinds()]

    @model_validator(mode="after")
    def _read_the_integrations_kinds(self) -> Self:
        lists = self._other_lists
        for key in [key for key in lists if key in record_kinds()]:
            lists |= _list_of(key).validate_python({key: lists[key]})
        return self

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """The public API has each kind under its stored key, as in `records.submissions`."""
            kind = None if name.startswith("_") else record_kinds().get(name)
            return self.of(kind) if kind else super().__getattr__(name)


def record_kinds() -> dict[str, type[Record]]:
    load("records")
    return RECORD_KINDS


@cache
def _core_lists() -> dict[type, str]:
    return {get_args(field.annotation)[0]: name for name, field in Records.model_fields.items()}


@cache
def _list_of(key: str) -> TypeAdapter[dict[str, Any]]:
    """It takes the list together with its key, so that an error says where it lies."""
    kind: Any = RECORD_KINDS[key]
    kind.model_rebuild()  # A model that was only ever built inside another cannot be dumped by itself.
    return TypeAdapter(dict[str, list[kind]])


class Attempt(Model):
    """An earlier try. Its findings are shown and never fail the bundle."""

    name: str
    why: str
    records: Records


class Evidence(Model):
    """The collected part of a bundle."""

    records: Records
    resolutions: list[Resolution] = []
    earlier_attempts: list[Attempt] = []
    masked: dict[str, int] = {}
    """How many distinct things of each kind were masked."""
    secret_rules: str | None = None
    """The scanner whose rules looked for secrets, and its version. Format 1 did not record it."""
    prompts: Prompts = "all"
    share: Share = "all"
    unnamed_files: int = 0
    """How many edited files are no part of the change, and so are not named."""
