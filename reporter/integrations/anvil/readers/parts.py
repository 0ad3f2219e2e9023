"""The pieces that Anvil's log, buffer, replies and signed proofs have in common."""

import base64
import hashlib
import json
from collections import Counter
from datetime import datetime
from typing import Literal

from reporter.integrations.anvil.records import Lease, Proof, Requirement, Score, Submission, Task, Witness
from reporter.model.base import Ref
from reporter.model.provenance import IntegrityCheck
from reporter.sources.agents.rows import parse_time
from reporter.sources.json_text import Row, present
from reporter.sources.source import Source

CheckKind = Literal["digest", "signature", "sequence"]


def canonical(value: object, *, ensure_ascii: bool = True) -> bytes:
    """The JSON that Anvil hashes and signs."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=ensure_ascii)
    return text.encode(errors="surrogatepass")


class IntegrityChecks:
    """Emits each failed check of a source, and one record for all the intact ones of a kind."""

    _BROKEN_LISTED = 20

    def __init__(self, source: Source) -> None:
        self._source = source
        self._intact: Counter[tuple[CheckKind, str]] = Counter()
        self._broken: Counter[CheckKind] = Counter()

    def compare(
        self, kind: CheckKind, ref: Ref, subject: str, stated: str, computed: str | None, against: Ref | None = None
    ) -> None:
        if stated == computed:
            self._intact[kind, subject] += 1
            return
        self._broken[kind] += 1
        if self._broken[kind] <= self._BROKEN_LISTED:
            self._source.emit(
                IntegrityCheck(
                    ref=ref, kind=kind, subject=subject, intact=False, stated=stated, computed=computed, against=against
                )
            )

    def close(self) -> None:
        for (kind, subject), count in self._intact.items():
            self._source.emit(
                IntegrityCheck(ref=self._source.ref(), kind=kind, subject=subject, intact=True, count=count)
            )


def read_task(ref: Ref, task: Row, witness: Witness, at: datetime | None) -> Task:
    verification = task.get("verification") or {}
    required = verification.get("required_proofs") or []
    prd, _, bare_id = task["id"].rpartition(":")
    return Task(
        ref=ref,
        id=task["id"],
        witness=witness,
        at=at,
        title=task.get("title") or bare_id,
        prd=task.get("prd_id") or prd or "default",
        required_evidence=verification.get("required_evidence") or [],
        required_proofs=[Requirement(**present(proof, *Requirement.model_fields)) for proof in required],
        has_contract=bool(verification.get("artifact_assertions") or task.get("claims")),
    )


def emit_score(source: Source, ref: Ref, task: str, scores: Row | None, witness: Witness, at: datetime | None) -> None:
    risks = present(scores or {}, "blast_radius", "review_risk")
    if any(risks.values()):
        source.emit(Score(ref=ref, task=task, witness=witness, at=at, **risks))


def read_lease(ref: Ref, claim: Row, witness: Witness, at: datetime | None = None) -> Lease:
    return Lease(
        ref=ref,
        id=claim["id"],
        witness=witness,
        task=claim["task_id"],
        actor=claim["claimed_by"],
        at=at or claim["created_at"],
        lease_expires_at=claim.get("lease_expires_at"),
    )


def read_submission(ref: Ref, data: Row, task: str, witness: Witness, at: datetime | None) -> Submission:
    return Submission(
        ref=ref,
        id=data["evidence_id"],
        witness=witness,
        task=task,
        claim=data["claim_id"],
        actor=data["submitted_by"],
        at=at,
        commands=data.get("commands_run") or [],
        files=data.get("files_changed") or [],
        pr_url=data.get("pr_url"),
        commit=data.get("commit_sha"),
        screenshots=data.get("screenshots") or [],
        remarks=[text for key in ("output_excerpt", "known_limitations") if (text := data.get(key))],
    )


def read_proof(ref: Ref, given: Row, checks: IntegrityChecks) -> Proof:
    """A proof of any kind, with its own digests recomputed."""
    at = given.get("captured_at") or given.get("timestamp")
    stated = present(given, "command", "exit_code", "output_sha256", "url")
    proof = Proof(ref=ref, kind=given.get("kind", "command"), at=at, **stated)
    if core := given.get("evidence_core"):
        _open_claim_bound(proof, core, given.get("semantic_digest"), checks)
    elif given.get("semantic_digest") and given.get("attribution") and proof.at:
        sealed = {name: given[name] for name in ("attribution", "command", "exit_code", "output_sha256")}
        sealed |= {"schema_version": 1, "captured_at": proof.at.isoformat().replace("+00:00", "Z")}
        computed = _domain_digest(b"anvil.hook-command-proof.v1", sealed)
        checks.compare("digest", ref, "a proof's digest", given["semantic_digest"], computed)
    return proof


def _open_claim_bound(proof: Proof, core: Row, digest: str | None, checks: IntegrityChecks) -> None:
    output = base64.b64decode(core["output_base64"])
    proof.output = output.decode(errors="replace")
    if digest:
        sealed = {name: value for name, value in core.items() if name != "cwd_relative"}
        checks.compare(
            "digest", proof.ref, "a proof's digest", digest, _domain_digest(b"anvil.command-proof.v1", sealed)
        )
    # The gate reads the outer fields, and the digest covers only the core, so the two must be the same.
    outer = [proof.command, proof.exit_code, proof.output_sha256, proof.at and proof.at.isoformat()]
    command = base64.b64decode(core["command_base64"]).decode(errors="replace")
    inner = [command, core["exit_code"], hashlib.sha256(output).hexdigest(), parse_time(core["ended_at"]).isoformat()]
    stated, computed = (hashlib.sha256(canonical(fields)).hexdigest() for fields in (outer, inner))
    checks.compare("digest", proof.ref, "the digest of a proof's command, result and output", stated, computed)


def _domain_digest(domain: bytes, value: Row) -> str:
    return hashlib.sha256(domain + b"\0" + canonical(value, ensure_ascii=False)).hexdigest()
