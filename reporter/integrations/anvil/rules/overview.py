"""Anvil's work and gates, in the core's terms."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.chronology import END_OF_TIME, Place, chronology
from reporter.checks.overview import GateResult, LoggedRun, Overview, PluginTrace, gate_results, overview, plugin_traces
from reporter.checks.rule import quote
from reporter.integrations.anvil.records import Decision, Lease, Proof, Reply, Submission, Task
from reporter.integrations.anvil.rules.ceilings import ENVIRONMENT, PROBE, readings
from reporter.integrations.anvil.rules.gates import Gate, gates
from reporter.model.evidence import Records


@overview
def tracked_work(records: Records) -> Iterator[Overview]:
    leases, submissions, captures = records.of(Lease), records.of(Submission), records.of(Proof)
    proofs = [*(proof for submission in submissions for proof in submission.proofs), *captures]
    yield Overview(
        subject=(40, "tracked work") if any((records.events, records.of(Reply))) else None,
        tasks={task.id: task.title for task in records.of(Task)},
        worked_on=[act.task for acts in (leases, submissions) for act in acts],
        times=[act.at for acts in (leases, submissions, records.of(Decision), captures) for act in acts],
        ids={"Claim": [lease.id for lease in leases], "Evidence": [sent.id for sent in submissions]},
        runs=[LoggedRun(proof.ref, proof.at, proof.verifications) for proof in proofs if proof.verifications],
    )


@gate_results
def evidence_gates(case: Case) -> Iterator[GateResult]:
    for gate in gates(case):
        name = f"the gate of {quote(gate.submission.task)}"
        proven = [test for proof in gate.proofs for test in proof.verifications]
        yield GateResult(name, gate.passed, gate.verdict_ref, _submitted(case, gate), gate.relied_on, proven)


def _submitted(case: Case, gate: Gate) -> Place:
    if gate.submitted_by:
        return chronology(case).end(gate.submitted_by)
    return (gate.submission.at.timestamp(), "", 0) if gate.submission.at else END_OF_TIME


@plugin_traces
def anvils_plugin(case: Case) -> Iterator[PluginTrace]:
    """It exports Anvil's variables, and its hook captures commands."""
    exported = any(reading.witness == ENVIRONMENT and reading.value for reading in readings(case))
    probes = frozenset(reading.ref for reading in readings(case) if reading.witness == PROBE)
    yield PluginTrace("anvil", probes, ran=bool(exported or case.records.of(Proof)))
