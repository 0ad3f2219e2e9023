"""A step's row, as VectorStep's API and its database both give it. Prompts and payloads are left behind."""

from collections import Counter

from reporter.integrations.vectorstep.records import (
    Calibration,
    CheckResult,
    Grounding,
    Signals,
    StepResult,
    Trace,
    TrustReport,
)
from reporter.model.base import Ref, Usage
from reporter.sources.bounds import brief, briefs
from reporter.sources.json_text import Row, present
from reporter.sources.source import Source

_TRUST_REPORT_VERSION = 5
_TRACE_EVENTS = {
    "llm_call", "llm_retry", "model_fallback", "text", "thinking", "tool_call", "tool_denied", "tool_result",
}  # fmt: skip
_GATE_TOKENS = [f"{gate}_{way}_tokens" for gate in ("verifier", "grounding") for way in ("input", "output")]


def read_step(source: Source, ref: Ref, row: Row) -> StepResult:
    """`row` has the API's keys, with its JSON columns parsed."""
    if row["executor"] == "openclaw":
        source.limit(
            "A step on the `openclaw` executor records no trace, tokens, cost or agent version, so nothing shows what "
            "its agent did, or whether that agent was changed."
        )
    output = row.get("parsed_output") or {}
    summary = str(output.get("summary", ""))
    usage = Usage(**present(row, "input_tokens", "output_tokens"), cost_usd=_cost(row))
    return StepResult(
        ref=ref,
        name=row["name"],
        index=row["index"],
        executor=row["executor"],
        status=row["status"],
        ended_at=row["executed_at"],
        **present(row, "duration_ms", "model", "agent_version", "prompt_hash"),
        signals=Signals(
            self_report=row["primary_confidence"],
            verifier_score=row.get("verifier_confidence"),
            effective_confidence=row["effective_confidence"],
            grounding_score=row.get("grounding_score"),
            checks_passed=row.get("deterministic_passed"),
        ),
        trust=_trust(source, ref, row["trust_report"]) if row.get("trust_report") else None,
        proceed=output.get("proceed", True),
        interrupted=row["status"] == "escalated" and "(durable.on_interrupted=escalate)" in summary,
        sub_run_status=output.get("sub_pipeline_status") if row["executor"] == "pipeline" else None,
        error=brief(source, summary) if row["status"] == "failed" and summary else None,
        usage=None if usage == Usage() else usage,
        gate_tokens=sum(row.get(key) or 0 for key in _GATE_TOKENS) or None,
        trace=None if row.get("agent_trace") is None else _trace(source, row["agent_trace"]),
    )


def _cost(row: Row) -> float | None:
    # For a branch with a verifier, VectorStep writes 0 where it has no price.
    unpriced = row.get("cost") == 0 and "/" in row["name"] and row.get("verifier_confidence") is not None
    return None if unpriced else row.get("cost")


def _trust(source: Source, step: Ref, report: Row) -> TrustReport:
    signals, gate, calibration = report["signals"], report.get("gate") or {}, report.get("calibration")
    understood = int(report["version"]) <= _TRUST_REPORT_VERSION
    if not understood:
        source.limit(
            f"A trust report has version {int(report['version'])}, and the formula is known up to version "
            f"{_TRUST_REPORT_VERSION}, so its combined trust is taken as reported."
        )
    return TrustReport(
        ref=source.ref(pointer=f"{step.pointer or ''}/trust_report", row=step.row),
        signals=Signals(
            self_report=signals.get("S"),
            verifier_score=signals.get("V"),
            effective_confidence=signals.get("S_after_V"),
            grounding_score=signals.get("G"),
            checks_passed=signals.get("D"),
        ),
        combination_strategy=signals.get("V_combination_strategy"),
        veto_floor=signals.get("V_veto_floor"),
        calibration=calibration and Calibration(**present(calibration, *Calibration.model_fields)),
        grounding=_grounding(source, report["grounding"]) if report.get("grounding") else None,
        checks=[
            CheckResult(
                name=check["name"], passed=check["passed"], detail=brief(source, check.get("detail") or "") or None
            )
            for check in report.get("deterministic_checks") or ()
        ],
        combined_trust=report.get("combined_trust"),
        **present(gate, "confidence_threshold", "on_low_confidence"),
        understood=understood,
    )


def _grounding(source: Source, report: Row) -> Grounding:
    # The judge is a model, so its list of claims may hold anything.
    claims = [claim for claim in report.get("claims") or () if isinstance(claim, dict)]
    # The error goes on to quote the judge's whole answer.
    error = str(report.get("error") or "").partition(" Last payload:")[0]
    return Grounding(
        computed=report["computed"],
        **present(report, "enforce", "score", "reason"),
        error=brief(source, error) or None,
        unsupported=briefs(source, [claim.get("claim", "") for claim in claims if claim.get("supported") is False]),
    )


def _trace(source: Source, events: list[Row]) -> Trace:
    kinds = Counter(event["type"] for event in events)
    if unknown := sorted(kinds.keys() - _TRACE_EVENTS):
        source.limit(f"A step's trace has events of a type that is not known: `{brief(source, ', '.join(unknown))}`.")
    for event in events:
        if isinstance(event.get("content"), str):
            source.sink.learn(event["content"])
    return Trace(
        tool_calls=kinds["tool_call"],
        errors=sum(event["type"] == "tool_result" and bool(event.get("is_error")) for event in events),
        denied=kinds["tool_denied"],
        fallbacks=kinds["model_fallback"],
    )
