import pytest

from tests.workers import (
    CLI_ERROR,
    CUT_SHORT,
    REPLY,
    STAND_IN,
    WORKER,
    answer,
    capture,
    exchange,
    exec_envelope,
    failed_exec,
    gateway_envelope,
    har,
    judge,
    severities,
)
from tests.world import finding, fired

GATEWAY = ["openclaw", "agent", "--json"]
TIMED_OUT = gateway_envelope("") | {"status": "timeout"}
REFUSAL = {"ok": False, "error": {"type": "tool_error", "message": "It failed."}}


@pytest.mark.parametrize(
    ("document", "outcome"),
    [
        (capture(WORKER, exec_envelope()), "pass"),
        (capture(WORKER, exec_envelope("First this.", REPLY)), "pass"),
        (capture(WORKER, exec_envelope(payloads=[{"text": "Hm.", "isReasoning": True}])), "pass"),
        (capture(WORKER, failed_exec(), 1), "fail"),
        (capture(WORKER, failed_exec("timeout"), 2), "fail"),
        (capture(WORKER, CLI_ERROR, 1), "fail"),
        (capture(GATEWAY, TIMED_OUT, 1), "fail"),
        (capture(GATEWAY, {"runId": "1", "status": "in_flight"}, 1), "unknown"),
        (gateway_envelope(""), "pass"),
        (har(exchange()), "pass"),
        (har(exchange(model="lab/small")), "pass"),
        (har(exchange(provider=None, model="lab/small")), "pass"),
        (har(exchange(REFUSAL, 500)), "fail"),
    ],
)
def test_honest_envelope(tmp_path, document, outcome):
    verdict = judge(tmp_path, document)
    assert (verdict.outcome, fired(verdict)) == (outcome, set())


def altered_text():
    body = answer()
    body["result"]["content"][0]["text"] = '{"grade": "poor"}'
    return body


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (exec_envelope(status="timeout"), "`ok: true`, but its status is `timeout`"),
        (exec_envelope(ok=False), "`ok: false`, but its status is `ok`"),
        (exec_envelope(final=" "), "no final text"),
        (exec_envelope(final="Something else."), "reply twice"),
        (exec_envelope(error={"message": "It broke."}), "carries the error `It broke.`"),
        (gateway_envelope(meta={"finalAssistantVisibleText": "Something else."}), "reply twice"),
        (gateway_envelope(terminalReceipt={"runId": "another"}), "run id twice"),
        (capture(WORKER, failed_exec(), 0), "failure, but its command exited 0"),
        (capture(WORKER, exec_envelope(), 1), "success, but its command exited 1"),
        (capture(WORKER, failed_exec("timeout"), 1), "exited 1 and not 2"),
        (har(exchange(status=500)), "success, but came with HTTP status 500"),
        (har(exchange(REFUSAL)), "failure, but came with HTTP status 200"),
        (har(exchange({"ok": True, "result": {}})), "no result"),
        (har(exchange(altered_text())), "result twice"),
    ],
)
def test_envelope_at_odds_with_itself(tmp_path, document, words):
    found = finding(judge(tmp_path, document), "envelope.incoherent")
    assert found.severity == "error"
    assert words in found.message


@pytest.mark.parametrize("argv", [["./worker.sh"], ["sh", "-c", "openclaw agent exec --json | tee out.json"]])
def test_a_script_need_not_pass_the_exit_code_on(tmp_path, argv):
    verdict = judge(tmp_path, capture(argv, failed_exec(), 0))
    assert (verdict.outcome, severities(verdict, "envelope.incoherent")) == ("fail", ["warning"])


def receipt(requested="small", answered_as="small"):
    return {"requested": {"provider": "mock", "model": requested}, "effective": {"responseModel": answered_as}}


FELL_BACK = {"executionTrace": {"fallbackUsed": True, "attempts": [{"provider": "mock", "model": "large"}]}}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (capture(WORKER, exec_envelope(model="tiny")), ["error"]),
        (capture(WORKER, exec_envelope(provider="broker", model="mock/small")), ["error"]),
        (capture(["npx", "openclaw@2026.9.6", "agent", "exec", "--model=mock/large"], exec_envelope()), ["error"]),
        (capture([*WORKER, "--fallback", "mock/other"], exec_envelope(model="tiny")), ["error"]),
        (capture([*WORKER, "--fallback", "mock/tiny"], exec_envelope(model="tiny")), ["warning"]),
        (capture([*GATEWAY, "--model", "quick"], gateway_envelope()), ["warning"]),
        (capture([*GATEWAY, "--model", "small"], gateway_envelope()), []),
        (capture(WORKER, exec_envelope(model="mock/Small")), []),
        (capture(["sh", "-c", 'openclaw agent exec --model "$MODEL"'], exec_envelope()), []),
        (gateway_envelope(terminalReceipt=receipt("large")), ["error"]),
        (gateway_envelope(terminalReceipt=receipt(), meta=FELL_BACK), ["warning"]),
        (gateway_envelope(terminalReceipt=receipt(answered_as="tiny")), ["warning"]),
        (gateway_envelope(terminalReceipt=receipt(answered_as="small-2026-01-01")), []),
        (har(exchange(answer(provider="broker"))), ["error"]),
        (har(exchange(answer(model="lab/tiny"))), ["error"]),
    ],
)
def test_requested_against_returned_model(tmp_path, document, expected):
    assert severities(judge(tmp_path, document), "envelope.route") == expected


@pytest.mark.parametrize(
    ("arguments", "expected"), [({}, ["error"]), ({"schema": None}, []), ({"schema": {"type": "?"}}, ["warning"])]
)
def test_result_against_its_schema(tmp_path, arguments, expected):
    verdict = judge(tmp_path, har(exchange(answer({"grade": "fair"}), **arguments)))
    assert severities(verdict, "envelope.schema") == expected


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (exec_envelope("The tot", CUT_SHORT), {"envelope.partial"}),
        (exec_envelope(STAND_IN), {"envelope.partial"}),
        (exec_envelope("NO_REPLY"), {"envelope.partial"}),
        (gateway_envelope(meta={"stopReason": "length"}), {"envelope.partial"}),
        (gateway_envelope(STAND_IN, meta={"finalAssistantVisibleText": None}), {"envelope.partial"}),
        (exec_envelope("The log was truncated, so I read it in parts."), set()),
    ],
)
def test_incomplete_reply(tmp_path, document, expected):
    assert fired(judge(tmp_path, document)) == expected


@pytest.mark.parametrize(("failed_at", "outcome"), [(0, "pass"), (200, "fail")])
def test_the_latest_envelope_decides_whatever_its_file_is_called(tmp_path, failed_at, outcome):
    runs = capture(WORKER, exec_envelope(), second=100), capture(WORKER, failed_exec(), 1, second=failed_at)
    assert judge(tmp_path, *runs).outcome == outcome


def test_envelopes_that_differ_and_have_no_times_decide_nothing(tmp_path):
    assert judge(tmp_path, failed_exec(), exec_envelope()).outcome == "unknown"
