"""A task tracker's view of the work: tasks, claims, submissions, proofs and reviews."""

from typing import Literal

from pydantic import Field

from reporter.model.base import Model, Record, Time
from reporter.model.verification import Verification

Witness = Literal["log", "reply"]
"""The tracker's event log, or a reply that its command line printed."""


class Requirement(Model):
    """A proof that a task's evidence gate asks for."""

    kind: str
    label: str
    command: str | None = None
    passing_exit_codes: list[int] = [0]
    link_contains: str | None = None


class Task(Record, stored_as="tasks"):
    """A task's definition from `at` onwards."""

    id: str
    witness: Witness
    at: Time | None = None
    title: str | None = None
    prd: str | None = None
    required_proofs: list[Requirement] = Field(default_factory=list)
    required_evidence: list[str] = Field(default_factory=list)
    has_contract: bool = False
    """A second gate reads the project's files, and cannot be recomputed from the log."""


class Score(Record, stored_as="scores"):
    """A task's risk from `at` onwards."""

    task: str
    witness: Witness
    at: Time | None = None
    blast_radius: int | None = None
    review_risk: int | None = None


class Lease(Record, stored_as="claims"):
    """An actor's lease on a task."""

    id: str
    witness: Witness
    task: str
    actor: str
    at: Time
    lease_expires_at: Time | None = None


class Proof(Record, stored_as="captures"):
    """A command's result, or a link or diff, offered to a gate. Outside a submission it is a hook's capture."""

    kind: str
    command: str | None = None
    exit_code: int | None = None
    """-1 means that the command had not ended when the hook looked."""
    output_sha256: str | None = None
    at: Time | None = None
    url: str | None = None
    actor: str | None = None
    claim: str | None = None
    """None in a capture that the hook could attach to no claim."""
    output: str | None = None
    verifications: list[Verification] = Field(default_factory=list)
    cannot_fail: bool = False


class Submission(Record, stored_as="submissions"):
    """Evidence handed in for a claim."""

    id: str
    witness: Witness
    task: str
    claim: str
    actor: str
    at: Time | None = None
    commands: list[str] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    proofs: list[Proof] = Field(default_factory=list)
    pr_url: str | None = None
    commit: str | None = None
    screenshots: list[str] = Field(default_factory=list)
    remarks: list[str] = Field(default_factory=list)
    """The submitter's output excerpt and known limitations, which a gate may search."""


class GateVerdict(Record, stored_as="gate_verdicts"):
    """An evidence gate's verdict as the tracker reported it."""

    task: str
    submission: str | None = None
    at: Time | None = None
    passed: bool
    missing: list[str] = Field(default_factory=list)


class Decision(Record, stored_as="decisions"):
    """A reviewer's decision on a submission."""

    witness: Witness
    task: str
    submission: str | None = None
    reviewer: str
    accepted: bool
    at: Time | None = None
    reason: str | None = None


class Receipt(Record, stored_as="receipts"):
    """A tracker's signed record that it accepted a claim's proofs."""

    task: str
    claim: str
    actor: str
    signer: str
    at: Time | None = None
    proofs: list[Proof] = Field(default_factory=list)


class Reply(Record, stored_as="replies"):
    """The gist of something that the tracker's command line printed."""

    command: str
    ok: bool
    task: str | None = None
    status: str | None = None
    withheld_reason: str | None = None
    error: str | None = None
