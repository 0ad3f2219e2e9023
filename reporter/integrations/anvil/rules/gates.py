"""Each submission's evidence gate: recomputed, compared with what was reported, and weighed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from reporter.checks.case import Acceptance, Case, Outcome, Signal, acceptance, check, outcome, view
from reporter.checks.catalogue import GATE_MISMATCH, GATE_OVERRIDDEN, GATE_VACUOUS, TEST_MASKED
from reporter.checks.grouping import grouped
from reporter.checks.rule import Observation, Rule, first_few, quote
from reporter.integrations.anvil.records import GateVerdict, Proof, Submission, Task
from reporter.integrations.anvil.rules import formula
from reporter.integrations.anvil.rules.proof_runs import run_behind
from reporter.integrations.anvil.rules.work import Work, works
from reporter.model.base import Ref
from reporter.model.order import not_after, timestamp, when
from reporter.model.session import Command

GATE_SELF_REVIEW = Rule(
    "gate.self-review",
    "warning",
    "The submitter accepted their own work",
    "The reviewer and the submitter of a task have the same name.",
    "Have someone else review it.",
)


@dataclass
class Gate:
    """The evidence gate of one submission."""

    work: Work
    submission: Submission
    submitted_by: Command | None
    task: Task | None
    missing: list[str] | None
    """What the recomputed gate lacks. None if it cannot be recomputed, which takes the log."""
    proofs: list[Proof]
    """The last proof that meets each requirement of a passing gate."""
    relied_on: list[Command]
    """The sessions' runs behind those proofs."""

    @property
    def reported(self) -> GateVerdict | None:
        return self.work.verdicts[-1] if self.work.verdicts else None

    @property
    def passed(self) -> bool | None:
        if self.missing is not None:
            return not self.missing
        return self.reported.passed if self.reported else None

    @property
    def verdict_ref(self) -> Ref:
        """The place that best shows `passed`."""
        agreeing = (verdict.ref for verdict in self.work.verdicts if verdict.passed == self.passed)
        return next(agreeing, self.submission.ref)


@view
def _definitions(case: Case) -> dict[str, list[Task]]:
    return grouped(sorted(case.records.of(Task), key=when), lambda task: task.id)


def task_in_force(case: Case, name: str, at: datetime | None) -> Task | None:
    """A task's definition at a moment, from the log if it is there."""
    known = _definitions(case).get(name, [])
    known = [task for task in known if task.witness == "log"] or known
    return next((task for task in reversed(known) if when(task) <= timestamp(at)), known[0] if known else None)


@view
def gates(case: Case) -> list[Gate]:
    """The gates in the order of their submissions."""
    found = []
    for work in works(case):
        if act := work.submission:
            task = task_in_force(case, work.task, act.record.at)
            missing = formula.missing(task, act.logged) if task and act.logged else None
            gate = Gate(work, act.record, act.command, task, missing, [], [])
            if gate.passed and task:
                _add_support(case, gate, task)
            found.append(gate)
    return sorted(found, key=lambda gate: when(gate.submission))


def _add_support(case: Case, gate: Gate, task: Task) -> None:
    for requirement in task.required_proofs:
        gate.proofs += formula.satisfying(requirement, gate.submission.proofs)[-1:]
        if requirement.command and gate.missing is None and gate.submitted_by:
            # Without the log, the session's last passing run of the required command stands for its proof.
            runs = [run for run in case.records.commands if run.text == requirement.command and not run.failed]
            gate.relied_on += [run for run in runs if not_after(run, gate.submitted_by)][-1:]
    gate.relied_on += [run for proof in gate.proofs if (run := run_behind(case, proof))]


@check
def reported_verdicts_are_the_recomputed_ones(case: Case) -> Iterator[Observation]:
    for work in works(case):
        for verdict in work.verdicts:
            said = f"The gate of {quote(work.task)} was reported as {'passed' if verdict.passed else 'failed'}"
            task = task_in_force(case, work.task, verdict.at)
            if task and work.submission and (submission := work.submission.logged):
                missing = formula.missing(task, submission)
                literal = formula.missing(task, submission, placeholders=False)
                truth = f"lacks {first_missing(missing)}" if missing else "meets every requirement"
                message = f"{said}, but the logged submission {truth}."
                yield GATE_MISMATCH.expect(
                    verdict.passed in {not missing, not literal}, message, verdict.ref, submission.ref
                )
            elif verdict.passed and verdict.missing:
                yield GATE_MISMATCH.broken(
                    f"{said}, while the same reply misses {first_missing(verdict.missing)}.", verdict.ref
                )


@check
def reviews_respect_the_gate(case: Case) -> Iterator[Observation]:
    for gate in gates(case):
        for decision in (act.record for act in gate.work.decisions if act.record.accepted):
            accepted = f"{quote(decision.reviewer)} accepted {quote(decision.task)}"
            # The gate is judged again at review, under the task's definition at that time.
            task, logged = task_in_force(case, decision.task, decision.at), gate.missing is not None
            passed = not formula.missing(task, gate.submission) if task and logged else gate.passed
            if passed is not None:
                message = f"{accepted} although its evidence gate had failed."
                yield GATE_OVERRIDDEN.expect(passed, message, decision.ref, gate.submission.ref)
            own = decision.reviewer.casefold() == gate.submission.actor.casefold()
            yield GATE_SELF_REVIEW.expect(
                not own, f"{accepted}, which they had submitted.", decision.ref, gate.submission.ref
            )


@check
def passing_gates_prove_something(case: Case) -> Iterator[Observation]:
    for gate in _latest_gates(case):
        if not (gate.passed and gate.task):
            continue
        passed = f"The gate of {quote(gate.task.id)} passed"
        asks = gate.task.required_proofs or gate.task.required_evidence or gate.task.has_contract
        yield GATE_VACUOUS.expect(asks, f"{passed} because it asks for nothing.", gate.verdict_ref, gate.task.ref)
        for run, text, flaws in _runs_under(case, gate):
            message = f"{passed} on {quote(text)}, which {' and '.join(flaws)}."
            yield GATE_VACUOUS.expect(not flaws, message, gate.verdict_ref, run.ref)
            # A session's own runs are judged with the other test runs.
            if isinstance(run, Proof) and (summary := _failing_summary(run)):
                message = f"{passed} on {quote(text)}, which exited 0 although its output says {quote(summary)}."
                yield TEST_MASKED.broken(message, gate.verdict_ref, run.ref)


def _runs_under(case: Case, gate: Gate) -> Iterator[tuple[Command | Proof, str, list[str]]]:
    """The best witness of each command that a gate rests on, and why it proves nothing."""
    runs: list[Command | Proof] = [*gate.relied_on]
    runs += [_with_output(gate, proof) for proof in gate.proofs if proof.command and not run_behind(case, proof)]
    for run in runs:
        flaws = ["cannot fail"] * run.cannot_fail
        if run.verifications and all(
            test.idle or (test.summary and test.summary.total == test.summary.skipped) for test in run.verifications
        ):
            last_line = (run.output or "").strip().rpartition("\n")[2]
            flaws.append(f"ran no test (it printed {quote(last_line)})" if last_line else "ran no test")
        yield run, run.text if isinstance(run, Command) else str(run.command), flaws


def _with_output(gate: Gate, proof: Proof) -> Proof:
    """The hook's capture of a proof, which has the output that the log leaves out."""
    return next((copy for copy in gate.work.captures if (copy.command, copy.at) == (proof.command, proof.at)), proof)


def _failing_summary(proof: Proof) -> str | None:
    summaries = (test.summary for test in proof.verifications if test.summary)
    return next((summary.line for summary in summaries if summary.broken and proof.exit_code == 0), None)


@outcome
def gates_decide(case: Case) -> Iterator[Signal[Outcome]]:
    for gate in _latest_gates(case):
        if gate.passed is not None:
            yield _signal(gate.work, gate.passed, gate.verdict_ref)
        for proof in gate.proofs:
            same = [run for run in gate.submission.proofs if run.command == proof.command and run.exit_code != -1]
            last = _with_output(gate, max(reversed(same), key=when, default=proof))
            if not run_behind(case, last) and (last.exit_code != proof.exit_code or _failing_summary(last)):
                yield Signal("fail", f"the last run of {quote(last.command)} failed", last.ref)
    for work in works(case):
        if not work.submission and work.verdicts:
            yield _signal(work, work.verdicts[-1].passed, work.verdicts[-1].ref)


def _signal(work: Work, passed: bool, ref: Ref) -> Signal[Outcome]:
    name = f"the evidence gate of {quote(work.task)}"
    return Signal("pass", f"{name} passed", ref) if passed else Signal("fail", f"{name} failed", ref)


@acceptance
def reviews_decide(case: Case) -> Iterator[Signal[Acceptance]]:
    handed_in = [work for work in works(case) if work.submission or work.decisions or work.receipts]
    for work in {work.task: work for work in handed_in}.values():
        task = quote(work.task)
        if work.decisions:
            decision = max((act.record for act in reversed(work.decisions)), key=when)
            state: Acceptance = "accepted" if decision.accepted else "rejected"
            yield Signal(state, f"{quote(decision.reviewer)} {state} {task}", decision.ref)
        elif work.receipts:
            yield Signal("accepted", f"{task} has a signed acceptance proof", work.receipts[-1].ref)
        elif work.submission:
            yield Signal("pending", f"{task} awaits review", work.submission.record.ref)


def _latest_gates(case: Case) -> list[Gate]:
    return list({gate.work.task: gate for gate in gates(case)}.values())


def first_missing(missing: list[str]) -> str:
    return first_few([label.replace("`", "") for label in missing], 1)
