"""Gates of a pipeline that never could act, and gates that did not act in a run. Each is reported once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.checks.case import Case, check, view
from reporter.checks.rule import Citation, Observation, Rule, Severity, quote
from reporter.integrations.vectorstep.records import LibraryStep, Pipeline, PipelineRun, PipelineStep, Verifier
from reporter.integrations.vectorstep.rules.excerpts import cite_report, cite_row, cite_setting, score
from reporter.integrations.vectorstep.rules.runs import Scored, is_resolved, pipelines, runs
from reporter.integrations.vectorstep.rules.trust import verifier_is_due

# A `pipeline` step is not among these: it takes on the trace of its last inner step.
_UNTRACED = {"openclaw", "webhook", "notify", "human"}
_DECLARES = {
    "grounding": "enforces grounding",
    "calibration": "enforces calibration",
    "deterministic_checks": "has deterministic checks",
    "verifier": "has a verifier",
}
_REASONS = {"no_trace": "the step left no trace to check", "error": "its judge failed"}

GATE_INERT = Rule(
    "gate.inert",
    "error",
    "An enforced gate could not run",
    "A gate is declared with `enforce`, but it did nothing or never could: grounding on a step that leaves no "
    "trace, a judge that failed, or a gate on a branch, where it is dropped.",
    "Move the step to an executor that records a trace, use a deterministic check, or remove `enforce` so that "
    "nobody relies on it.",
)


@dataclass(frozen=True)
class Inert:
    """A gate that guards nothing. `why` completes "Step X enforces grounding, but …"."""

    step: str
    gate: str
    why: str
    citations: tuple[Citation, ...]
    severity: Severity = "error"


def enforced_gates(step: PipelineStep) -> list[str]:
    gates = [gate for gate in ("calibration", "grounding") if getattr(step, gate) == "enforced"]
    return [*gates, "deterministic_checks"] if step.deterministic_checks else gates


def _never_could(step: PipelineStep) -> Iterator[Inert]:
    if step.kind != "step":
        yield from _dropped(step, step.name, "a group")
        for branch in step.branches:
            yield from _dropped(branch, f"{step.name}/{branch.name}", "a branch")
        return
    if step.grounding == "enforced" and step.executor in _UNTRACED:
        why = f"its executor {quote(step.executor)} leaves no trace, so grounding can never run"
        yield Inert(step.name, "grounding", why, (cite_setting(step, "grounding"), cite_setting(step, "executor")))
    if step.confidence_threshold <= 0:
        for gate in enforced_gates(step):
            cited = cite_setting(step, gate), cite_setting(step, "confidence_threshold")
            yield Inert(step.name, gate, "no trust is below its threshold of 0, so nothing can stop it", cited)
    yield from _idle_verifier(step, step.name)


def _dropped(step: PipelineStep, name: str, place: str) -> Iterator[Inert]:
    # A fan-out hands its verifier on to its branches, and a parallel group does not.
    for gate in enforced_gates(step) + (["verifier"] if step.verifier and step.kind == "parallel" else []):
        yield Inert(name, gate, f"VectorStep silently drops that setting on {place}", (cite_setting(step, gate),))
    yield from _idle_verifier(step, name)


def _idle_verifier(step: PipelineStep, name: str) -> Iterator[Inert]:
    if step.verifier and (why := _why_idle(step.verifier)):
        yield Inert(name, "verifier", why, (cite_setting(step, "verifier"),), "warning")


def _why_idle(verifier: Verifier) -> str | None:
    if not verifier.always and verifier.confidence_above >= verifier.confidence_below:
        return "no confidence lies between the bounds of its trigger"
    if verifier.combination_strategy == "veto" and verifier.veto_floor <= 0:
        return "no score is below its veto floor of 0"
    return None


def _did_not(scored: Scored, name: str, *, is_branch: bool) -> Iterator[Inert]:
    row, report, declared = scored.row, scored.row.trust, scored.declared
    cited = cite_report(report) if report and not is_branch else cite_row(row)

    def inert(gate: str, why: str, severity: Severity = "error") -> Inert:
        setting = (cite_setting(declared, gate),) if declared and gate in declared.places else ()
        return Inert(name, gate, why, (*setting, cited), severity)

    if report and (grounding := report.grounding) and grounding.enforce and not grounding.computed:
        why = _REASONS.get(grounding.reason or "", "it was not computed")
        yield inert("grounding", f"{why}, so its trust of {score(scored.trust)} was never compared with evidence")
    if report and (bins := report.calibration) and not bins.validated and bins.on_uncalibrated == "proceed":
        yield inert(
            "calibration", "it has too little history to calibrate, and `on_uncalibrated` is `proceed`", "warning"
        )
    if declared is None:
        return
    ran = {
        "grounding": report and report.grounding and report.grounding.enforce,
        "calibration": report and report.calibration,
        "deterministic_checks": report and {done.name for done in report.checks} >= set(declared.deterministic_checks),
    }
    for gate in enforced_gates(declared):
        if is_branch or not ran[gate]:
            yield inert(gate, "the run shows no such gate")
    own, second = row.signals.self_report, row.signals.verifier_score
    if declared.verifier and own is not None and second is None and verifier_is_due(declared.verifier, own):
        yield inert(
            "verifier", f"it gave no score when it was due, so the self-report of {score(own)} stood", "warning"
        )


@view
def inert_gates(case: Case) -> dict[tuple[str | None, str, str], Inert]:
    """By pipeline, step and gate. What a run shows is added to what the declaration already told."""
    found: dict[tuple[str | None, str, str], Inert] = {}
    for owner, step in _declared_steps(case):
        for inert in _never_could(step):
            found.setdefault((owner, inert.step, inert.gate), inert)
    witnessed = set()
    for pipeline, inert in _inert_in_runs(case):
        key = pipeline, inert.step, inert.gate
        known = found.setdefault(key, inert)
        if known is not inert and key not in witnessed:
            found[key] = replace(known, citations=(*known.citations, inert.citations[-1]))
        witnessed.add(key)
    return found


def _inert_in_runs(case: Case) -> Iterator[tuple[str, Inert]]:
    for run in runs(case):
        for stage in run.stages:
            fans_out = stage.declared is not None and stage.declared.kind == "fan_out"
            for scored in (scored for scored in stage.rows if scored.trust is not None):
                for inert in _did_not(scored, stage.name if fans_out else scored.row.name, is_branch=stage.is_group):
                    yield run.record.pipeline, inert


def _declared_steps(case: Case) -> list[tuple[str | None, PipelineStep]]:
    """A library step counts as each pipeline uses it, and by itself only where there is nothing else."""
    if any((case.records.of(Pipeline), case.records.of(PipelineRun))):
        return [(pipeline.name, step) for pipeline in pipelines(case) for step in pipeline.steps]
    return [(None, step) for step in case.records.of(LibraryStep)]


@check
def enforced_gates_can_act(case: Case) -> Iterator[Observation]:
    steps = _declared_steps(case)
    if any(is_resolved(step) for _, step in steps) or any(run.stages for run in runs(case)):
        yield GATE_INERT.passed()
    for (pipeline, _, _), inert in inert_gates(case).items():
        step = f"Step {quote(inert.step)} of {quote(pipeline)}" if pipeline else f"Library step {quote(inert.step)}"
        message = f"{step} {_DECLARES[inert.gate]}, but {inert.why}."
        yield GATE_INERT.broken(message, *inert.citations, severity=inert.severity)
    for step_or_branch in (part for _, declared in steps for part in (declared, *declared.branches)):
        for typo in step_or_branch.misspellings:
            message = (
                f"Step {quote(step_or_branch.name)} has the key {quote(typo.key)}, which VectorStep silently drops, "
                f"where {quote(typo.meant)} would set a gate."
            )
            yield GATE_INERT.broken(message, Citation(typo.ref, f"{typo.key}:"), severity="warning")
