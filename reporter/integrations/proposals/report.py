"""Each proposal: four separate answers, and the role calls behind them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from reporter.checks.case import Case
from reporter.checks.rule import quote, sentence
from reporter.integrations.proposals.records import MODEL_OUTCOME, Review
from reporter.integrations.proposals.rules.folders import Folder, folders, runtime_result
from reporter.model.base import Ref
from reporter.render.page import Page, section
from reporter.render.screen.checks import LastCheck, last_checks
from reporter.render.wording import MARKS

_CALLS_SHOWN = 40
_RUNTIME = {"pass": ("unknown", "completed"), "fail": ("fail", "failed"), "unknown": ("warning", "unknown")}
_OUTCOMES = {
    "approve": ("pass", "approved"),
    "approved": ("pass", "approved"),
    "reject": ("fail", "rejected"),
    "rejected": ("fail", "rejected"),
    "request_revision": ("fail", "revision requested"),
    "require_human_review": ("warning", "needs a person"),
}
_NONE = ("unknown", "none")


@dataclass(frozen=True)
class Stance:
    question: str
    state: tuple[str, str]
    """A key of `MARKS`, and a word."""
    reasons: list[str] = field(default_factory=list)
    ref: Ref | None = None

    @property
    def word(self) -> str:
        return f"{MARKS[self.state[0]]} {self.state[1]}"


def _answer(question: str, review: Review | None, absent: str) -> Stance:
    if not review:
        return Stance(question, _NONE, [absent])
    return Stance(question, _OUTCOMES[review.outcome], review.reasons, review.ref)


def _runtime(folder: Folder) -> Stance:
    if result := runtime_result(folder):
        return Stance("Runtime", _RUNTIME[result.state], [sentence(result.why)], result.ref)
    return Stance("Runtime", _NONE, ["The traces are not in the evidence."])


def _model_qa(folder: Folder, absent: str) -> Stance:
    fact = next((fact for fact in folder.facts if fact.subject == MODEL_OUTCOME), None)
    if fact and not folder.model_review:
        return Stance("Model QA", _OUTCOMES.get(fact.shown or "", _RUNTIME["unknown"]), ref=fact.ref)
    return _answer("Model QA", folder.model_review, absent)


def _human(folder: Folder) -> Stance:
    decision = folder.review_by("human")
    if not decision:
        return Stance("Human review", _NONE, ["No person's decision is in the evidence."])
    if decision.fixture or not folder.decision:
        why = "is marked as a fixture" if decision.fixture else "does not cover the proposed recipe"
        return Stance("Human review", _NONE, [f"The decision of {quote(decision.reviewer)} {why}."], decision.ref)
    word = _OUTCOMES[decision.outcome]
    return Stance("Human review", word, [f"By {quote(decision.reviewer)}.", *decision.reasons], decision.ref)


def _answers(folder: Folder) -> list[Stance]:
    absent = "The run stopped before it." if folder.end(failed=True) else "Its report is not in the evidence."
    checked = _answer("Deterministic QA", folder.review_by("deterministic"), absent)
    return [_runtime(folder), _model_qa(folder, absent), checked, _human(folder)]


@last_checks
def four_answers(case: Case) -> Iterator[LastCheck]:
    for folder in folders(case):
        where = f" of {quote(folder.name)}" if folders(case)[1:] else ""
        for stance in _answers(folder):
            state, word = stance.state
            reason = f": {stance.reasons[0]}" if stance.reasons and state in {"fail", "warning"} else ""
            yield LastCheck(stance.question + where, word + reason, [state], stance.ref)


def _proposal(folder: Folder) -> Mapping[str, object]:
    calls = [
        call
        for number, call in enumerate(folder.calls)
        if number < _CALLS_SHOWN or call.error or call.returned not in (None, call.configured)
    ]
    return {
        "folder": folder.name,
        "recipe": folder.proposed or folder.draft,
        "answers": _answers(folder),
        "calls": calls,
        "unshown": len(folder.calls) - len(calls),
    }


@section(74, "report/proposals.md.j2")
def proposals_section(page: Page) -> Mapping[str, object] | None:
    proposals = [_proposal(folder) for folder in folders(page.case)]
    return {"proposals": proposals} if proposals else None
