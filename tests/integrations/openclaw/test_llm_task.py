import base64
import json

import pytest

from reporter import api
from tests.workers import SCHEMA, answer, capture, exchange, har, judge, records, save
from tests.world import fired

FAILURE = {"ok": False, "error": {"type": "tool_error", "message": "tool execution failed"}}


def test_says_what_a_call_cannot_show(tmp_path):
    limits = " ".join(each.text for each in records(tmp_path, har(exchange())).limits)
    assert all(words in limits for words in ("usage", "raw text", "weights", "upstream"))


def test_credentials_in_headers_are_masked_even_where_the_reply_repeats_them(tmp_path):
    bearer, key = "-".join(["plain", "garden", "words"]), "-".join(["other", "quiet", "phrase"])
    headers = [("Authorization", f"Bearer {bearer}"), ("X-Api-Key", key), ("Accept", "application/json")]
    entry = exchange(answer({"grade": "good", "note": f"{bearer} {key} application/json"}), headers=headers)
    api.save(api.collect(save(tmp_path, har(entry))), tmp_path / "out")
    stored = (tmp_path / "out/bundle.json").read_text()
    assert [bearer in stored, key in stored, "application/json" in stored] == [False, False, True]


def test_other_exchanges_are_counted_and_passed_over(tmp_path):
    page = exchange()
    page["request"] |= {"method": "GET", "url": "http://127.0.0.1:18789/readyz"}
    found = records(tmp_path, har(page, exchange({"ok": True, "result": {}}, tool="sessions_list"), exchange()))
    assert [each.ref.pointer for each in found.envelopes] == ["/log/entries/2/response"]
    assert any("1 of the 3" in each.text for each in found.limits)


def test_body_in_base64(tmp_path):
    entry = exchange()
    entry["response"]["content"] = {
        "encoding": "base64",
        "text": base64.b64encode(json.dumps(answer()).encode()).decode(),
    }
    assert judge(tmp_path, har(entry)).outcome == "pass"


@pytest.mark.parametrize(
    ("status", "text", "outcome", "rules"),
    [(502, "<h1>Bad gateway</h1>", "fail", set()), (0, "", "fail", set()), (200, "", "unknown", {"source.damaged"})],
)
def test_answer_that_is_not_the_gateways(tmp_path, status, text, outcome, rules):
    entry = exchange()
    entry["response"] = {"status": status, "content": {"text": text}}
    verdict = judge(tmp_path, har(entry))
    assert (verdict.outcome, fired(verdict)) == (outcome, rules)


def test_a_damaged_entry_loses_no_other(tmp_path):
    found = records(tmp_path, har({"request": 3}, exchange()))
    assert (len(found.damage), len(found.envelopes)) == (1, 1)


@pytest.mark.parametrize(
    ("body", "outcome"),
    [(answer(), "pass"), (FAILURE, "fail"), ({"error": {"type": "unauthorized", "message": "No."}}, "fail")],
)
def test_bare_body(tmp_path, body, outcome):
    verdict = judge(tmp_path, body)
    assert (verdict.outcome, fired(verdict)) == (outcome, set())


def test_request_on_a_captured_curl_line(tmp_path):
    argv = ["curl", "--json", json.dumps({"tool": "llm-task", "args": {"schema": SCHEMA}}), "127.0.0.1/tools/invoke"]
    assert fired(judge(tmp_path, capture(argv, answer({"grade": "fair"})))) == {"envelope.schema"}
