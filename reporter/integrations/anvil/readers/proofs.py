"""Anvil's proofs outside its log: the evidence buffer that a hook fills, and signed acceptance proofs."""

import hashlib

from reporter.integrations.anvil.readers.parts import IntegrityChecks, canonical, read_proof
from reporter.integrations.anvil.records import Receipt
from reporter.model.base import Ref
from reporter.model.provenance import IntegrityCheck
from reporter.sources.json_text import Row
from reporter.sources.reader import Reader, has_row
from reporter.sources.source import Source

_SIGNATURE_FIELDS = {"signer_id", "public_key", "signature"}


def _is_capture(row: Row) -> bool:
    return {"timestamp", "command", "exit_code", "stdout_excerpt"} <= row.keys()


def _read_buffer(source: Source) -> None:
    checks = IntegrityChecks(source)
    # Older rows do not name their claim; the file does.
    filed_under = source.path.stem if source.path and source.path.stem.startswith("C") else None

    def read(ref: Ref, row: Row) -> None:
        proof = read_proof(ref, row, checks)
        proof.actor, proof.claim = str(row.get("actor", "")) or None, str(row.get("claim_id") or "") or filed_under
        out, err = row["stdout_excerpt"], row.get("stderr_excerpt") or ""
        proof.output = out + ("\n" if out and err and not out.endswith("\n") else "") + err
        source.emit(proof, row)

    source.each_row(read)
    checks.close()


def _read_receipt(source: Source) -> None:
    document, ref, checks = source.document, source.ref(), IntegrityChecks(source)
    signed = _is_signed(document)
    source.emit(IntegrityCheck(ref=ref, kind="signature", subject="the acceptance proof's signature", intact=signed))
    source.emit(
        Receipt(
            ref=ref,
            task=document["task_id"],
            claim=document["claim_id"],
            actor=document["actor"],
            signer=document.get("signer_id") or "",
            at=document.get("created_at"),
            proofs=[read_proof(ref, result, checks) for result in document["command_results"]],
        )
    )
    checks.close()
    source.limit(
        "An acceptance proof carries its own key, so its signature shows that it is unchanged, not who made it."
    )


def _is_signed(document: Row) -> bool:
    # 16 ms that a run without acceptance proofs does not need.
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    message = canonical({name: value for name, value in document.items() if name not in _SIGNATURE_FIELDS})
    try:
        key = bytes.fromhex(document["public_key"])
        Ed25519PublicKey.from_public_bytes(key).verify(bytes.fromhex(document["signature"]), message)
    except (InvalidSignature, ValueError, TypeError, KeyError):
        return False
    return bool(document.get("signer_id") == hashlib.sha256(key).hexdigest()[:16])


BUFFER = Reader("Anvil evidence buffer", has_row(_is_capture), _read_buffer)
RECEIPT = Reader(
    "Anvil acceptance proof", lambda source: {"command_results", "event_range"} <= source.mapping.keys(), _read_receipt
)
