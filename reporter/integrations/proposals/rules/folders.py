"""Joins the records of each proposal folder, and gives its outcome and acceptance."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from reporter.checks.case import Acceptance, Case, Outcome, Signal, acceptance, outcome, view
from reporter.checks.overview import Overview, overview
from reporter.checks.rule import plural, quote
from reporter.integrations.proposals.records import MODEL_OUTCOME, Proposal, ProposalEnd, RepeatedFact, Review, RoleCall
from reporter.model.evidence import Records
from reporter.model.order import when

VETOES = {"reject", "request_revision"}


@dataclass
class Folder:
    """All that one run of the roles left. Any part may be missing."""

    name: str
    calls: list[RoleCall] = field(default_factory=list)
    recipes: list[Proposal] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    ends: list[ProposalEnd] = field(default_factory=list)
    facts: list[RepeatedFact] = field(default_factory=list)

    def review_by(self, by: str) -> Review | None:
        """The latest review of a kind."""
        return max((review for review in self.reviews if review.by == by), key=when, default=None)

    def end(self, *, failed: bool) -> ProposalEnd | None:
        return next((end for end in reversed(self.ends) if end.failed == failed), None)

    @cached_property
    def draft(self) -> Proposal | None:
        return _reviewed([recipe for recipe in self.recipes if not recipe.review], self.review_by("model"))

    @cached_property
    def proposed(self) -> Proposal | None:
        return _reviewed([recipe for recipe in self.recipes if recipe.review], self.review_by("deterministic"))

    @cached_property
    def model_review(self) -> Review | None:
        return self.review_by("model") or (self.proposed.review if self.proposed else None)

    @cached_property
    def own_facts(self) -> list[RepeatedFact]:
        """Without those of further recipes, such as a revision that was saved here later."""
        further = {recipe.ref.source for recipe in self.recipes if recipe not in (self.draft, self.proposed)}
        return [fact for fact in self.facts if fact.ref.source not in further]

    @cached_property
    def veto(self) -> RepeatedFact | None:
        """A veto stands if any file has it: removing it from the others does not lift it."""
        return next((fact for fact in self.own_facts if fact.subject == MODEL_OUTCOME and fact.shown in VETOES), None)

    @cached_property
    def failed_call(self) -> RoleCall | None:
        return next((call for call in self.calls if call.error), None)

    def decided_by(self, decision: Review) -> Proposal | None:
        """The recipe that a person's decision covers."""
        return next((r for r in self.recipes if decision.recipe_digest in (r.digest, *r.decided_digests)), None)

    @cached_property
    def decision(self) -> Review | None:
        """The latest human decision, if it covers the proposed recipe's content."""
        decision = self.review_by("human")
        recipe = self.decided_by(decision) if decision else None
        subject = self.proposed or self.draft
        return decision if recipe and subject and recipe.content_digest == subject.content_digest else None


def _reviewed(recipes: list[Proposal], review: Review | None) -> Proposal | None:
    covered = [recipe for recipe in recipes if review and recipe.digest == review.recipe_digest]
    return next(iter(covered or recipes), None)


@view
def folders(case: Case) -> list[Folder]:
    records, recipes = case.records, case.records.of(Proposal)
    found: dict[str, Folder] = {}

    def folder(name: str) -> Folder:
        return found.setdefault(name, Folder(name))

    for call in records.of(RoleCall):
        folder(call.folder).calls.append(call)
    for end in records.of(ProposalEnd):
        folder(end.folder).ends.append(end)
    for fact in records.of(RepeatedFact):
        folder(fact.folder).facts.append(fact)
    for recipe in recipes:
        folder(recipe.folder).recipes.append(recipe)
    # A person's decision may be kept apart from the folder that it is about.
    kept_in = {digest: recipe.folder for recipe in recipes for digest in (recipe.digest, *recipe.decided_digests)}
    for review in records.of(Review):
        apart = review.by == "human" and review.folder not in found
        folder(kept_in.get(review.recipe_digest, review.folder) if apart else review.folder).reviews.append(review)
    return sorted(found.values(), key=lambda folder: folder.name)


def runtime_result(folder: Folder) -> Signal[Outcome] | None:
    """Whether the run itself completed, whatever the reviews made of its content."""
    if call := folder.failed_call:
        return Signal("fail", f"the proposal's {quote(call.role)} call failed with {quote(call.error)}", call.ref)
    if failure := folder.end(failed=True):
        return Signal("fail", f"the proposal stopped on {quote(failure.status)}", failure.ref)
    summary = folder.end(failed=False)
    if folder.calls and (summary or folder.calls[-1].role == "qa"):
        calls = plural(len(folder.calls), "role call")
        return Signal("pass", f"the proposal's {calls} completed", folder.calls[-1].ref)
    if summary:
        return Signal("pass", "the proposal ran through to its review", summary.ref)
    if folder.calls:
        return Signal("unknown", "nothing shows how the proposal's run ended", folder.calls[-1].ref)
    return None


def _acceptance(folder: Folder) -> Signal[Acceptance] | None:
    checked, decision = folder.review_by("deterministic"), folder.decision
    if veto := folder.veto:
        return Signal("rejected", f"model QA vetoed the recipe with {quote(veto.shown)}", veto.ref)
    if checked and checked.outcome in VETOES:
        return Signal("rejected", "deterministic QA rejected the recipe", checked.ref)
    if decision and not decision.fixture and decision.outcome in {"approved", "rejected"}:
        state: Acceptance = "accepted" if decision.outcome == "approved" else "rejected"
        return Signal(state, f"{quote(decision.reviewer)} {decision.outcome} the recipe", decision.ref)
    if awaiting := folder.end(failed=False) or checked or folder.model_review:
        return Signal("pending", "the recipe awaits a person's review", awaiting.ref)
    return None


@outcome
def proposals_ran(case: Case) -> Iterator[Signal[Outcome]]:
    yield from filter(None, map(runtime_result, folders(case)))


@acceptance
def proposals_were_reviewed(case: Case) -> Iterator[Signal[Acceptance]]:
    yield from filter(None, map(_acceptance, folders(case)))


@overview
def proposed_work(records: Records) -> Iterator[Overview]:
    calls = records.of(RoleCall)
    yield Overview(
        subject=(20, "model proposal") if records.of(Proposal) or calls else None,
        times=[call.at for call in calls],
        models=[((None if call.error else call.returned) or call.configured, call.ref) for call in calls],
    )
