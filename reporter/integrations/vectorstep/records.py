"""Pipelines of gated steps, and their runs."""

from typing import Literal

from pydantic import FiniteFloat

from reporter.model.base import Model, Record, Ref, Time, Usage


class Verifier(Model):
    """A second agent that scores a step. It runs always, or when the self-report is strictly between the bounds."""

    combination_strategy: str = "minimum"
    veto_floor: FiniteFloat = 0.6
    always: bool = False
    confidence_below: FiniteFloat = 1.0
    confidence_above: FiniteFloat = 0.0


class Misspelling(Record):
    """An unknown key that resembles one which sets a gate."""

    key: str
    meant: str


class PipelineStep(Record):
    """A step, group or branch as it is declared. Names and defaults are VectorStep's."""

    name: str
    kind: Literal["step", "parallel", "fan_out"] = "step"
    use: str | None = None
    executor: str | None = None
    confidence_threshold: FiniteFloat = 0.75
    on_low_confidence: str = "escalate"
    on_failure: str = "abort"
    when: bool = False
    verifier: Verifier | None = None
    grounding: Literal["enforced", "shadow"] | None = None
    calibration: Literal["enforced", "shadow"] | None = None
    deterministic_checks: list[str] = []
    prompt_hash: str | None = None
    join: str = "all_must_pass"
    weight: FiniteFloat = 1.0
    branches: list["PipelineStep"] = []
    places: dict[str, Ref] = {}
    """Where each field that the file sets is set. These fields replace those of the library step in `use`."""
    misspellings: list[Misspelling] = []


class LibraryStep(PipelineStep, stored_as="library_steps"):
    """A step that pipelines take by name."""


class Pipeline(Record, stored_as="pipelines"):
    """A pipeline as it is declared."""

    name: str
    stage: str = "testing"
    has_budget: bool = False
    durable: bool = False
    steps: list[PipelineStep] = []


class Grounding(Model):
    """A judge's comparison of a step's claims with its trace."""

    enforce: bool = False
    computed: bool
    score: FiniteFloat | None = None
    reason: str | None = None
    error: str | None = None
    unsupported: list[str] = []


class Calibration(Model):
    """The measured accuracy of earlier outputs with a like confidence."""

    validated: bool
    calibrated: FiniteFloat | None = None
    on_uncalibrated: str = "proceed"


class CheckResult(Model):
    """A deterministic check that ran."""

    name: str
    passed: bool
    detail: str | None = None


class Signals(Model):
    """The inputs of a step's gate. A run records them twice: in the step's row and in its trust report."""

    self_report: FiniteFloat | None = None
    verifier_score: FiniteFloat | None = None
    effective_confidence: FiniteFloat | None = None
    grounding_score: FiniteFloat | None = None
    checks_passed: bool | None = None


class TrustReport(Record):
    """The runner's account of one gate."""

    signals: Signals
    combination_strategy: str | None = None
    veto_floor: FiniteFloat | None = None
    calibration: Calibration | None = None
    grounding: Grounding | None = None
    checks: list[CheckResult] = []
    combined_trust: FiniteFloat | None = None
    confidence_threshold: FiniteFloat | None = None
    on_low_confidence: str | None = None
    understood: bool = True
    """False for a newer version, whose formula may differ."""


class Trace(Model):
    """What an agent did within a step, as counts."""

    tool_calls: int
    errors: int = 0
    denied: int = 0
    fallbacks: int = 0


class StepResult(Record):
    """A step or branch that ran. `index` is 1000 times its position in the pipeline, plus the branch's number."""

    name: str
    index: int
    executor: str
    status: str
    ended_at: Time
    duration_ms: FiniteFloat | None = None
    model: str | None = None
    agent_version: str | None = None
    prompt_hash: str | None = None
    signals: Signals
    trust: TrustReport | None = None
    proceed: bool = True
    interrupted: bool = False
    """A restart cut it off, and it was escalated without being gated."""
    sub_run_status: str | None = None
    """How the pipeline ended that this step ran."""
    error: str | None = None
    usage: Usage | None = None
    gate_tokens: int | None = None
    """Tokens of the verifier and the judge, which `usage` leaves out."""
    trace: Trace | None = None


class PipelineRun(Record, stored_as="pipeline_runs"):
    """One source's record of a run. A listing has no steps, and only the database has traces and cost."""

    id: str
    pipeline: str
    origin: Literal["database", "api", "listing"]
    status: str
    logged_status: str | None = None
    stage: str | None = None
    started_at: Time
    ended_at: Time | None = None
    resumed: bool = False
    replay: bool = False
    """A batch that tries a candidate on recorded inputs. Its rows meet no gate."""
    awaits_approval: list[str] = []
    steps: list[StepResult] = []
    tool_calls: int | None = None
    """None where no step has a trace."""
