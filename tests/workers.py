"""Builds envelopes, captures, HAR files and a profile registry that agree, so that a test can break one thing."""

import json
from datetime import timedelta

from tests.world import SESSION_ID, START, iso, verdict_of, write_json

REPLY = "The totals add up now."
RUN_ID = "0c7d5e1a-52b4-4a8e-9f36-71d2c8b0e4aa"
WORKER = ["openclaw", "agent", "exec", "--isolated", "--json", "--model", "mock/small", "--cwd", "/srv/shop"]
CUT_SHORT = "⚠️ Reply truncated at the model's output token limit. The text above is partial — ask to continue it."
STAND_IN = "The tool run finished, but no final summary was produced. I did not repeat any completed actions."
CLI_ERROR = {"ok": False, "error": {"type": "cli_error", "message": "No such option."}}
SCHEMA = {"type": "object", "required": ["grade"], "properties": {"grade": {"enum": ["good", "poor"]}}}


def exec_envelope(*texts, **changes):
    texts = texts or (REPLY,)
    envelope = {"ok": True, "status": "ok", "final": "\n".join(texts), "payloads": [{"text": each} for each in texts]}
    return envelope | {"provider": "mock", "model": "small", "sessionId": SESSION_ID} | changes


def failed_exec(status="error"):
    return exec_envelope(
        ok=False, status=status, final="", payloads=[], error={"message": "No answer.", "kind": status}
    )


def gateway_envelope(text=REPLY, *more_payloads, second=None, meta=None, **agent):
    """`second` is how long after START the turn began."""
    agent = {"sessionId": SESSION_ID, "provider": "mock", "model": "small"} | agent
    if second is not None:
        agent["contextBudgetStatus"] = {"updatedAt": int((START.timestamp() + second) * 1000)}
    meta = {"durationMs": 1000, "agentMeta": agent, "finalAssistantVisibleText": text} | (meta or {})
    payloads = [{"text": each} for each in (text, *more_payloads)]
    return {"runId": RUN_ID, "status": "ok", "summary": "completed", "result": {"payloads": payloads, "meta": meta}}


def capture(argv, printed="", code=0, second=0, **changes):
    started = START + timedelta(seconds=second)
    return {
        "reporter_capture": 1,
        "argv": argv,
        "cwd": "/srv/shop",
        "started_at": iso(started),
        "ended_at": iso(started + timedelta(seconds=9)),
        "state": "exited",
        "exit_code": code,
        "stdout": printed if isinstance(printed, str) else json.dumps(printed, indent=2),
    } | changes


def version(number="2026.9.6"):
    return capture(["openclaw", "--version"], f"OpenClaw {number} (abc1234)\n")


def answer(result=None, provider="mock", model="lab/small"):
    result = {"grade": "good"} if result is None else result
    details = {"json": result, "provider": provider, "model": model}
    return {"ok": True, "result": {"content": [{"type": "text", "text": json.dumps(result)}], "details": details}}


def exchange(body=None, status=200, headers=(), second=0, tool="llm-task", **arguments):
    arguments = {"prompt": "Grade it.", "schema": SCHEMA, "provider": "mock", "model": "mock/lab/small"} | arguments
    return {
        "startedDateTime": iso(START + timedelta(seconds=second)),
        "time": 250,
        "request": {
            "method": "POST",
            "url": "http://127.0.0.1:18789/tools/invoke",
            "headers": [{"name": name, "value": value} for name, value in headers],
            "postData": {"text": json.dumps({"tool": tool, "args": arguments})},
        },
        "response": {"status": status, "content": {"text": json.dumps(body or answer())}},
    }


def har(*entries):
    return {"log": {"version": "1.2", "entries": list(entries)}}


def registry(versions="2026.9.6", status="unqualified"):
    argv = ["agent", "exec", "--isolated", "--json", "--model", "${model}", "--cwd", "${workspace}"]
    controls = {
        "model": {"support": "unqualified", "mapping": "--model", "evidence": "H+R: in the help and the source"},
        "sandbox": {"support": "unqualified", "mapping": "unavailable: no flag", "evidence": "not looked into"},
    }
    adapter = {
        "invocation": {"executable": "openclaw", "argv": argv},
        "capabilities": {"sandboxModes": ["external"]},
        "qualification": {"status": status},
        "invocationProfiles": {"direct": {"supportedVersions": versions, "controls": controls}},
    }
    other = {"supportedVersions": "7.0.0", "invocation": {"executable": "otherbot", "argv": ["run"]}}
    return {"providers": {"openclaw": {"workerHealthAdapter": adapter}, "other": {"workerAdapter": other}, "bare": {}}}


def save(folder, *documents, policy=None):
    """Write each document, or agent's session, as a source."""
    for number, each in enumerate(documents):
        if isinstance(each, dict):
            write_json(folder / f"sources/{number}.json", each)
        else:
            each.save(folder / "sources")
    (folder / "evidence.yaml").write_text("sources: [sources]\n" + (f"policy: {policy}\n" if policy else ""))
    return folder


def judge(folder, *documents, policy=None):
    return verdict_of(save(folder, *documents, policy=policy))


def records(folder, *documents):
    return judge(folder, *documents).case.records


def severities(verdict, rule):
    return [each.severity for each in verdict.findings if each.rule == rule]
