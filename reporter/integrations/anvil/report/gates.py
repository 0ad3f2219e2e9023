"""Evidence gates, reported beside recomputed, and what the tracker offered and withheld."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.rule import quote, span
from reporter.integrations.anvil.records import Proof, Reply, Requirement, Score, Submission
from reporter.integrations.anvil.report.acts import reply
from reporter.integrations.anvil.rules import formula
from reporter.integrations.anvil.rules.gates import Gate, first_missing, gates
from reporter.integrations.anvil.rules.work import log_sources, works
from reporter.render.formats import clock
from reporter.render.page import Page, blind_spots, section
from reporter.render.screen.checks import LastCheck, last_checks

_GATES_SHOWN = 10
_ROWS_SHOWN = 30


def _proof_offered(proof: Proof, submission: Submission) -> str:
    if proof.exit_code is None:
        return f"a {proof.kind} proof"
    ended = "the command was still running" if proof.exit_code == -1 else f"exit {proof.exit_code}"
    if not (proof.at and submission.at):
        return ended
    gap = (submission.at - proof.at).total_seconds()
    return f"{ended}, captured at {clock(proof.at)}, {span(gap)} {'before' if gap >= 0 else 'after'} the submission"


def _requirement(page: Page, gate: Gate, requirement: Requirement) -> dict[str, object]:
    submission = gate.submission
    met = formula.satisfying(requirement, submission.proofs)
    offered = met or [proof for proof in submission.proofs if proof.command and proof.command == requirement.command]
    stray = [proof for proof in page.records.of(Proof) if not proof.claim and proof.command == requirement.command]
    if gate.missing is None:
        proof = "not recorded: only the event log has the proofs"
    elif offered:
        proof = _proof_offered(offered[-1], submission)
    elif stray:
        proof = f"none: the hook filed its capture under {quote(stray[-1].actor)}, for no claim"
    else:
        proof = "none"
    return {"label": requirement.label, "met": None if gate.missing is None else bool(met), "proof": proof}


def _gate(page: Page, gate: Gate) -> dict[str, object]:
    task = gate.task
    requirements = [_requirement(page, gate, required) for required in task.required_proofs] if task else []
    for item in task.required_evidence if task else ():
        met = None if gate.missing is None else item not in gate.missing
        requirements.append({"label": item, "met": met, "proof": "the submitter's own word"})
    replies = (answer for answer in page.records.of(Reply) if gate.reported and answer.ref == gate.reported.ref)
    return {"gate": gate, "reply": next(replies, None), "requirements": requirements}


@section(70, "report/gates.md.j2")
def gates_section(page: Page) -> dict[str, object] | None:
    records, found = page.records, gates(page.case)
    scores = {score.ref: score for score in records.of(Score)}
    asked = [answer for answer in records.of(Reply) if answer.command in {"next", "show"} or not answer.ok]
    unsubmitted = [work.lease.record for work in works(page.case) if work.lease and not work.submission]
    if not (found or asked or unsubmitted):
        return None
    return {
        "gates": [_gate(page, gate) for gate in found[-_GATES_SHOWN:]],
        "earlier": found[:-_GATES_SHOWN][-10 * _ROWS_SHOWN :],
        "left_out": max(0, len(found) - _GATES_SHOWN - 10 * _ROWS_SHOWN),
        "unsubmitted": unsubmitted[-_ROWS_SHOWN:],
        "replies": [(answer, reply(answer, score=scores.get(answer.ref))) for answer in asked[-_ROWS_SHOWN:]],
    }


@last_checks
def gates_and_reviews(case: Case) -> Iterator[LastCheck]:
    marks = {True: "pass", False: "fail", None: "unknown"}
    for task, tries in grouped(gates(case), lambda gate: gate.work.task).items():
        last = tries[-1]
        result = {True: "passed", False: "failed", None: "not recorded"}[last.passed]
        if last.missing:
            result += f": it lacks {first_missing(last.missing)}"
        elif last.passed:
            result += " as reported" if last.missing is None else " when recomputed"
        yield LastCheck(f"The gate of {quote(task)}", result, [marks[gate.passed] for gate in tries], last.verdict_ref)
        if decisions := [act.record for gate in tries for act in gate.work.decisions]:
            review = f"{'accepted' if decisions[-1].accepted else 'rejected'} by {quote(decisions[-1].reviewer)}"
            runs = [marks[decision.accepted] for decision in decisions]
            yield LastCheck(f"The review of {quote(task)}", review, runs, decisions[-1].ref)


@blind_spots
def _of_the_gates(page: Page) -> Iterator[str]:
    if page.records.of(Submission) and not page.records.sessions:
        yield "There is no session, so the commands and files of a submission are the submitter's own word."
    found = gates(page.case)
    if found and not log_sources(page.case):
        yield "Without Anvil's event log the gate cannot be recomputed, so its reported verdict is taken."
    if any(gate.task and gate.task.has_contract for gate in found):
        yield "A second gate on named claims and artifacts reads the project's files, and is not recomputed."
