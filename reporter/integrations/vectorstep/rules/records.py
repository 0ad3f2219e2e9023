"""A run's record against its clock, against its other copies, and against its pipeline."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from reporter.checks.case import Case, check
from reporter.checks.catalogue import CROSS_MISMATCH, CROSS_UNWITNESSED, TIME_ORDER, TIME_WINDOW
from reporter.checks.rule import Citation, Observation, Severity, quote, span
from reporter.integrations.vectorstep.records import PipelineRun, PipelineStep, StepResult
from reporter.integrations.vectorstep.rules.excerpts import cite_report, cite_row, cite_run, cite_setting, score
from reporter.integrations.vectorstep.rules.gates import SIGNAL_NAMES, same
from reporter.integrations.vectorstep.rules.runs import UNFINISHED, JoinedRun, Scored, is_resolved, runs
from reporter.model.base import Model, Ref

_RUN_FACTS = {"pipeline": "pipeline", "stage": "stage", "started_at": "start"}
_ENDING_FACTS = {"status": "status", "ended_at": "end"}
_STEP_FACTS = {
    "status": "status",
    "executor": "executor",
    "model": "model",
    "agent_version": "agent version",
    "prompt_hash": "prompt hash",
    "ended_at": "end",
    "proceed": "`proceed`",
    **{f"signals.{field}": name for field, name in SIGNAL_NAMES.items()},
    **{f"trust.signals.{field}": f"reported {name}" for field, name in SIGNAL_NAMES.items()},
    "trust.combined_trust": "combined trust",
    "trust.confidence_threshold": "threshold",
    "trust.on_low_confidence": "`on_low_confidence`",
    "trust.grounding.enforce": "`grounding.enforce`",
    "trust.grounding.computed": "`grounding.computed`",
    "trust.calibration.calibrated": "calibrated confidence",
    "usage.input_tokens": "input tokens",
    "usage.output_tokens": "output tokens",
}


@check
def steps_lie_within_their_run(case: Case) -> Iterator[Observation]:
    for run in runs(case):
        record = run.record
        if record.ended_at:
            early = span((record.started_at - record.ended_at).total_seconds())
            message = f"The run of {quote(record.pipeline)} ends {early} before it starts."
            yield TIME_ORDER.expect(case.in_order(record.started_at, record.ended_at), message, cite_run(record))
        for row in record.steps:
            yield _within(case, record, row)
        for before, after in pairwise(stage.rows[-1].row for stage in run.stages):
            early = span((before.ended_at - after.ended_at).total_seconds())
            message = f"Step {quote(after.name)} ended {early} before {quote(before.name)}, which it follows."
            yield TIME_ORDER.expect(
                case.in_order(before.ended_at, after.ended_at), message, cite_row(after), cite_row(before)
            )


def _within(case: Case, run: PipelineRun, row: StepResult) -> Observation:
    early = (run.started_at - row.ended_at) / timedelta(seconds=1) + (row.duration_ms or 0) / 1000
    late = (row.ended_at - run.ended_at).total_seconds() if run.ended_at else 0
    place = f"began {span(early)} before its run" if early > late else f"ended {span(late)} after its run"
    inside = max(early, late) <= case.declarations.clock_tolerance
    return TIME_WINDOW.expect(inside, f"Step {quote(row.name)} {place}.", cite_row(row), cite_run(run))


@check
def copies_of_a_run_agree(case: Case) -> Iterator[Observation]:
    for run in runs(case):
        record = run.record
        if record.logged_status:
            message = f"The run is recorded as {quote(record.status)}, but its log says {quote(record.logged_status)}."
            yield CROSS_MISMATCH.expect(record.logged_status == record.status, message, cite_run(record))
        for copy in run.copies:
            # A copy that was taken while the run went on is not wrong about its end.
            finished = "running" not in (record.status, copy.status)
            facts = _RUN_FACTS | (_ENDING_FACTS if finished else {})
            yield _agree(f"run {quote(record.id[:8])}", facts, record, copy)
            if copy.origin != "listing":
                yield from _same_steps(case, record, copy)


def _same_steps(case: Case, first: PipelineRun, second: PipelineRun) -> Iterator[Observation]:
    ours, theirs = ({(row.index, row.name): row for row in run.steps} for run in (first, second))
    for key, row in (theirs | ours).items():
        if key in ours and key in theirs:
            yield _agree(f"step {quote(row.name)}", _STEP_FACTS, row, theirs[key])
            continue
        lacking = second if key in ours else first
        if lacking.status != "running" and not case.damaged(lacking.ref.source):
            message = (
                f"{quote(row.ref.source)} has the step {quote(row.name)}, which {quote(lacking.ref.source)} lacks."
            )
            yield CROSS_MISMATCH.broken(message, cite_row(row), cite_run(lacking))


def _agree(
    whose: str, facts: dict[str, str], first: PipelineRun | StepResult, second: PipelineRun | StepResult
) -> Observation:
    for path, name in facts.items():
        ours, theirs = _at(first, path), _at(second, path)
        if not same(ours, theirs):
            return CROSS_MISMATCH.broken(
                f"The {name} of {whose} is {quote(ours)} in {quote(first.ref.source)}, "
                f"but {quote(theirs)} in {quote(second.ref.source)}.",
                Citation(first.ref, f"{path}: {ours}"),
                Citation(second.ref, f"{path}: {theirs}"),
            )
    return CROSS_MISMATCH.passed()


def _at(record: Model, path: str) -> object:
    value: object = record
    for name in path.split("."):
        value = getattr(value, name, None)
    return value


@check
def runs_follow_their_pipeline(case: Case) -> Iterator[Observation]:
    for run in runs(case):
        if run.pipeline is None:
            continue
        # A library step that is not in the evidence may have any settings, but its name is known.
        unread = {step.name for step in run.pipeline.steps if not is_resolved(step)}
        for stage in (stage for stage in run.stages if stage.name not in unread):
            for scored in stage.rows:
                yield from _as_declared(scored, run.pipeline.ref, is_branch=stage.is_group)
        if not case.damaged(run.record.ref.source):
            yield from _no_step_is_missing(run, run.pipeline.steps)


def _as_declared(scored: Scored, pipeline: Ref, *, is_branch: bool) -> Iterator[Observation]:
    row, step, report = scored.row, scored.declared, scored.row.trust
    if step is None:
        message = f"The run has a step {quote(row.name)} that its pipeline does not declare."
        yield CROSS_MISMATCH.broken(message, cite_row(row), pipeline, severity="warning")
        return
    if not is_resolved(step):
        return
    ran: list[tuple[str, str, object, object]] = [("executor", "executor", row.executor, step.executor)]
    if row.prompt_hash:
        ran.append(("prompt_hash", "prompt hash", row.prompt_hash, step.prompt_hash))
    if report and not is_branch:  # A branch's report has filler in place of a threshold.
        ran.append(("confidence_threshold", "threshold", report.confidence_threshold, step.confidence_threshold))
        ran.append(("on_low_confidence", "`on_low_confidence`", report.on_low_confidence, step.on_low_confidence))
    if report and step.verifier:
        ran.append(("verifier", "verifier strategy", report.combination_strategy, step.verifier.combination_strategy))
        ran.append(("verifier", "veto floor", report.veto_floor, step.verifier.veto_floor))
    for field, name, used, declared in (setting for setting in ran if setting[2] is not None):
        # Prompts are reworded often, and that changes no gate.
        severity: Severity = "warning" if field == "prompt_hash" else "error"
        yield CROSS_MISMATCH.expect(
            same(used, declared),
            f"Step {quote(row.name)} ran with the {name} {_value(used)}, but its pipeline has {_value(declared)}.",
            cite_report(report) if report and field not in {"executor", "prompt_hash"} else cite_row(row),
            cite_setting(step, field),
            severity=severity,
        )


def _value(value: object) -> str:
    return quote(value) if isinstance(value, str) else score(value)


def _no_step_is_missing(run: JoinedRun, steps: list[PipelineStep]) -> Iterator[Observation]:
    """A rerun starts part of the way through, and a condition or an empty fan-out leaves no row."""
    ran = {stage.name: stage for stage in run.stages}
    reached = [position for position, step in enumerate(steps) if step.name in ran]
    if not reached or run.record.status in UNFINISHED:
        return
    for step in steps[reached[0] : None if run.record.status == "completed" else reached[-1] + 1]:
        if step.kind == "fan_out" or not is_resolved(step) or (step.when and step.name not in ran):
            continue
        rows = {scored.row.name for scored in ran[step.name].rows} if step.name in ran else set()
        due = [f"{step.name}/{branch.name}" for branch in step.branches] or [step.name]
        missing = next((name for name in due if name not in rows), None)
        yield CROSS_UNWITNESSED.expect(
            missing is None,
            f"The pipeline declares the step {quote(missing)} without a condition, but the run has no row for it.",
            cite_setting(step, "name"),
            cite_run(run.record),
            severity="warning",
        )
