"""What needs the whole output of a proof's command: its runs, and the digests that Anvil's hook takes."""

import hashlib

from reporter.collect.cutting import ASIDE, TELLING_OUTPUT
from reporter.collect.hooks import output_digests, proved_commands
from reporter.collect.intake import Intake, prepare
from reporter.facts.shell.line import analyse
from reporter.facts.shell.verifications import read_verifications
from reporter.integrations.anvil.records import Proof, Receipt, Submission
from reporter.model.evidence import Records
from reporter.model.session import Command

_HOOK_OUTPUT_CAP = 4000
"""Anvil's OpenClaw hook hashes only this many UTF-16 units of the output."""


@prepare.register
def _(proof: Proof, intake: Intake) -> None:
    if proof.command is not None:
        line = analyse(proof.command, intake.test_commands)
        proof.cannot_fail = line.cannot_fail
        proof.verifications = read_verifications(line, proof.output or "")
        if proof.output and line.dumps_environment:
            proof.output, _ = intake.redactor.deny_environment(proof.output)
    kept = TELLING_OUTPUT if proof.verifications else ASIDE
    proof.output = proof.output and intake.redactor.clip(proof.output, *kept)


@prepare.register
def _(record: Submission | Receipt, intake: Intake) -> None:
    for proof in record.proofs:
        prepare(proof, intake)


@proved_commands
def commands_of_proofs(records: Records) -> list[str | None]:
    proofs = [*records.of(Proof), *(proof for submission in records.of(Submission) for proof in submission.proofs)]
    return [proof.command for proof in proofs]


@output_digests
def as_the_hook_hashes(command: Command) -> list[str]:
    if "***" in command.output or "…" in command.output:
        return []  # The runtime may have masked a secret, and then this is not the output that a hook hashed.
    whole = command.output + command.stderr
    digest = hashlib.sha256(whole.encode(errors="replace"))
    digests = [digest.hexdigest()]
    digest.update(b"\n")  # Runtimes trim the last newline, and a hook may not.
    digests.append(digest.hexdigest())
    start = whole[:_HOOK_OUTPUT_CAP]
    if not start.isascii():
        start = start.encode("utf-16-le", "replace")[: 2 * _HOOK_OUTPUT_CAP].decode("utf-16-le", "replace")
    if start != whole:
        digests.append(hashlib.sha256(start.encode(errors="replace")).hexdigest())
    return digests
