"""Builds a valid proposal folder, so that a test can break one thing in it."""

import hashlib
import json
from datetime import timedelta

from tests.world import START, iso, write_json

PROVIDER, MODEL, NO_WEIGHTS = "lakeside", "open/tern-70b", "not-exposed"
CONFIG = {"tools": {"allow": ["llm-task"]}}
REVIEWER = f"openclaw-llm-task:{MODEL}@{NO_WEIGHTS}"
ASSET = "gauge:alder-creek"


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def content_of(recipe):
    kept = {key: value for key, value in recipe.items() if key not in ("status", "agent_review")}
    return kept | {"mappings": [{k: v for k, v in each.items() if k != "review_status"} for each in kept["mappings"]]}


def trace(role, evidence, answer, second=0, returned=MODEL):
    task = {"role": role, "evidence": evidence}
    schema = {"type": "object", "required": sorted(answer)}
    args = {"prompt": f"Act as the {role} role.", "input": task, "schema": schema, "model": f"{PROVIDER}/{MODEL}"}
    prompt, output = json.dumps({"tool": "llm-task", "args": args}), json.dumps(answer)
    details = {"json": answer, "provider": PROVIDER, "model": returned}
    return {
        "role": role,
        "backend": "openclaw-llm-task",
        "provider": PROVIDER,
        "model": MODEL,
        "model_digest": NO_WEIGHTS,
        "input_json": prompt,
        "prompt_digest": digest(prompt),
        "output_json": output,
        "response_digest": digest(output),
        "timestamp": iso(START + timedelta(seconds=second)),
        "error": None,
        "response_status": "plugin_schema_validated",
        "response_scope": "gateway_validated_json",
        "runtime_version": "2026.5.18",
        "runtime_config_digest": digest(CONFIG),
        "runtime_response_json": json.dumps({"ok": True, "result": {"details": details}}),
    }


def refused(call):
    return call | {"error": "ValueError", "response_status": "failed", "output_json": "", "response_digest": digest("")}


def proposal(outcome="approve", reason="Nothing stands out.", returned=MODEL):
    """The documents of a completed run, by the stems of their file names."""
    choice = {"asset_ids": [ASSET], "rationale": "The only gauge on this reach."}
    judgement = {"relationship": "convertible_to", "confidence": 0.88, "evidence": ["Both are water levels."]}
    mapping = judgement | {"source_asset": ASSET, "source_variable": "stage_ft", "review_status": "needs_review"}
    plan = {"operations": [{"operation": "convert_units", "from_unit": "ft", "to_unit": "m"}], "rationale": "Use SI."}
    traces = [
        trace("discovery", {"candidates": [ASSET]}, choice, 4),
        trace("semantic", {"source_variable": "stage_ft"}, judgement, 11, returned),
        trace("harmonization", {"mappings": [mapping]}, plan, 19),
    ]
    draft = {
        "recipe_id": "alder-creek-stage",
        "status": "needs_review",
        "agent_review": None,
        "mappings": [mapping],
        "operations": plan["operations"],
        "proposals": [
            {
                "role": call["role"],
                "rationale": json.loads(call["output_json"]).get("rationale", "Compared by definition."),
                "evidence": [ASSET, f"prompt_sha256:{call['prompt_digest']};response_sha256:{call['response_digest']}"],
            }
            for call in traces
        ],
    }
    critique = {"outcome": outcome, "reasons": [reason]}
    signed = critique | {"reviewer": REVIEWER}
    proposed = draft | {"agent_review": signed | {"recipe_content_digest": digest(content_of(draft))}}
    vetoed = outcome in ("reject", "request_revision")
    checked = "reject" if vetoed else "require_human_review"
    documents = {
        "agent_traces": [*traces, trace("qa", {"recipe": draft}, critique, 31)],
        "discovery_proposal": choice,
        "sources": [{"asset_id": ASSET, "variables": [{"name": "stage_ft"}], "rights": {"license": "CC0-1.0"}}],
        "records": [{"asset_id": ASSET, "record_id": "first", "value": 4.2}],
        "semantic_mappings": [mapping],
        "draft_recipe": draft,
        "model_qa": signed | {"recipe_digest": digest(draft)},
        "proposed_recipe": proposed,
        "qa_report": {
            "outcome": checked,
            "reasons": ["The model's veto stands." if vetoed else "The mapping is new."],
            "reviewer": "deterministic-qa",
            "recipe_digest": digest(proposed),
        },
        "review": {"status": "needs_review", "model_outcome": outcome, "deterministic_outcome": checked},
    }
    return json.loads(json.dumps(documents))  # No part is shared, so an edit changes one file.


def stopped_on_another_model():
    whole = proposal(returned="open/gull-8b")
    return {
        "agent_traces": [whole["agent_traces"][0], refused(whole["agent_traces"][1])],
        "discovery_proposal": whole["discovery_proposal"],
        "failure": {"type": "ValueError", "message": "The proposal stopped early."},
    }


def decision(documents, status="approved", **changes):
    recipe = documents["proposed_recipe"] | {"status": status}
    when = iso(START + timedelta(hours=1))
    fields = {"status": status, "reviewer": "hydrology-desk", "rationale": "Datum checked.", "timestamp": when}
    return fields | {"recipe_digest": digest(recipe)} | changes


def runtime(config=CONFIG):
    described = {"openclaw_version": "2026.5.18", "provider": PROVIDER, "model": MODEL, "plugin": "llm-task"}
    return {"runtime": described | {"config_digest": digest(config)}, "openclaw": config}


def save(folder, documents):
    for stem, document in documents.items():
        write_json(folder / f"{stem}.json", document)
    return folder
