import json

import pytest

from reporter import api
from reporter.redact.redactor import Redactor
from reporter.sources.bounds import brief
from reporter.sources.source import Source
from tests.proposal_world import digest, proposal, runtime, save, stopped_on_another_model, trace
from tests.world import fired, verdict_of, write_json


def test_files_of_several_folders_named_one_by_one(tmp_path):
    folders = [proposal(), stopped_on_another_model(), proposal("reject")]
    files = [file for name, each in zip("abc", folders, strict=True) for file in save(tmp_path / name, each).iterdir()]
    verdict = verdict_of(*sorted(files))
    assert verdict.consistent
    assert sorted(each.state for each in verdict.outcome_signals) == ["fail", "pass", "pass"]
    assert sorted(each.state for each in verdict.acceptance_signals) == ["pending", "rejected"]


def test_bundle_does_not_depend_on_the_folders_name(tmp_path):
    assert api.collect(save(tmp_path / "a", proposal())).data == api.collect(save(tmp_path / "b", proposal())).data


def test_prompts_and_credential_files_stay_out(tmp_path):
    save(tmp_path, proposal() | runtime())
    (tmp_path / "gateway-token").write_text("plain-marker-one")
    (tmp_path / "runtime.env").write_text("NOTE=plain-marker-two")
    bundle = api.collect(tmp_path)
    assert {"gateway-token", "runtime.env"} <= {each.name for each in bundle.evidence.records.skipped}
    assert b"plain-marker" not in bundle.data
    assert b"Act as the" not in bundle.data


def test_digest_is_of_the_quoted_string_whatever_the_files_layout(tmp_path):
    text = json.dumps([trace("units", {"range": "±3 °C"}, {"unit": "°C"})], ensure_ascii=False, indent=8)
    (tmp_path / "traces.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [each.intact for each in api.collect(tmp_path).evidence.records.seals] == [True, True]


def test_damaged_trace_is_reported_and_is_not_taken_for_a_missing_one(tmp_path):
    documents = proposal()
    del documents["agent_traces"][0]["timestamp"]
    verdict = verdict_of(save(tmp_path, documents))
    assert (fired(verdict), verdict.outcome) == ({"source.damaged"}, "unknown")


@pytest.mark.parametrize(("status", "outcome"), [("stop", "pass"), ("length", "fail")])
def test_ollama_trace(tmp_path, status, outcome):
    prompt = json.dumps({"role": "qa", "evidence": {}})
    call = trace("qa", {}, {"outcome": "approve", "reasons": []})
    call |= {"backend": "ollama", "provider": None, "input_json": prompt, "prompt_digest": digest(prompt)}
    call |= {"runtime_response_json": None, "response_status": status, "input_tokens": 70, "output_tokens": 9}
    verdict = verdict_of(save(tmp_path, {"agent_traces": [call]}))
    (read,) = verdict.case.records.role_calls
    assert (verdict.findings, verdict.outcome, read.returned, read.usage.input_tokens) == ([], outcome, None, 70)


def test_unknown_outcome_is_not_taken_for_a_harmless_one(tmp_path):
    report = proposal("reject")["qa_report"] | {"outcome": "blocked"}
    verdict = verdict_of(save(tmp_path, {"qa_report": report}))
    assert (fired(verdict), verdict.acceptance) == ({"source.damaged"}, None)


def test_run_that_failed_before_its_first_call(tmp_path):
    save(tmp_path, {"agent_traces": [], "failure": stopped_on_another_model()["failure"]})
    assert verdict_of(*tmp_path.iterdir()).outcome == "fail"


def test_another_programs_error_is_not_claimed(tmp_path):
    with pytest.raises(api.ReporterError, match="no reader knows"):
        api.collect(write_json(tmp_path / "failure.json", {"type": "OSError", "message": "Disk full."}))


@pytest.mark.parametrize("padding", ["word " * 74, "w" * 372 + "/"])
def test_a_cut_remark_shows_no_part_of_a_secret(padding):
    secret, redactor = "Xk4" + "vq81LmZpRt7wn52QbYc9Hd3", Redactor()
    kept = brief(Source("remark", b"", redactor), f"{padding}{secret}{secret}\npassword={secret}")
    assert "left out" in kept
    assert secret[:8] not in redactor.redact({"reason": kept})["reason"]
