"""All that was collected, as one list per kind of record."""

from functools import cache
from typing import get_args

from reporter.model.assertions import Resolution
from reporter.model.base import Model
from reporter.model.code import CodeState
from reporter.model.envelopes import Envelope, WorkerProfile
from reporter.model.pipelines import LibraryStep, Pipeline, PipelineRun
from reporter.model.probes import HookProbe, LoadPath, Plugin, PluginConfig, Probe
from reporter.model.proposals import Copy, Proposal, ProposalEnd, Review, RoleCall, RoleRuntime
from reporter.model.provenance import ClockStep, Damage, Fact, Limit, Seal, Skipped, SourceFile, ToolVersion
from reporter.model.session import Command, Edit, Incident, Run, Session, Statement, ToolCall
from reporter.model.tracker import (
    Decision,
    Event,
    GateVerdict,
    Proof,
    Receipt,
    Reply,
    Score,
    Submission,
    Task,
    TaskClaim,
)
from reporter.model.verification import TestReport


class Records(Model):
    """What the sources of one attempt witnessed."""

    sources: list[SourceFile] = []
    skipped: list[Skipped] = []
    damage: list[Damage] = []
    clock_steps: list[ClockStep] = []
    seals: list[Seal] = []
    limits: list[Limit] = []
    versions: list[ToolVersion] = []
    facts: list[Fact] = []
    code: list[CodeState] = []

    sessions: list[Session] = []
    runs: list[Run] = []
    statements: list[Statement] = []
    commands: list[Command] = []
    edits: list[Edit] = []
    tool_calls: list[ToolCall] = []
    incidents: list[Incident] = []
    test_reports: list[TestReport] = []

    events: list[Event] = []
    tasks: list[Task] = []
    scores: list[Score] = []
    claims: list[TaskClaim] = []
    captures: list[Proof] = []
    submissions: list[Submission] = []
    gate_verdicts: list[GateVerdict] = []
    decisions: list[Decision] = []
    receipts: list[Receipt] = []
    replies: list[Reply] = []

    envelopes: list[Envelope] = []
    profiles: list[WorkerProfile] = []
    plugin_configs: list[PluginConfig] = []
    load_paths: list[LoadPath] = []
    plugins: list[Plugin] = []
    hook_probes: list[HookProbe] = []
    probes: list[Probe] = []

    pipelines: list[Pipeline] = []
    library_steps: list[LibraryStep] = []
    pipeline_runs: list[PipelineRun] = []
    proposals: list[Proposal] = []
    role_calls: list[RoleCall] = []
    role_runtimes: list[RoleRuntime] = []
    reviews: list[Review] = []
    proposal_ends: list[ProposalEnd] = []
    copies: list[Copy] = []

    def add(self, record: Model) -> None:
        """Append a record to the list of its kind."""
        getattr(self, _list_names()[type(record)]).append(record)


@cache
def _list_names() -> dict[type, str]:
    return {get_args(field.annotation)[0]: name for name, field in Records.model_fields.items()}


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
