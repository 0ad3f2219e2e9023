"""What a finding shows of a pipeline's records."""

from reporter.checks.rule import Citation
from reporter.integrations.vectorstep.records import PipelineRun, PipelineStep, Signals, StepResult, TrustReport
from reporter.integrations.vectorstep.rules.runs import Stage
from reporter.integrations.vectorstep.rules.trust import Bar

_LINES_SHOWN = 20


def score(value: object) -> str:
    if isinstance(value, bool):
        return "passed" if value else "failed"
    return f"{value:.10g}" if isinstance(value, float | int) else "none"


def _lines(fields: dict[str, object]) -> str:
    shown = {
        name: value if isinstance(value, str) else score(value) for name, value in fields.items() if value is not None
    }
    return "\n".join(f"{name}: {value}" for name, value in shown.items())


def _signals(signals: Signals) -> dict[str, object]:
    return {
        "self-report": signals.self_report,
        "verifier": signals.verifier_score,
        "effective": signals.effective_confidence,
        "grounding": signals.grounding_score,
        "checks": signals.checks_passed,
    }


def cite_run(run: PipelineRun) -> Citation:
    times = {"started": run.started_at.isoformat(), "ended": run.ended_at and run.ended_at.isoformat()}
    return Citation(run.ref, _lines({"run": run.id, "status": run.status, **times}))


def cite_row(row: StepResult) -> Citation:
    fields = {"step": row.name, "executor": row.executor, "status": row.status}
    return Citation(row.ref, _lines({**fields, **_signals(row.signals), "ended": row.ended_at.isoformat()}))


def cite_stage(stage: Stage) -> Citation:
    if not stage.is_group:
        return cite_row(stage.first)
    trusts: dict[str, object] = {scored.row.name: scored.trust or 0.0 for scored in stage.rows[:_LINES_SHOWN]}
    return Citation(stage.first.ref, _lines(trusts))


def cite_report(report: TrustReport) -> Citation:
    fields = _signals(report.signals)
    if (grounding := report.grounding) and not grounding.computed:
        fields["grounding"] = f"not computed ({grounding.error or grounding.reason})"
    if calibration := report.calibration:
        fields["calibration"] = calibration.calibrated if calibration.validated else "no validated bin"
    failed = [check for check in report.checks if not check.passed][:_LINES_SHOWN]
    fields |= {f"check {check.name}": check.detail or False for check in failed}
    gate = {"combined_trust": report.combined_trust, "confidence_threshold": report.confidence_threshold}
    return Citation(report.ref, _lines({**fields, **gate, "on_low_confidence": report.on_low_confidence}))


def cite_bar(bar: Bar) -> Citation:
    return Citation(bar.ref, _lines({"confidence_threshold": bar.threshold, "on_low_confidence": bar.on_low}))


def cite_setting(step: PipelineStep, field: str) -> Citation:
    """Where a step's field is set, or the step itself if it has the default."""
    value = getattr(step, field)
    match field:
        case "grounding" | "calibration" if value:
            excerpt = f"{field}:\n  enforce: {'true' if value == 'enforced' else 'false'}"
        case "verifier" if value:
            settings = value.model_dump(exclude_defaults=True)
            excerpt = "verifier:" + "".join(f"\n  {key}: {str(setting).lower()}" for key, setting in settings.items())
        case "deterministic_checks":
            excerpt = f"{field}: [{', '.join(value[:_LINES_SHOWN])}]"
        case _:
            excerpt = _lines({field: value}) or f"{field}: none"
    return Citation(step.places.get(field, step.ref), excerpt)
