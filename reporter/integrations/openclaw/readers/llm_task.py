"""Calls of OpenClaw's `llm-task` tool through `POST /tools/invoke`: in a HAR file, or one response body."""

import base64
import json
import re
from datetime import timedelta

from reporter.model.base import Ref
from reporter.model.envelopes import Envelope, Request, Route
from reporter.sources.agents.rows import parse_time
from reporter.sources.bounds import require_short_names
from reporter.sources.json_text import Row, as_object, json_object, json_value, present
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.text.argv import flags_in

_ENDPOINT = re.compile(r"/tools/invoke/?(?:[?#]|$)")
_CARRIES_CREDENTIALS = re.compile("auth|cookie|token|key|secret|passw|credential", re.IGNORECASE)
_SHORTEST_CREDENTIAL = 8
_GATEWAY_ERRORS = {"tool_error", "tool_call_blocked", "not_found", "invalid_request", "unauthorized", "rate_limited"}
_CURL_BODY_FLAGS = {"-d", "--data", "--data-raw", "--data-binary", "--json"}


def _is_response(body: Row) -> bool:
    if "result" in body:
        return "ok" in body and {"json", "provider", "model"} <= body["result"]["details"].keys()
    return body.keys() <= {"ok", "error"} and body["error"]["type"] in _GATEWAY_ERRORS


def _read_response(source: Source) -> None:
    body, command = source.mapping, source.command
    envelope = _envelope(source, source.ref(), source.ref(pointer="/result/details/json"), body)
    call = _call_among(command.argv) if command else None
    if command:
        envelope.at = command.ended_at
    if command and call:
        envelope.request = _request(command.ref, call, body)
    else:
        source.limit("A response body without its request does not show the model or the schema that was asked for.")
    _emit(source, envelope, body)


def _call_among(argv: list[str]) -> Row | None:
    """The request that a captured `curl` had on its command line."""
    for flag, value in flags_in(argv):
        if flag in _CURL_BODY_FLAGS and (call := json_object(value)):
            return call
    return None


def _read_archive(source: Source) -> None:
    entries, calls = source.document["log"]["entries"], 0
    for index, entry in enumerate(entries):
        with source.reading(source.ref(pointer=f"/log/entries/{index}")):
            _learn_credentials(source, entry)
            calls += _read_entry(source, f"/log/entries/{index}", entry)
    if calls < len(entries):
        source.limit(
            f"Only `llm-task` calls are read from a HAR file, and {calls:,} of the {len(entries):,} "
            f"exchanges in `{source.name}` were read."
        )


def _read_entry(source: Source, at: str, entry: Row) -> bool:
    sent, received = entry["request"], entry["response"]
    if sent["method"].upper() != "POST" or not _ENDPOINT.search(sent["url"]):
        return False
    call = json_object((sent.get("postData") or {}).get("text"))
    status, body = int(received["status"]), json_value(_text(received.get("content") or {}))
    succeeded = 200 <= status < 300
    # A call that misnames the tool is still a failed attempt at one.
    if call.get("tool", "llm-task") != "llm-task" and (succeeded or "prompt" not in (call.get("args") or {})):
        return False
    ref = source.ref(pointer=f"{at}/response")
    if not isinstance(body, dict) and succeeded:
        source.damage(ref, "its response body was not saved, or is not JSON")
        return False
    silence = "The answer was not the gateway's." if status > 0 else "No answer came."
    body = as_object(body) or {"error": {"message": silence}}
    envelope = _envelope(source, ref, source.ref(pointer=f"{at}/response/content/text"), body)
    envelope.http_status = status if status > 0 else None
    envelope.request = _request(source.ref(pointer=f"{at}/request"), call, body) if call else None
    if entry.get("startedDateTime"):
        envelope.seconds = max(0.0, (entry.get("time") or 0) / 1000)
        envelope.at = parse_time(entry["startedDateTime"]) + timedelta(seconds=envelope.seconds)
    _emit(source, envelope, body)
    return True


def _envelope(source: Source, ref: Ref, result_ref: Ref, body: Row) -> Envelope:
    error, details = body.get("error") or {}, _details(body)
    error = error if isinstance(error, dict) else {"message": error}
    if error.get("type") == "tool_error":
        source.limit("The gateway answers every failed `llm-task` call alike. The cause is only in its own log.")
    envelope = Envelope(
        ref=ref,
        shape="llm-task",
        ok=body.get("ok"),
        error=error.get("message", "") if error else None,
        error_kind=error.get("type"),
        **present(details, "provider", "model"),
    )
    if "json" in details:
        envelope.final, envelope.final_ref = json.dumps(details["json"], indent=2, ensure_ascii=False), result_ref
        envelope.copies_differ = [] if _text_repeats(body["result"], details["json"]) else ["result"]
        source.limit("`llm-task` does not record token usage, the provider's raw text or the model's weights.")
        source.limit(
            "`llm-task` repeats the route that OpenClaw chose, so a model swapped upstream, at the provider, "
            "cannot be seen."
        )
    return envelope


def _emit(source: Source, envelope: Envelope, body: Row) -> None:
    require_short_names(envelope, "final", "error")
    source.emit(envelope, body)


def _details(body: Row) -> Row:
    return (body.get("result") or {}).get("details") or {}


def _text_repeats(result: Row, value: object) -> bool:
    try:
        return all(json.loads(block["text"]) == value for block in result.get("content") or () if "text" in block)
    except ValueError:
        return False


def _request(ref: Ref, call: Row, body: Row) -> Request:
    arguments, details = call.get("args") or {}, _details(body)
    # The gateway takes a setting of the wrong type as not given.
    provider, model = (_setting(arguments.get(name)) for name in ("provider", "model"))
    request = Request(ref=ref, route=Route(provider=provider, model=model) if provider or model else None)
    if isinstance(arguments.get("schema"), dict) and "json" in details:
        from reporter.sources._json_schema import check_against  # jsonschema takes 128 ms to load.

        request.schema_check = check_against(arguments["schema"], details["json"])
    return request


def _setting(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _learn_credentials(source: Source, entry: Row) -> None:
    """No header is stored, but a reply or another source may repeat what one carries."""
    for message in (entry["request"], entry["response"]):
        named = [*(message.get("headers") or ()), *(message.get("queryString") or ())]
        carriers = [field for field in named if _CARRIES_CREDENTIALS.search(field["name"])]
        for field in carriers:
            value = str(field.get("value") or "").strip()
            secret = value.rpartition(" ")[2] if field["name"].lower().endswith("authorization") else value
            if len(secret) >= _SHORTEST_CREDENTIAL:
                source.sink.learn_name("secret", secret)


def _text(content: Row) -> str | bytes:
    text: str = content.get("text") or ""
    return base64.b64decode(text) if content.get("encoding") == "base64" else text


ARCHIVE = Reader("HAR file", lambda source: isinstance(source.mapping["log"]["entries"], list), _read_archive)
RESPONSE = Reader("llm-task response", lambda source: _is_response(source.mapping), _read_response)
