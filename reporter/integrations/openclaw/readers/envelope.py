"""What `openclaw agent --json` prints: through a gateway, with `--local`, as `agent exec`, or when it cannot start."""

from typing import Any

from reporter.integrations.openclaw.command_line import agent_arguments
from reporter.model.base import Usage
from reporter.model.envelopes import Envelope, Request, Route
from reporter.model.session import Command, Statement
from reporter.sources.bounds import require_short_names
from reporter.sources.json_text import Row
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.text.argv import arguments_of, simple_commands, values_of
from reporter.text.replies import same_reply

_CUT_SHORT = "⚠️ Reply truncated at the model's output token limit"
_STAND_INS = ("The tool run finished, but no final summary was produced", "⚠️ Turn yielded")
_SILENCE = "NO_REPLY"
_WARNING = "⚠️"
_NOT_A_REPLY = ("isError", "isReasoning", "isCommentary")

Fields = dict[str, Any]


def _shape(document: Row) -> str | None:
    error, result = document.get("error"), document.get("result")
    if isinstance(error, dict) and error.get("type") == "cli_error":
        return "cli-error"
    if {"ok", "status"} <= document.keys() and {"final", "payloads"} & document.keys():
        return "exec"
    if {"runId", "status"} <= document.keys():
        settled = isinstance(result, dict) and {"payloads", "meta"} & result.keys()
        return "gateway" if settled or "summary" in document or document["status"] == "in_flight" else None
    return "local" if "payloads" in document and "durationMs" in document["meta"] else None


def _read(source: Source) -> None:
    document, shape = source.mapping, _shape(source.mapping)
    if shape == "cli-error" and source.command and _runs_no_agent(source.command.argv):
        return
    fields = {"ref": source.ref(), "shape": shape, "run": document.get("runId"), "ok": document.get("ok")}
    fields |= _error(document.get("error")) | {"status": document.get("status")}
    if shape == "exec":
        fields |= _exec_turn(source, document)
    elif shape == "gateway":
        fields |= _embedded_turn(source, document.get("result") or {}, "/result")
    elif shape == "local":
        fields |= _embedded_turn(source, document, "")
    envelope = Envelope.model_validate(fields)
    if source.command:
        _add_what_the_capture_saw(envelope, source.command)
    elif shape == "exec":
        source.limit(
            "An `agent exec` envelope that was saved without `reporter capture` does not show its exit code, "
            "its time, its flags or the model that was asked for."
        )
    _emit(source, envelope)


def _runs_no_agent(argv: list[str]) -> bool:
    """Every OpenClaw command fails in the same shape, and a failed `plugins inspect` is no failed turn."""
    return not agent_arguments(argv) and any(arguments_of("openclaw", words) for words in simple_commands(argv))


def _exec_turn(source: Source, document: Row) -> Fields:
    final, replies = document.get("final") or "", _replies(document)
    spoken, notice, _ = final.partition(_CUT_SHORT)
    return _run_facts(document, document) | {
        "final": spoken.rstrip() if notice else final,
        "final_ref": source.ref(pointer="/final"),
        "parts": max(1, len(replies) - bool(notice)),
        "incomplete": "cut-short" if notice else _stand_in(final),
        "copies_differ": ["reply"] if replies and final.strip() and not same_reply(final, "\n".join(replies)) else [],
    }


def _embedded_turn(source: Source, result: Row, at: str) -> Fields:
    meta = result.get("meta") or {}
    agent = meta.get("agentMeta") or {}
    receipt = agent.get("terminalReceipt") or {}
    fields = _run_facts(agent, meta) | _embedded_reply(source, result, at)
    fields |= _routes(source, meta, f"{at}/meta")
    if meta.get("error"):
        fields |= _error(meta["error"])
    elif not at and (meta.get("aborted") or meta.get("timeoutPhase") or meta.get("stopReason") in {"error", "timeout"}):
        fields["error"] = "The turn did not finish."  # With --local there is no status to say so.
    if receipt.get("runId") and source.mapping.get("runId") not in {None, receipt["runId"]}:
        fields["copies_differ"].append("run id")
    return fields | {
        "run": source.mapping.get("runId") or receipt.get("runId"),
        "agent": _agent_name(agent.get("sessionFile") or ""),
        "seconds": meta["durationMs"] / 1000 if meta.get("durationMs") is not None else None,
        "during": (agent.get("contextBudgetStatus") or {}).get("updatedAt"),
    }


def _embedded_reply(source: Source, result: Row, at: str) -> Fields:
    meta, replies = result.get("meta") or {}, _replies(result)
    visible = meta.get("finalAssistantVisibleText") or ""
    # The runtime's own warnings come after the model's text, and carry no flag.
    spoken = [text for index, text in enumerate(replies) if not (text.startswith(_WARNING) and (index or visible))]
    stand_in = _stand_in(spoken[-1] if spoken else visible)
    final = visible if visible and not stand_in else "\n".join(spoken) or visible
    cut_short = meta.get("stopReason") == "length" or any(text.startswith(_CUT_SHORT) for text in replies)
    compared = spoken and not final.startswith(_WARNING)
    differs = compared and not any(same_reply(text, final, ending=True) for text in ("\n".join(spoken), *spoken))
    return {
        "final": final,
        "final_ref": source.ref(pointer=f"{at}/meta/finalAssistantVisibleText" if visible else f"{at}/payloads"),
        "parts": 1 if visible else max(1, len(spoken)),
        "incomplete": "cut-short" if cut_short else stand_in,
        "copies_differ": ["reply"] if differs else [],
    }


def _routes(source: Source, meta: Row, at: str) -> Fields:
    receipt = (meta.get("agentMeta") or {}).get("terminalReceipt") or {}
    trace = meta.get("executionTrace") or {}
    asked, pointer = receipt.get("requested"), f"{at}/agentMeta/terminalReceipt/requested"
    # A receipt is written for each attempt, so after a fallback it names the substitute as requested.
    if trace.get("fallbackUsed") and trace.get("attempts"):
        asked, pointer = trace["attempts"][0], f"{at}/executionTrace/attempts/0"
    route = asked and Route(provider=asked.get("provider"), model=asked.get("model"))
    return {
        "request": Request(ref=source.ref(pointer=pointer), route=route) if route else None,
        "fell_back": bool(trace.get("fallbackUsed")),
        "upstream_model": (receipt.get("effective") or {}).get("responseModel"),
    }


def _run_facts(agent: Row, meta: Row) -> Fields:
    return {
        "session": agent.get("sessionId") or None,
        "provider": agent.get("provider"),
        "model": agent.get("model"),
        "tool_calls": (meta.get("toolSummary") or {}).get("calls"),
        "usage": _usage(agent["usage"], agent.get("costUsd")) if agent.get("usage") else None,
    }


def _usage(usage: Row, cost: float | None) -> Usage:
    spent, total = (usage.get("input") or 0) + (usage.get("output") or 0), usage.get("total")
    return Usage(
        input_tokens=usage.get("input"),
        cache_read_tokens=usage.get("cacheRead"),
        cache_write_tokens=usage.get("cacheWrite"),
        output_tokens=usage.get("output"),
        # Older gateways give the last call's total beside the whole turn's input and output.
        total_tokens=total if total and total >= spent else None,
        cost_usd=cost or (usage.get("cost") or {}).get("total") or None,
    )


def _replies(result: Row) -> list[str]:
    payloads = (payload for payload in result.get("payloads") or () if not any(map(payload.get, _NOT_A_REPLY)))
    return [payload["text"] for payload in payloads if (payload.get("text") or "").strip()]


def _stand_in(text: str) -> str | None:
    return "stand-in" if text.startswith(_STAND_INS) or text.strip() == _SILENCE else None


def _error(error: Row | str | None) -> Fields:
    if isinstance(error, dict):
        return {"error": error.get("message") or "", "error_kind": error.get("kind") or error.get("type")}
    return {"error": error or None}


def _agent_name(session_file: str) -> str | None:
    """From a session key, `agent:NAME:…`, or from a path, `…/agents/NAME/sessions/FILE`."""
    if session_file.startswith("agent:"):
        return session_file.split(":")[1]
    folders = session_file.replace("\\", "/").split("/")[-4:-1]
    return folders[1] if folders[::2] == ["agents", "sessions"] else None


def _add_what_the_capture_saw(envelope: Envelope, command: Command) -> None:
    envelope.at, envelope.exit_code = command.ended_at, command.exit_code
    words = agent_arguments(command.argv)
    envelope.wrapped = words is None or len(simple_commands(command.argv)) > 1
    if envelope.seconds is None and command.at and command.ended_at:
        envelope.seconds = (command.ended_at - command.at).total_seconds()
    words = words or command.argv
    # A shell may have filled in a variable, whose value the line does not show.
    if (models := values_of("--model", words)) and not {"$", "`"} & set(models[-1]):
        fallbacks = [Route.parse(name) for name in values_of("--fallback", words)]
        envelope.request = Request(ref=command.ref, route=Route.parse(models[-1]), fallbacks=fallbacks)


def _emit(source: Source, envelope: Envelope) -> None:
    require_short_names(envelope, "final", "error")
    source.emit(envelope, source.document)
    if envelope.final and envelope.final.strip() and envelope.incomplete != "stand-in":
        source.emit(
            Statement(
                ref=envelope.final_ref or envelope.ref,
                session=envelope.session,
                step=source.command.end_step if source.command else source.next_step(),
                at=envelope.at or envelope.during,
                speaker="envelope",
                text=envelope.final,
                ends_turn=True,
            )
        )


READER = Reader("OpenClaw envelope", lambda source: _shape(source.mapping), _read)
