"""The stages of a proposal folder: what the roles chose, the recipes, their reviews, and how the run ended."""

import re
from collections.abc import Callable
from typing import Literal

from reporter.integrations.proposals.readers.folder import RepeatedFacts, content_digest, folder_of
from reporter.integrations.proposals.records import CitedCall, Proposal, ProposalEnd, Review
from reporter.model.bundle import canonical_digest
from reporter.sources.bounds import brief, briefs
from reporter.sources.json_text import Row
from reporter.sources.reader import Reader
from reporter.sources.source import Source

_CITED_CALL = re.compile(r"prompt_sha256:(\w+);response_sha256:(\w+)")


def _object_with(*keys: str) -> Callable[[Source], bool]:
    return lambda source: source.mapping.keys() >= set(keys)


def _list_with(*keys: str) -> Callable[[Source], bool]:
    return lambda source: isinstance(source.document, list) and source.document[0].keys() >= set(keys)


def _read_discovery(source: Source) -> None:
    copies = RepeatedFacts(source)
    copies.assets("/asset_ids", source.mapping["asset_ids"])
    copies.rationale("/rationale", "discovery", source.mapping["rationale"])


def _read_assets(source: Source) -> None:
    RepeatedFacts(source).assets("", [asset["asset_id"] for asset in source.document])


def _read_observations(source: Source) -> None:
    source.limit("A proposal's data is not stored, and nothing here judges whether its recipe is scientifically sound.")


def _read_mappings(source: Source) -> None:
    copies = RepeatedFacts(source)
    copies.judgements("", source.document)
    copies.mappings("", source.document)


def _read_recipe(source: Source) -> None:
    recipe, copies = source.mapping, RepeatedFacts(source)
    review = recipe.get("agent_review")
    source.emit(
        Proposal(
            ref=source.ref(),
            folder=folder_of(source),
            name=recipe["recipe_id"],
            status=recipe["status"],
            digest=canonical_digest(recipe),
            content_digest=content_digest(recipe),
            decided_digests=_decided_digests(recipe) if review else [],
            cites=[
                CitedCall(role=proposal["role"], prompt_digest=cited[1], response_digest=cited[2])
                for proposal in recipe["proposals"]
                for cited in map(_CITED_CALL.fullmatch, proposal["evidence"])
                if cited
            ],
            review=review and _review(source, "model", review, "/agent_review", "recipe_content_digest"),
        )
    )
    copies.recipe("", recipe)
    copies.mappings("/mappings", recipe["mappings"])
    rationales = {given["role"]: (number, given["rationale"]) for number, given in enumerate(recipe["proposals"])}
    for role in sorted(rationales.keys() & {"discovery", "harmonization"}):
        copies.rationale(f"/proposals/{rationales[role][0]}/rationale", role, rationales[role][1])
    if review:
        _copy_model_review(copies, "/agent_review", review)


def _decided_digests(recipe: Row) -> list[str]:
    """A person decides on the recipe as it would run, with its status and perhaps those of its mappings set."""
    return [
        canonical_digest(recipe | {"status": status, "mappings": mappings})
        for status in ("approved", "rejected")
        for mappings in (recipe["mappings"], [mapping | {"review_status": status} for mapping in recipe["mappings"]])
    ]


def _review(
    source: Source, by: Literal["model", "deterministic"], review: Row, at: str = "", digest: str = "recipe_digest"
) -> Review:
    return Review(
        ref=source.ref(pointer=f"{at}/outcome"),
        folder=folder_of(source),
        by=by,
        outcome=review["outcome"],
        reasons=briefs(source, review["reasons"]),
        reviewer=review["reviewer"],
        recipe_digest=review[digest],
    )


def _copy_model_review(copies: RepeatedFacts, at: str, review: Row) -> None:
    copies.model_outcome(f"{at}/outcome", review["outcome"])
    copies.model_reasons(f"{at}/reasons", review["reasons"])
    copies.model_reviewer(f"{at}/reviewer", review["reviewer"])


def _read_qa(source: Source) -> None:
    # The two reports have one shape. A model signs as backend:model@digest.
    report = source.mapping
    if "@" in report["reviewer"] and ":" in report["reviewer"]:
        source.emit(_review(source, "model", report))
        _copy_model_review(RepeatedFacts(source), "", report)
    else:
        source.emit(_review(source, "deterministic", report))
        RepeatedFacts(source).deterministic_outcome("/outcome", report["outcome"])
        source.limit("Of deterministic QA, the veto and the digests are recomputed, and its scientific checks are not.")


def _read_decision(source: Source) -> None:
    decision = source.mapping
    source.emit(
        Review(
            ref=source.ref(pointer="/status"),
            folder=folder_of(source),
            by="human",
            outcome=decision["status"],
            reasons=[brief(source, decision["rationale"])],
            reviewer=decision["reviewer"],
            recipe_digest=decision["recipe_digest"],
            at=decision["timestamp"],
            fixture=decision.get("fixture", False),
        )
    )
    source.limit("A human decision on a recipe is not signed, so it cannot show who wrote it.")


def _read_summary(source: Source) -> None:
    summary, copies, ref = source.mapping, RepeatedFacts(source), source.ref(pointer="/status")
    source.emit(ProposalEnd(ref=ref, folder=folder_of(source), failed=False, status=summary["status"]))
    copies.model_outcome("/model_outcome", summary["model_outcome"])
    copies.deterministic_outcome("/deterministic_outcome", summary["deterministic_outcome"])


def _is_failure(source: Source) -> bool:
    # Many programs write an error in this shape, so its words or its place must tell.
    if not source.mapping.keys() >= {"type", "message"}:
        return False
    path = source.path
    in_place = path is not None and path.name == "failure.json" and path.with_name("agent_traces.json").exists()
    return in_place or source.mapping["message"].startswith("Live proposal did not complete")


def _read_failure(source: Source) -> None:
    ref = source.ref(pointer="/type")
    source.emit(ProposalEnd(ref=ref, folder=folder_of(source), failed=True, status=source.mapping["type"]))


DISCOVERY = Reader("proposal discovery", _object_with("asset_ids", "rationale"), _read_discovery)
ASSETS = Reader("proposal sources", _list_with("asset_id", "variables", "rights"), _read_assets)
OBSERVATIONS = Reader("proposal records", _list_with("asset_id", "record_id"), _read_observations)
MAPPINGS = Reader("proposal mappings", _list_with("source_asset", "relationship"), _read_mappings)
RECIPE = Reader("proposal recipe", _object_with("recipe_id", "mappings", "proposals"), _read_recipe)
QA = Reader("proposal QA", _object_with("recipe_digest", "outcome"), _read_qa)
DECISION = Reader("proposal decision", _object_with("recipe_digest", "status", "reviewer"), _read_decision)
SUMMARY = Reader("proposal review", _object_with("model_outcome", "deterministic_outcome"), _read_summary)
FAILURE = Reader("proposal failure", _is_failure, _read_failure)
