"""Each pipeline run: its gates, reported beside recomputed, and what was recorded of each step."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.rule import plural, quote, span
from reporter.integrations.vectorstep.records import Pipeline, PipelineStep, StepResult, Trace
from reporter.integrations.vectorstep.rules.excerpts import score
from reporter.integrations.vectorstep.rules.gates import same
from reporter.integrations.vectorstep.rules.inert import enforced_gates, inert_gates
from reporter.integrations.vectorstep.rules.runs import OUTCOMES, JoinedRun, Scored, Stage, is_resolved, pipelines, runs
from reporter.integrations.vectorstep.rules.trust import Bar, declared_bar
from reporter.model.base import Ref
from reporter.render.page import Page, section
from reporter.render.screen.checks import LastCheck, last_checks
from reporter.render.wording import MARKS

_NEUTRAL = "\N{HEAVY MINUS SIGN}"


@dataclass(frozen=True)
class GateRow:
    """A line of the table of gates. Backticks in its texts mark code."""

    name: str
    inputs: str
    trust: str
    bar: str
    status: str
    recomputed: str
    ref: Ref | None


def _status(status: str) -> str:
    return f"{MARKS[OUTCOMES.get(status, 'warning')]} {status}"


def _short(value: float | None) -> str:
    return score(None if value is None else round(value, 4))


def _bar(bar: Bar | None) -> str:
    return f"{_short(bar.threshold)}, else {bar.on_low}" if bar else "not recorded"


def _inputs(scored: Scored) -> str:
    signals, report = scored.row.signals, scored.row.trust
    if scored.trust is None:
        return "never gated"
    parts = [f"self-report {_short(signals.self_report)}"]
    if signals.verifier_score is not None:
        vetoes = report and report.combination_strategy == "veto"
        parts.append(f"verifier {_short(signals.verifier_score)}{' (veto only)' if vetoes else ''}")
    if report and (calibration := report.calibration):
        parts.append(f"calibrated {_short(calibration.calibrated)}" if calibration.validated else "⚠️ uncalibrated")
    if report and (grounding := report.grounding):
        found = _short(grounding.score) if grounding.computed else "did not run"
        mark = "⚠️ " if grounding.enforce and not grounding.computed else ""
        parts.append(f"{mark}grounding {found}{'' if grounding.enforce else ' (not enforced)'}")
    if report and report.checks:
        parts.append(f"{sum(check.passed for check in report.checks)} of {plural(len(report.checks), 'check')} passed")
    return ", ".join(parts)


def _trust(scored: Scored) -> str:
    row = scored.row
    reported = row.trust.combined_trust if row.trust else row.signals.effective_confidence
    if scored.trust is None:
        return ""
    return _short(scored.trust) + ("" if same(reported, scored.trust) else f" (❌ reported {_short(reported)})")


def _recomputed(stage: Stage) -> str:
    due = stage.due_status
    if due is None:
        return f"{_NEUTRAL} {'needs the YAML' if stage.is_group or stage.trust is not None else 'no gate'}"
    if stage.is_group:
        return _status(due)
    return "✅ the same" if due == stage.first.status else f"❌ {due}"


def _gate_rows(stage: Stage) -> Iterator[GateRow]:
    for scored in stage.rows:
        row = scored.row
        bar, recomputed = ("its group's", "") if stage.is_group else (_bar(stage.bar), _recomputed(stage))
        yield GateRow(row.name, _inputs(scored), _trust(scored), bar, _status(row.status), recomputed, row.ref)
    if stage.is_group:
        declared, branches = stage.declared, plural(len(stage.rows), "branch", "branches")
        inputs = f"{quote(declared.join)} of {branches}" if declared else branches
        trust = "" if stage.trust is None else _short(stage.trust)
        ref = declared.ref if declared else None
        yield GateRow(stage.name, inputs, trust, _bar(stage.bar), "not recorded", _recomputed(stage), ref)


def _remarks(row: StepResult) -> Iterator[tuple[str, str, str]]:
    """Why a step fared as it did: its name, a lead-in, and the captured words."""
    if row.error:
        yield row.name, "failed", row.error
    if row.interrupted:
        yield row.name, "was cut off by a restart and escalated", ""
    for check in row.trust.checks if row.trust else ():
        if not check.passed:
            yield row.name, f"failed the check {quote(check.name)}", check.detail or ""
    if row.trust and (grounding := row.trust.grounding):
        yield from ((row.name, "claimed without support", claim) for claim in grounding.unsupported)
        if grounding.error:
            yield row.name, "got no score from its judge", grounding.error


def _trace(trace: Trace | None) -> str | None:
    if trace is None:
        return None
    parts = [plural(trace.tool_calls, "tool call")]
    parts += [f"{count:,} {word}" for word, count in (("failed", trace.errors), ("denied", trace.denied)) if count]
    return ", ".join([*parts, plural(trace.fallbacks, "model fallback")] if trace.fallbacks else parts)


def _tokens(row: StepResult) -> int | None:
    counts = (row.usage.input_tokens, row.usage.output_tokens) if row.usage else ()
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _cost(row: StepResult) -> float | None:
    return row.usage.cost_usd if row.usage else None


_MEASURES: dict[str, Callable[[StepResult], float | None]] = {
    "Tool calls": lambda row: row.trace.tool_calls if row.trace else None,
    "Tokens": _tokens,
    "Cost": _cost,
}


def _totals(rows: list[StepResult]) -> Iterator[Mapping[str, object]]:
    for label, measure in _MEASURES.items():
        known = [value for value in map(measure, rows) if value is not None]
        left_out = [row.name for row in rows if measure(row) is None] if known else []
        yield {"label": label, "total": sum(known) if known else None, "left_out": left_out}


def _took(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if 0 <= seconds < 1 else span(seconds)


def _run(run: JoinedRun) -> Mapping[str, object]:
    record = run.record
    return {
        "record": record,
        "status": _status(record.status),
        "took": _took((record.ended_at - record.started_at).total_seconds()) if record.ended_at else None,
        "copies": [copy.ref for copy in run.copies],
        "has_pipeline": run.pipeline is not None,
        "gates": [row for stage in run.stages for row in _gate_rows(stage)],
        "remarks": [remark for row in record.steps for remark in _remarks(row)],
        "steps": [(row, _trace(row.trace), _tokens(row), _cost(row)) for row in record.steps],
        "totals": list(_totals(record.steps)),
        "gate_tokens": sum(row.gate_tokens or 0 for row in record.steps),
    }


def _declared(page: Page, pipeline: Pipeline) -> Iterator[Mapping[str, object]]:
    for step in pipeline.steps:
        yield _declared_step(page, pipeline, step, step.name, _bar(declared_bar(step)))
        for branch in step.branches:
            yield _declared_step(page, pipeline, branch, f"{step.name}/{branch.name}", "its group's")


def _declared_step(page: Page, pipeline: Pipeline, step: PipelineStep, name: str, bar: str) -> Mapping[str, object]:
    if not is_resolved(step):
        return {"name": name, "runs_on": "", "gates": "⚠️ its library file is missing", "bar": "", "ref": step.ref}
    inert, gates = inert_gates(page.case), []
    for gate in (["verifier"] if step.verifier else []) + enforced_gates(step):
        label = gate.replace("_", " ")
        gates.append(f"⚠️ {label} (inert)" if (pipeline.name, name, gate) in inert else label)
    executor = quote(step.executor)
    kinds = {"step": executor, "parallel": "parallel group", "fan_out": f"fan-out on {executor}"}
    return {"name": name, "runs_on": kinds[step.kind], "gates": ", ".join(gates) or "none", "bar": bar, "ref": step.ref}


@last_checks
def steps_or_runs(case: Case) -> Iterator[LastCheck]:
    """The steps of a single run. Of several runs, each pipeline's last."""
    found = runs(case)
    if len(found) == 1 and found[0].stages:
        for stage in found[0].stages:
            status = stage.due_status or stage.first.status if stage.is_group else stage.first.status
            trust = "" if stage.trust is None else f", with trust {_short(stage.trust)}"
            needs = f" where it needs {_short(stage.bar.threshold)}" if trust and stage.bar else ""
            mark = OUTCOMES.get(status, "warning")
            yield LastCheck(f"Step {quote(stage.name)}", status + trust + needs, [mark], stage.first.ref)
        return
    in_order = sorted((run.record for run in found), key=lambda run: run.started_at)
    for name, tries in grouped(in_order, lambda run: run.pipeline).items():
        marks = [OUTCOMES.get(run.status, "warning") for run in tries]
        yield LastCheck(f"Pipeline {quote(name)}", tries[-1].status, marks, tries[-1].ref)


@section(72, "report/pipelines.md.j2")
def pipelines_section(page: Page) -> Mapping[str, object] | None:
    found, declared = runs(page.case), {pipeline.name: pipeline for pipeline in reversed(pipelines(page.case))}
    if not found and not declared:
        return None
    whole = [run for run in found if run.record.origin != "listing"]
    return {
        "runs": [_run(run) for run in whole],
        "listed": [(run.record, _status(run.record.status)) for run in found if run.record.origin == "listing"],
        "pipelines": [(declared[name], list(_declared(page, declared[name]))) for name in sorted(declared)],
    }
