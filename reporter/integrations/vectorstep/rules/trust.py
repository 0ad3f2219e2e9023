"""VectorStep's gate, recomputed from its inputs. These functions follow its runner, and report nothing."""

from dataclasses import dataclass

from reporter.integrations.vectorstep.records import PipelineStep, StepResult, TrustReport, Verifier
from reporter.model.base import Ref

_LOW_STATUS = {"escalate": "escalated", "abort": "aborted"}


@dataclass(frozen=True)
class Bar:
    """A threshold, what happens below it, and where that is written."""

    threshold: float
    on_low: str
    ref: Ref

    def status(self, trust: float) -> str | None:
        """The status that this forces, if it stops the run. A trust equal to the threshold passes."""
        return _LOW_STATUS.get(self.on_low) if trust < self.threshold else None


def declared_bar(step: PipelineStep) -> Bar:
    return Bar(step.confidence_threshold, step.on_low_confidence, step.places.get("confidence_threshold", step.ref))


def bar_of(row: StepResult, declared: PipelineStep | None) -> Bar | None:
    """The bar that a step met. A run stores it only in a trust report."""
    report = row.trust
    if report and report.confidence_threshold is not None and report.on_low_confidence:
        return Bar(report.confidence_threshold, report.on_low_confidence, report.ref)
    return declared_bar(declared) if declared else None


def verifier_is_due(verifier: Verifier, self_report: float) -> bool:
    return verifier.always or verifier.confidence_above < self_report < verifier.confidence_below


def effective_confidence(row: StepResult, declared: PipelineStep | None) -> float | None:
    """The self-report after the verifier, which can only lower it."""
    own, second = row.signals.self_report, row.signals.verifier_score
    if own is None or second is None:
        return own
    report, verifier = row.trust, declared.verifier if declared else None
    if report and report.combination_strategy:
        strategy, floor = report.combination_strategy, report.veto_floor
    elif verifier:
        strategy, floor = verifier.combination_strategy, verifier.veto_floor
    else:
        strategy, floor = None, None
    if strategy == "minimum":
        return min(own, second)
    if strategy == "veto" and floor is not None:
        return min(own, second) if second < floor else own
    # Without the strategy, the result of either one may be right.
    return own if row.signals.effective_confidence == own else min(own, second)


def combined_trust(effective: float, report: TrustReport | None) -> float:
    """The number that meets the threshold: after calibration, then grounding, then the checks."""
    if report is None:
        return effective
    if not report.understood and report.combined_trust is not None:
        return report.combined_trust
    trust, calibration, ceiling = effective, report.calibration, report.signals.grounding_score
    if calibration and calibration.validated and calibration.calibrated is not None:
        trust = calibration.calibrated
    elif calibration and calibration.on_uncalibrated == "escalate":
        trust = 0.0
    if report.grounding and report.grounding.enforce and ceiling is not None:
        trust = min(trust, ceiling)
    return trust if all(check.passed for check in report.checks) else 0.0


def joined(join: str, scores: list[tuple[float, float]]) -> float | None:
    """A group's confidence, from the confidence and weight of each branch. None for a join that is not known."""
    if join == "weighted_average":
        total = sum(weight for _, weight in scores)
        return sum(score * weight for score, weight in scores) / total if total else 0.0
    pick = {"all_must_pass": min, "any_must_pass": max}.get(join)
    return pick(score for score, _ in scores) if pick else None
