"""Joins pipelines with their step library, and each run with its copies and its pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from reporter.checks.case import Acceptance, Case, Outcome, Signal, acceptance, outcome, view
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote
from reporter.integrations.vectorstep.records import LibraryStep, Pipeline, PipelineRun, PipelineStep, StepResult
from reporter.integrations.vectorstep.rules.trust import (
    Bar,
    bar_of,
    combined_trust,
    declared_bar,
    effective_confidence,
    joined,
)

UNFINISHED = {"running", "interrupted"}
OUTCOMES: dict[str, Outcome] = {
    "completed": "pass", "stopped": "pass", "failed": "fail", "aborted": "fail", "escalated": "fail",
}  # fmt: skip
_ORIGINS = ("database", "api", "listing")


@dataclass(frozen=True)
class Scored:
    """A row with its declaration and its recomputed scores. A row that never reached its gate has none."""

    row: StepResult
    declared: PipelineStep | None
    effective: float | None
    trust: float | None


@dataclass(frozen=True)
class Stage:
    """A position in a run: one step, or the branches of a group, which has no row of its own."""

    name: str
    declared: PipelineStep | None
    is_group: bool
    rows: list[Scored]

    @property
    def first(self) -> StepResult:
        return self.rows[0].row

    @property
    def bar(self) -> Bar | None:
        if self.is_group:
            return declared_bar(self.declared) if self.declared else None
        return bar_of(self.first, self.declared)

    @cached_property
    def trust(self) -> float | None:
        if not self.is_group:
            return self.rows[0].trust
        weighed = self.declared is not None and self.declared.kind == "parallel"
        scores = [(s.trust or 0.0, s.declared.weight if weighed and s.declared else 1.0) for s in self.rows]
        return joined(self.declared.join, scores) if self.declared else None

    @property
    def due_status(self) -> str | None:
        """The status that the gate gives. None where its threshold or its inputs are not in the evidence."""
        if self.trust is None or self.bar is None:
            return None
        return self.bar.status(self.trust) or ("completed" if self.is_group or self.first.proceed else "stopped")


@dataclass(frozen=True)
class JoinedRun:
    """The fullest record of a run, the other records of it, and the pipeline that it ran."""

    record: PipelineRun
    copies: list[PipelineRun]
    pipeline: Pipeline | None
    stages: list[Stage]


def is_resolved(step: PipelineStep) -> bool:
    """False for a step whose library file is not in the evidence."""
    return step.use is None


def _resolve(step: PipelineStep, library: dict[str, LibraryStep]) -> PipelineStep:
    if step.kind != "step":
        return step.model_copy(update={"branches": [_resolve(branch, library) for branch in step.branches]})
    base = library.get(step.use) if step.use else None
    if base is None:
        return step
    own = {name: getattr(step, name) for name in step.places if name in PipelineStep.model_fields}
    merged = {
        "ref": step.ref,
        "places": base.places | step.places,
        "misspellings": base.misspellings + step.misspellings,
    }
    return base.model_copy(update=own | merged)


@view
def pipelines(case: Case) -> list[Pipeline]:
    """Each pipeline with its library steps filled in. A file comes before the API's copy of it, which has no lines."""
    library = {step.name: step for step in case.records.of(LibraryStep)}
    resolved = [
        pipeline.model_copy(update={"steps": [_resolve(step, library) for step in pipeline.steps]})
        for pipeline in case.records.of(Pipeline)
    ]
    return sorted(resolved, key=lambda pipeline: (not all(map(is_resolved, pipeline.steps)), pipeline.ref.line is None))


@view
def runs(case: Case) -> list[JoinedRun]:
    declared = {pipeline.name: pipeline for pipeline in reversed(pipelines(case))}
    found = []
    for records in grouped(case.records.of(PipelineRun), lambda run: run.id).values():
        best, *copies = sorted(records, key=_preference)
        pipeline = declared.get(best.pipeline)
        found.append(JoinedRun(best, copies, pipeline, [] if best.replay else _stages(best, pipeline)))
    # Beside a whole run, a listing only corroborates: the other runs in it are not what the evidence is about.
    whole = [run for run in found if run.record.origin != "listing"]
    return sorted(whole or found, key=lambda run: (run.record.started_at, run.record.id))


def _preference(record: PipelineRun) -> tuple[bool, bool, int]:
    return record.origin == "listing", record.status in UNFINISHED, _ORIGINS.index(record.origin)


def _stages(run: PipelineRun, pipeline: Pipeline | None) -> list[Stage]:
    steps = {step.name: step for step in pipeline.steps if is_resolved(step)} if pipeline else {}

    def place(row: StepResult) -> tuple[str, bool]:
        # A plain step's name may hold a slash too, but only a branch has no duration.
        is_branch = "/" in row.name and row.name not in steps and row.duration_ms is None
        return row.name.partition("/")[0] if is_branch else row.name, is_branch

    stages = []
    for (name, is_group), rows in groupby(run.steps, place):
        declared = steps.get(name)
        if declared and (declared.kind != "step") != is_group:
            declared = None
        if is_group:
            stages.append(Stage(name, declared, True, _scored_branches(list(rows), declared)))
        else:
            stages.extend(Stage(name, declared, False, [_scored(row, declared)]) for row in rows)
    return stages


def _scored_branches(rows: list[StepResult], group: PipelineStep | None) -> list[Scored]:
    if group is None or group.kind == "fan_out":
        return [_scored(row, group) for row in rows]
    branches = {f"{group.name}/{branch.name}": branch for branch in group.branches}
    return [_scored(row, branches.get(row.name)) for row in rows]


def _scored(row: StepResult, declared: PipelineStep | None) -> Scored:
    effective = None if row.status == "failed" or row.interrupted else effective_confidence(row, declared)
    return Scored(row, declared, effective, None if effective is None else combined_trust(effective, row.trust))


@outcome
def pipelines_ran(case: Case) -> Iterator[Signal[Outcome]]:
    for run in (run.record for run in runs(case)):
        ending = "is still running" if run.status == "running" else f"ended as {quote(run.status)}"
        yield Signal(OUTCOMES.get(run.status, "unknown"), f"the run of {quote(run.pipeline)} {ending}", run.ref)


@acceptance
def approvals_are_awaited(case: Case) -> Iterator[Signal[Acceptance]]:
    for run in (run.record for run in runs(case) if run.record.status == "running"):
        for step in run.awaits_approval:
            yield Signal("pending", f"step {quote(step)} awaits a person's approval", run.ref)
