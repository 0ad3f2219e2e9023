from reporter import api
from tests import proposal_world
from tests.pipeline_world import gated, judged, pipeline, row, run, save, save_database, step


def report_of(folder):
    return api.render(api.collect(folder))


def test_totals_name_the_steps_that_they_leave_out(tmp_path):
    traced = row("look", agent_trace=[{"type": "tool_call"}], input_tokens=900, output_tokens=100, cost=0.02)
    save_database(tmp_path / "runs.db", run(traced, row("fix", 1, executor="openclaw")))
    report = report_of(tmp_path)
    assert "| `look` | `gateway` | `tern-70b` | 1 tool call | 1,000 | 0.02 | *not recorded* |" in report
    assert "| `fix` | `openclaw` | `tern-70b` |" + " *not recorded* |" * 4 in report
    assert "**Tokens:** 1,000, leaving out `fix`." in report


def test_reported_stands_beside_recomputed(tmp_path):
    claims = [{"claim": "Logs filled it.", "supported": False}, {"claim": "It is full.", "supported": True}]
    report = report_of(save(tmp_path, run(gated(row("look"), 0.9, grounding=judged(0.5, claims=claims)))))
    assert "| 0.5 (❌ reported 0.9) | 0.75, else escalate | ✅ completed | ❌ escalated |" in report
    assert "claimed without support: `Logs filled it.`" in report
    assert "It is full." not in report


def test_declared_pipeline_marks_what_is_inert_or_missing(tmp_path):
    declared = pipeline(step("fix", "openclaw", grounding={"enforce": True}), {"use": "notify"})
    report = report_of(save(tmp_path, None, declared))
    assert "| `fix` | `openclaw` | ⚠️ grounding (inert) |" in report
    assert "its library file is missing" in report


def test_proposal_has_four_answers_and_its_reasons_stay_text(tmp_path):
    report = report_of(proposal_world.save(tmp_path, proposal_world.proposal("request_revision", "<b>a | b</b>")))
    for answer in (
        "Runtime | ➖ completed",
        "Model QA | ❌ revision",
        "Deterministic QA | ❌ rejected",
        "No person's decision",
    ):
        assert answer in report
    assert "<b>a" not in report
    assert "a | b" not in report
