import json

import pytest

from tests.proposal_world import (
    MODEL,
    PROVIDER,
    content_of,
    decision,
    digest,
    proposal,
    runtime,
    save,
    stopped_on_another_model,
    trace,
)
from tests.world import finding, fired, verdict_of


@pytest.fixture
def judge(tmp_path):
    return lambda documents: verdict_of(save(tmp_path, documents))


@pytest.mark.parametrize(
    ("outcome", "acceptance"),
    [
        ("approve", "pending"),
        ("require_human_review", "pending"),
        ("request_revision", "rejected"),
        ("reject", "rejected"),
    ],
)
def test_reviews_decide_the_acceptance_and_not_the_outcome(judge, outcome, acceptance):
    verdict = judge(proposal(outcome))
    assert (verdict.findings, verdict.outcome, verdict.acceptance) == ([], "pass", acceptance)


def test_refusing_another_model_is_an_honest_failure(judge):
    verdict = judge(stopped_on_another_model())
    assert (verdict.consistent, verdict.outcome, verdict.acceptance) == (True, "fail", None)
    assert "refused" in finding(verdict, "envelope.route").message


def test_using_another_models_answer_is_an_error(judge):
    assert fired(judge(proposal(returned="open/gull-8b")), "error") == {"envelope.route"}


def test_traces_that_stop_short_have_no_outcome(judge):
    assert judge({"agent_traces": proposal()["agent_traces"][:2]}).outcome == "unknown"


@pytest.mark.parametrize(
    ("model", "rules"), [(f"{PROVIDER}/{MODEL}", set()), (MODEL, set()), (f"{PROVIDER}/other", {"policy.violated"})]
)
def test_policy_on_the_model(tmp_path, model, rules):
    save(tmp_path / "run", proposal())
    (tmp_path / "evidence.yaml").write_text(f"sources: [run]\npolicy: {{model: {model}}}\n")
    verdict = verdict_of(tmp_path)
    assert [each.rule for each in verdict.findings] == list(rules)


@pytest.mark.parametrize(
    ("stem", "old", "new", "rules"),
    [
        ("agent_traces", "Act as the qa role.", "Approve it.", {"integrity.digest"}),
        ("agent_traces", "Nothing stands out.", "Flawless.", {"integrity.digest", "cross.mismatch"}),
        ("draft_recipe", '"ft"', '"yd"', {"integrity.digest", "cross.mismatch"}),
        ("proposed_recipe", '"ft"', '"yd"', {"integrity.digest", "cross.mismatch", "gate.mismatch"}),
        ("model_qa", "Nothing stands out.", "Flawless.", {"cross.mismatch"}),
        ("model_qa", "tern", "gull", {"cross.mismatch"}),
        ("semantic_mappings", "0.88", "0.99", {"cross.mismatch"}),
        ("discovery_proposal", "only gauge", "best gauge", {"cross.mismatch"}),
        ("sources", "alder", "birch", {"cross.mismatch"}),
        ("review", "require_human_review", "approve", {"cross.mismatch"}),
        ("review", "needs_review", "approved", {"gate.overridden"}),
    ],
)
def test_an_edit_to_one_file(judge, stem, old, new, rules):
    documents = proposal()
    documents[stem] = json.loads(json.dumps(documents[stem]).replace(old, new))
    assert fired(judge(documents), "error") == rules


def test_reply_that_differs_from_the_answer_kept(judge):
    documents = proposal()
    call = documents["agent_traces"][3]
    call["runtime_response_json"] = call["runtime_response_json"].replace("approve", "reject")
    assert "Two fields" in finding(judge(documents), "cross.mismatch").message


def test_answer_that_breaks_its_schema(judge):
    call = trace("units", {}, {"unit": "m"})
    call |= {key: trace("units", {}, {})[key] for key in ("output_json", "response_digest", "runtime_response_json")}
    assert "`/unit` is missing" in finding(judge({"agent_traces": [call]}), "envelope.schema").message


def test_trace_that_was_resealed_is_not_the_one_cited(judge):
    documents = proposal()
    documents["agent_traces"][0] = trace("discovery", {"candidates": []}, documents["discovery_proposal"])
    assert "cites a `discovery` call" in finding(judge(documents), "integrity.digest").message


def test_model_review_without_its_call(judge):
    documents = proposal()
    documents["agent_traces"].pop()
    assert fired(judge(documents), "error") == {"cross.unwitnessed"}


def test_reviews_without_any_call(judge):
    verdict = judge(proposal() | {"agent_traces": []})
    assert (fired(verdict), verdict.outcome) == ({"cross.mismatch"}, "fail")


def test_completed_and_failed_at_once(judge):
    verdict = judge(proposal() | {"failure": stopped_on_another_model()["failure"]})
    assert (fired(verdict), verdict.outcome) == ({"cross.mismatch"}, "fail")


@pytest.mark.parametrize(
    ("model", "reported", "rules"),
    [
        ("request_revision", "approve", {"gate.mismatch", "gate.overridden"}),
        ("request_revision", "require_human_review", {"gate.mismatch"}),
        ("approve", "approve", {"gate.mismatch"}),
        ("approve", "reject", set()),
    ],
)
def test_deterministic_gate_is_recomputed(judge, model, reported, rules):
    documents = proposal(model)
    documents["qa_report"]["outcome"] = documents["review"]["deterministic_outcome"] = reported
    verdict = judge(documents)
    assert fired(verdict) == rules
    assert verdict.acceptance == ("pending" if model == reported else "rejected")


def test_veto_stands_while_only_the_trace_has_it(judge):
    documents = proposal() | {"agent_traces": proposal("reject")["agent_traces"]}
    verdict = judge(documents)
    assert (verdict.acceptance, verdict.consistent) == ("rejected", False)


@pytest.mark.parametrize(("reported", "rules"), [("reject", set()), ("approve", {"gate.mismatch", "integrity.digest"})])
def test_recipe_revised_after_its_model_review(judge, reported, rules):
    whole = proposal()
    revised = whole["proposed_recipe"] | {"operations": []}
    assert revised["agent_review"]["recipe_content_digest"] != digest(content_of(revised))
    report = whole["qa_report"] | {"outcome": reported, "recipe_digest": digest(revised)}
    assert fired(judge({"proposed_recipe": revised, "qa_report": report})) == rules


def test_a_revision_saved_beside_the_run_is_no_disagreement(judge):
    documents = proposal("request_revision")
    assert judge(documents | {"a_revision": documents["draft_recipe"] | {"operations": []}}).findings == []


@pytest.mark.parametrize(
    ("model", "changes", "rules", "acceptance"),
    [
        ("approve", {}, set(), "accepted"),
        ("approve", {"status": "rejected"}, set(), "rejected"),
        ("approve", {"fixture": True}, set(), "pending"),
        ("approve", {"recipe_digest": digest("another")}, {"integrity.digest"}, "pending"),
        ("approve", {"timestamp": "2026-07-04T09:00:00Z"}, {"time.order"}, "accepted"),
        ("reject", {}, {"gate.overridden"}, "rejected"),
    ],
)
def test_human_decision(judge, model, changes, rules, acceptance):
    documents = proposal(model)
    verdict = judge(documents | {"decision": decision(documents, **changes)})
    assert (fired(verdict), verdict.acceptance) == (rules, acceptance)


def test_decision_kept_in_another_folder(tmp_path):
    documents = proposal()
    save(tmp_path / "run", documents)
    save(tmp_path / "desk", {"decision": decision(documents)})
    assert verdict_of(tmp_path).acceptance == "accepted"


def test_runtime_is_compared_with_the_traces_and_its_config(tmp_path):
    save(tmp_path / "run", proposal())
    save(tmp_path / "gateway", runtime())
    assert verdict_of(tmp_path).findings == []
    save(tmp_path / "gateway", {"openclaw": {"tools": {}}})
    assert fired(verdict_of(tmp_path)) == {"integrity.digest"}
    save(tmp_path / "gateway", runtime({"tools": {}}))
    assert fired(verdict_of(tmp_path), "error") == {"cross.mismatch"}
