"""A run's scores and statuses against the recomputed ones."""

from collections.abc import Iterator
from math import isclose

from reporter.checks.case import Case, check
from reporter.checks.catalogue import GATE_MISMATCH, GATE_OVERRIDDEN
from reporter.checks.rule import Observation, Severity, quote
from reporter.integrations.vectorstep.records import Signals, StepResult, TrustReport
from reporter.integrations.vectorstep.rules.excerpts import cite_bar, cite_report, cite_row, cite_run, cite_stage, score
from reporter.integrations.vectorstep.rules.runs import UNFINISHED, JoinedRun, Scored, Stage, runs

SIGNAL_NAMES = {
    "self_report": "self-reported confidence",
    "verifier_score": "verifier score",
    "effective_confidence": "effective confidence",
    "grounding_score": "grounding score",
    "checks_passed": "result of the checks",
}
_HALTS = {"escalated", "aborted", "failed", "stopped"}


def same(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return isclose(first, second, abs_tol=1e-9)
    return first == second


@check
def pipeline_gates_recompute(case: Case) -> Iterator[Observation]:
    for run in runs(case):
        for stage in run.stages:
            for scored in stage.rows:
                yield from _scores(scored)
            yield from _status(stage)
            yield from _went_on_as_configured(stage)
        # A row that could not be read may be the one that ended the run.
        if run.record.origin != "listing" and not case.damaged(run.record.ref.source):
            yield from _ending(run)


def _scores(scored: Scored) -> Iterator[Observation]:
    row, report, step = scored.row, scored.row.trust, quote(scored.row.name)
    if scored.effective is None:
        if row.status == "failed" and row.signals.effective_confidence:
            yield GATE_MISMATCH.broken(f"Step {step} is recorded as failed, but it was scored.", cite_row(row))
        return
    stated = row.signals.effective_confidence
    yield GATE_MISMATCH.expect(
        same(stated, scored.effective),
        f"Step {step} reports an effective confidence of {score(stated)}, "
        f"but its self-report and verifier give {score(scored.effective)}.",
        cite_row(row),
    )
    if report is None:
        gated = row.signals.grounding_score is not None or row.signals.checks_passed is not None
        message = f"Step {step} has the result of a gate, but no trust report."
        yield GATE_MISMATCH.expect(not gated, message, cite_row(row))
    elif report.understood:
        yield from _signals_agree(row, report)
        yield GATE_MISMATCH.expect(
            report.combined_trust is None or same(report.combined_trust, scored.trust),
            f"Step {step} reports a combined trust of {score(report.combined_trust)}, "
            f"but its signals give {score(scored.trust)}.",
            cite_report(report),
            cite_row(row),
        )


def _signals_agree(row: StepResult, report: TrustReport) -> Iterator[Observation]:
    """The row, the report's signals and the report's details each hold the gate's inputs."""
    details = report.signals.model_copy(
        update={
            "grounding_score": report.grounding.score if report.grounding else None,
            "checks_passed": all(result.passed for result in report.checks) if report.checks else None,
        }
    )
    for field in Signals.model_fields:
        stated, *others = (getattr(signals, field) for signals in (row.signals, report.signals, details))
        other = next((value for value in others if not same(stated, value)), stated)
        yield GATE_MISMATCH.expect(
            same(stated, other),
            f"Step {quote(row.name)} records its {SIGNAL_NAMES[field]} as {score(stated)}, "
            f"but its trust report has {score(other)}.",
            cite_row(row),
            cite_report(report),
        )


def _status(stage: Stage) -> Iterator[Observation]:
    due, bar = stage.due_status, stage.bar
    if due and bar and not stage.is_group:
        cause = " and `proceed: false`" if due == "stopped" else ""
        yield GATE_MISMATCH.expect(
            stage.first.status == due,
            f"Step {quote(stage.name)} is recorded as {quote(stage.first.status)}, but a trust of {score(stage.trust)} "
            f"against the threshold {score(bar.threshold)}{cause} makes it {quote(due)}.",
            cite_stage(stage),
            cite_bar(bar),
        )


def _went_on_as_configured(stage: Stage) -> Iterator[Observation]:
    bar, row = stage.bar, stage.first
    if bar and stage.trust is not None and bar.on_low == "proceed" and stage.trust < bar.threshold:
        failed = [result.name for result in row.trust.checks if not result.passed] if row.trust else []
        cause = f"failed the check {quote(failed[0])} and " if failed else ""
        yield GATE_OVERRIDDEN.broken(
            f"{_title(stage)} {cause}has a trust of {score(stage.trust)}, below its threshold {score(bar.threshold)}, "
            "but `on_low_confidence: proceed` let it pass.",
            cite_stage(stage),
            cite_bar(bar),
            severity="warning",
        )
    # The runner gates such a step on the last output that passed inside it.
    if row.status == "completed" and row.sub_run_status in _HALTS - {"stopped"}:
        message = f"{_title(stage)} completed although the pipeline that it ran ended as {quote(row.sub_run_status)}."
        yield GATE_OVERRIDDEN.broken(message, cite_stage(stage), severity="warning")


def _title(stage: Stage) -> str:
    return f"{'Group' if stage.is_group else 'Step'} {quote(stage.name)}"


def _halt(stage: Stage, run: JoinedRun) -> str | None:
    """The status with which this stage must have ended the run."""
    status = None if stage.is_group else stage.first.status
    if status == "failed":
        # Without the pipeline, only the run itself shows whether `on_failure` was `continue`.
        ended_here = stage is run.stages[-1] and run.record.status == "failed"
        return status if (stage.declared.on_failure != "continue" if stage.declared else ended_here) else None
    return next((ending for ending in (status, stage.due_status) if ending in _HALTS), None)


def _ending(run: JoinedRun) -> Iterator[Observation]:
    record = run.record
    stage, halt = next(((stage, halt) for stage in run.stages if (halt := _halt(stage, run))), (None, None))
    if stage is None:
        yield from _ending_without_a_halt(run)
        return
    went_on = stage is not run.stages[-1]
    if went_on or (record.status == "completed" and halt != "stopped"):
        sequel = f"went on to {quote(run.stages[-1].name)}" if went_on else "is recorded as `completed`"
        message = f"{_title(stage)} had to end the run as {quote(halt)}, but the run {sequel}."
        yield GATE_OVERRIDDEN.broken(
            message, cite_stage(stage), cite_stage(run.stages[-1]) if went_on else cite_run(record)
        )
    else:
        yield GATE_OVERRIDDEN.passed()
    # Branches are saved one by one, so a restart can leave a group with a part of them.
    if not went_on and record.status not in UNFINISHED and not (stage.is_group and _escalated_by_a_restart(run)):
        message = f"{_title(stage)} makes the run {quote(halt)}, but it is recorded as {quote(record.status)}."
        yield GATE_MISMATCH.expect(record.status == halt, message, cite_run(record), cite_stage(stage))


def _escalated_by_a_restart(run: JoinedRun) -> bool:
    may_have_resumed = run.record.origin == "api" and bool(run.pipeline and run.pipeline.durable)
    return run.record.status == "escalated" and (run.record.resumed or may_have_resumed)


def _ending_without_a_halt(run: JoinedRun) -> Iterator[Observation]:
    """A group that fails to start, a budget and a restart all end a run and leave no row."""
    record, last = run.record, run.stages[-1] if run.stages else None
    if record.status not in _HALTS - {"failed"} or _escalated_by_a_restart(run):
        yield GATE_MISMATCH.passed()
        return
    by_budget = record.status == "aborted" and (run.pipeline is None or run.pipeline.has_budget)
    by_unknown_group = record.status != "stopped" and last is not None and last.is_group and last.due_status is None
    severity: Severity = "error" if run.pipeline or record.origin == "database" else "warning"
    if not (by_budget or by_unknown_group):
        message = f"The run of {quote(record.pipeline)} is recorded as {quote(record.status)}, but no step ended it."
        yield GATE_MISMATCH.broken(message, cite_run(record), cite_stage(last) if last else None, severity=severity)
