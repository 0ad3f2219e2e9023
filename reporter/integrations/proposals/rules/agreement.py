"""A proposal folder against itself: routes, the digests that bind its files, repeated facts, and the veto."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.catalogue import (
    CROSS_MISMATCH,
    CROSS_UNWITNESSED,
    ENVELOPE_ROUTE,
    ENVELOPE_SCHEMA,
    GATE_MISMATCH,
    GATE_OVERRIDDEN,
    INTEGRITY_DIGEST,
    TIME_ORDER,
)
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Observation, Severity, quote, span
from reporter.integrations.proposals.records import Proposal, ProposalEnd, RepeatedFact, Review, RoleCall, RoleRuntime
from reporter.integrations.proposals.rules.folders import Folder, folders

_DIGEST_SHOWN = 16
_CITED_ROLES = {"discovery", "semantic", "harmonization"}


@check
def roles_kept_their_model(case: Case) -> Iterator[Observation]:
    for call in case.records.of(RoleCall):
        role, configured, cited = quote(call.role), quote(call.configured), _route(call)
        if call.requested:
            message = f"The {role} role is configured for {configured}, but asked for {quote(call.requested)}."
            named = call.requested in (call.configured, call.configured.partition("/")[2])
            yield ENVELOPE_ROUTE.expect(named, message, cited)
        if call.returned:
            # A client that refused the answer did its job, and its record of that is honest.
            severity: Severity = "warning" if call.error else "error"
            message = (
                f"The {role} role is configured for {configured}, but {quote(call.returned)} answered, "
                f"and the answer was {'refused' if call.error else 'used'}."
            )
            yield ENVELOPE_ROUTE.expect(call.returned == call.configured, message, cited, severity=severity)


@check
def answers_keep_their_schema(case: Case) -> Iterator[Observation]:
    for call in case.records.of(RoleCall):
        if checked := call.schema_check:
            severity: Severity = "warning" if checked.valid is None else "error"
            fault = "could not be checked against" if checked.valid is None else "breaks"
            message = f"The answer of the {quote(call.role)} role {fault} the schema of its request: {checked.problem}."
            yield ENVELOPE_SCHEMA.expect(checked.valid, message, _route(call), severity=severity)


@check
def roles_ran_on_the_runtime(case: Case) -> Iterator[Observation]:
    runtimes = {runtime.config_digest: runtime for runtime in case.records.of(RoleRuntime)}
    calls = {(call.folder, call.config_digest, call.configured): call for call in reversed(case.records.of(RoleCall))}
    # An earlier run beside the current one may have had an earlier config.
    severity: Severity = "warning" if any(digest in runtimes for _, digest, _ in calls) else "error"
    for call in calls.values():
        if runtimes and call.config_digest:
            runtime = runtimes.get(call.config_digest) or case.records.of(RoleRuntime)[0]
            ours = f"{call.configured}, config {call.config_digest[:_DIGEST_SHOWN]}"
            theirs = f"{runtime.model}, config {runtime.config_digest[:_DIGEST_SHOWN]}"
            yield CROSS_MISMATCH.expect(
                (call.configured, call.config_digest) == (runtime.model, runtime.config_digest),
                f"The {quote(call.role)} call ran on {quote(ours)}, but the runtime is {quote(theirs)}.",
                Citation(call.ref, ours),
                Citation(runtime.ref, theirs),
                severity=severity,
            )


@check
def proposal_folders_agree(case: Case) -> Iterator[Observation]:
    for folder in folders(case):
        yield from _reviews_are_bound(folder)
        yield from _calls_are_cited(case, folder)
        yield from _repeated_facts_agree(folder)
        yield from _one_ending(folder)
        yield from _deterministic_gate(folder)
        yield from _nothing_passed_a_closed_gate(folder)
        yield from _decided_afterwards(case, folder)


def _route(call: RoleCall) -> Citation:
    parts = {"role": call.role, "configured": call.configured, "requested": call.requested, "returned": call.returned}
    return Citation(call.ref, "\n".join(f"{name}: {value}" for name, value in parts.items() if value))


def _said(review: Review) -> Citation:
    return Citation(review.ref, "\n".join([f"{review.reviewer}: {review.outcome}", *review.reasons]))


def _cite_fact(fact: RepeatedFact) -> Citation:
    return Citation(fact.ref, f"{fact.subject}: {fact.shown or f'(digest {fact.digest[:_DIGEST_SHOWN]})'}")


def _is_stale(recipe: Proposal | None) -> bool:
    return bool(recipe and recipe.review and recipe.review.recipe_digest != recipe.content_digest)


def _reviews_are_bound(folder: Folder) -> Iterator[Observation]:
    model, checked, human = map(folder.review_by, ("model", "deterministic", "human"))
    draft, proposed = folder.draft, folder.proposed
    if model and draft:
        yield _bound("Model QA", model, draft, draft.digest)
    if checked and proposed:
        yield _bound("Deterministic QA", checked, proposed, proposed.digest)
    if proposed and proposed.review:
        # A recipe that was revised after its model review is honest once deterministic QA has rejected it for that.
        caught = checked and checked.recipe_digest == proposed.digest and checked.outcome == "reject"
        if not caught:
            yield _bound("The recipe's own model review", proposed.review, proposed, proposed.content_digest)
    if human and proposed:
        yield _bound("The human decision", human, proposed, human.recipe_digest if folder.decided_by(human) else None)


def _bound(who: str, review: Review, recipe: Proposal, digest: str | None) -> Observation:
    stated, computed = review.recipe_digest, digest or recipe.digest
    return INTEGRITY_DIGEST.expect(
        stated == computed,
        f"{who} is of a recipe with the digest {quote(stated[:_DIGEST_SHOWN])}, "
        f"but {quote(recipe.ref.source)} hashes to {quote(computed[:_DIGEST_SHOWN])}.",
        Citation(review.ref, f"reviewed: {stated}"),
        Citation(recipe.ref, f"computed: {computed}"),
    )


def _calls_are_cited(case: Case, folder: Folder) -> Iterator[Observation]:
    recipe = folder.proposed or folder.draft
    if not recipe or not folder.calls or case.damaged(folder.calls[0].ref.source):
        return
    made = {(call.role, call.prompt_digest, call.response_digest): call for call in folder.calls if not call.error}
    cited = dict.fromkeys((call.role, call.prompt_digest, call.response_digest) for call in recipe.cites)
    traces = folder.calls[0].ref.model_copy(update={"pointer": None})
    for role, prompt, response in cited:
        yield INTEGRITY_DIGEST.expect(
            (role, prompt, response) in made,
            f"The recipe cites a {quote(role)} call by digests that no completed call in the traces has.",
            Citation(recipe.ref, f"prompt: {prompt}\nresponse: {response}"),
            traces,
        )
    unmatched = {key[0] for key in cited if key not in made}
    for key, call in made.items():
        if call.role in _CITED_ROLES - unmatched:
            message = f"The recipe does not cite a {quote(call.role)} call that the traces have."
            yield CROSS_UNWITNESSED.expect(key in cited, message, _route(call), recipe.ref, severity="warning")
    if review := folder.model_review:
        message = "The folder has a model review, but the traces have no completed `qa` call."
        yield CROSS_UNWITNESSED.expect(any(key[0] == "qa" for key in made), message, _said(review), traces)


def _repeated_facts_agree(folder: Folder) -> Iterator[Observation]:
    for subject, (first, *others) in grouped(folder.own_facts, lambda fact: fact.subject).items():
        if others:
            other = next((fact for fact in others if fact.digest != first.digest), others[0])
            names = [quote(fact.ref.source) for fact in (first, other)]
            who = f"Two fields of {names[0]}" if names[0] == names[1] else " and ".join(names)
            values = f": {quote(first.shown)} against {quote(other.shown)}" if first.shown and other.shown else ""
            message = f"{who} disagree on {subject}{values}."
            yield CROSS_MISMATCH.expect(first.digest == other.digest, message, _cite_fact(first), _cite_fact(other))


def _one_ending(folder: Folder) -> Iterator[Observation]:
    if summary := folder.end(failed=False):
        failure = folder.failed_call or folder.end(failed=True)
        message = "The proposal has the review of a completed run, but its run is also recorded as failed."
        yield CROSS_MISMATCH.expect(not failure, message, summary.ref, failure.ref if failure else None)


def _deterministic_gate(folder: Folder) -> Iterator[Observation]:
    checked, veto, model = folder.review_by("deterministic"), folder.veto, folder.model_review
    if not checked:
        return
    says = f"Deterministic QA reports {quote(checked.outcome)}, but"
    if veto:
        message = f"{says} the {quote(veto.shown)} of model QA makes it `reject`."
        yield GATE_MISMATCH.expect(checked.outcome == "reject", message, _said(checked), _cite_fact(veto))
    elif model and _is_stale(folder.proposed):
        message = f"{says} the recipe changed after its model review, which makes it `reject`."
        yield GATE_MISMATCH.expect(checked.outcome == "reject", message, _said(checked), _said(model))
    elif model:
        message = f"{says} a model's proposal reaches `require_human_review` at best."
        yield GATE_MISMATCH.expect(checked.outcome != "approve", message, _said(checked), _said(model))


def _nothing_passed_a_closed_gate(folder: Folder) -> Iterator[Observation]:
    checked, decision, recipe = folder.review_by("deterministic"), folder.decision, folder.proposed
    approved = decision is not None and decision.outcome == "approved"
    same = [copy for copy in folder.recipes if recipe and copy.content_digest == recipe.content_digest]
    marked: list[ProposalEnd | Proposal] = [*folder.ends, *same]
    approvals = [Citation(record.ref, "status: approved") for record in marked if record.status == "approved"]
    approvals += [_said(decision)] if decision and approved else []
    if veto := folder.veto:
        approvals += [_said(checked)] if checked and checked.outcome == "approve" else []
        message = f"The recipe was approved although the {quote(veto.shown)} of model QA stands."
        yield GATE_OVERRIDDEN.expect(not approvals, message, *approvals[:1], _cite_fact(veto))
    elif checked and checked.outcome == "reject":
        message = "The recipe was approved although deterministic QA rejected it."
        yield GATE_OVERRIDDEN.expect(not approvals, message, *approvals[:1], _said(checked))
    elif review := checked or folder.model_review:
        message = "The recipe is marked approved, but no person's approval of it is in the evidence."
        yield GATE_OVERRIDDEN.expect(approved or not approvals, message, *approvals[:1], _said(decision or review))


def _decided_afterwards(case: Case, folder: Folder) -> Iterator[Observation]:
    decision = folder.decision
    if decision and decision.at and folder.calls:
        last = max(folder.calls, key=lambda call: call.at)
        early = span((last.at - decision.at).total_seconds())
        message = f"The human decision is dated {early} before the {quote(last.role)} call ended."
        yield TIME_ORDER.expect(case.in_order(last.at, decision.at), message, _said(decision), _route(last))
