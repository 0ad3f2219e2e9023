"""agent_traces.json of a proposal folder, and the runtime.json of the gateway that answered its calls."""

from pathlib import PurePosixPath

from reporter.integrations.proposals.readers.folder import RepeatedFacts, folder_of
from reporter.integrations.proposals.records import ProposalEnd, RoleCall, RoleRuntime
from reporter.model.base import Ref, Usage
from reporter.model.bundle import canonical_digest
from reporter.model.provenance import Fact, IntegrityCheck, ToolVersion
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row, json_object, present
from reporter.sources.reader import Reader
from reporter.sources.source import Source

_TRACE_KEYS = {"role", "prompt_digest", "response_digest"}
_RUNTIME_KEYS = {"openclaw_version", "provider", "model", "config_digest", "plugin"}
_CUT_SHORT = {"length", "incomplete"}
_FAILED = {"failed", "transport_failed"}


def _is_traces(source: Source) -> bool:
    traces = source.document
    if traces == []:  # The run failed before its first call.
        return PurePosixPath(source.name).name == "agent_traces.json"
    return isinstance(traces, list) and any(
        isinstance(trace, dict) and trace.keys() >= _TRACE_KEYS for trace in traces[:9]
    )


def _read_traces(source: Source) -> None:
    if not source.document:
        source.emit(ProposalEnd(ref=source.ref(), folder=folder_of(source), failed=True, status="no role call"))
    answered: dict[str, list[tuple[str, Row]]] = {}
    for number, trace in enumerate(source.document):
        pointer = f"/{number}"
        with source.reading(source.ref(pointer=pointer)):
            if not _read_trace(source, pointer, trace).error:
                answered.setdefault(trace["role"], []).append((pointer, trace))
    for role, traces in answered.items():
        with source.reading(source.ref(pointer=traces[-1][0])):
            _copy_answers(RepeatedFacts(source), role, traces)


def _read_trace(source: Source, pointer: str, trace: Row) -> RoleCall:
    role = trace["role"]
    for part, text in (("prompt", "input_json"), ("response", "output_json")):
        # The digest is of the stored string as a JSON value, so it is quoted once more.
        stated, computed = trace[f"{part}_digest"], canonical_digest(trace[text])
        at, against = (source.ref(pointer=f"{pointer}/{key}") for key in (f"{part}_digest", text))
        source.emit(_digest_check(at, f"the {part} digest of the {role} call", stated, computed, against))
    request = json_object(trace["input_json"]).get("args") or {}
    reply = json_object(trace.get("runtime_response_json"))
    details = (reply.get("result") or {}).get("details") or {}
    tokens = Usage(**present(trace, "input_tokens", "output_tokens"))
    call = RoleCall(
        ref=source.ref(pointer=pointer),
        folder=folder_of(source),
        role=role,
        backend=trace["backend"],
        configured=_route(trace),
        requested=request.get("model"),
        returned=_route(details) if details.get("model") else None,
        prompt_digest=trace["prompt_digest"],
        response_digest=trace["response_digest"],
        config_digest=trace.get("runtime_config_digest"),
        at=trace["timestamp"],
        error=_error(trace, reply),
        usage=None if tokens == Usage() else tokens,
    )
    if "schema" in request and not call.error:
        from reporter.sources._json_schema import check_against  # jsonschema takes 128 ms to load.

        call.schema_check = check_against(request["schema"], json_object(trace["output_json"]))
    source.emit(call)
    if "json" in details and not call.error:
        copies, subject = RepeatedFacts(source), f"the answer to call {int(pointer[1:]) + 1} ({role})"
        copies.add(subject, f"{pointer}/output_json", json_object(trace["output_json"]))
        copies.add(subject, f"{pointer}/runtime_response_json", details["json"])
    _describe(source, call, trace)
    return call


def _error(trace: Row, reply: Row) -> str | None:
    status = trace.get("response_status")
    if trace.get("error") or status in _FAILED | _CUT_SHORT:
        return str(trace.get("error") or status)
    if reply and (reply.get("ok") is not True or (reply.get("result") or {}).get("isError")):
        return "gateway error"
    return None


def _describe(source: Source, call: RoleCall, trace: Row) -> None:
    source.emit(Fact(ref=call.ref, label="Model of the roles", value=call.configured))
    source.note_version(call.ref, "openclaw", trace.get("runtime_version"))
    if trace.get("response_scope") == "gateway_validated_json":
        source.limit(
            "Role traces hold the JSON that the gateway validated, and not the model's raw text, its token usage or a "
            "digest of its weights. If the provider served another model under the same name, they cannot show it."
        )
    else:
        source.limit("These role traces name the model that was configured, and not the one that answered.")


def _copy_answers(copies: RepeatedFacts, role: str, traces: list[tuple[str, Row]]) -> None:
    """The parts of a role's answers that the folder's other files repeat."""
    pointer, last = traces[-1]
    at, answer = f"{pointer}/output_json", json_object(last["output_json"])
    if role == "discovery" and "asset_ids" in answer:
        copies.assets(at, answer["asset_ids"])
    if role in {"discovery", "harmonization"} and "rationale" in answer:
        copies.rationale(at, role, answer["rationale"])
    if role == "semantic" and "relationship" in answer:
        copies.judgements(at, [json_object(trace["output_json"]) for _, trace in traces])
    if role == "qa" and "outcome" in answer:
        copies.model_outcome(at, answer["outcome"])
        copies.model_reasons(at, answer["reasons"])
        copies.model_reviewer(f"{pointer}/model", f"{last['backend']}:{last['model']}@{last['model_digest']}")
        prompt = json_object(last["input_json"])
        task = prompt["args"].get("input", {}) if "args" in prompt else prompt
        if recipe := task.get("evidence", {}).get("recipe"):
            copies.recipe(f"{pointer}/input_json", recipe)


def _route(named: Row) -> str:
    return f"{named['provider']}/{named['model']}" if named.get("provider") else named["model"]


def _digest_check(ref: Ref, subject: str, stated: str, computed: str, against: Ref | None = None) -> IntegrityCheck:
    if stated == computed:
        return IntegrityCheck(ref=ref, kind="digest", subject=subject, intact=True)
    return IntegrityCheck(
        ref=ref, kind="digest", subject=subject, intact=False, stated=stated, computed=computed, against=against
    )


def _read_runtime(source: Source) -> None:
    runtime, ref = source.mapping, source.ref(pointer="/config_digest")
    source.emit(RoleRuntime(ref=ref, model=_route(runtime), config_digest=runtime["config_digest"]))
    version = runtime["openclaw_version"]
    source.emit(ToolVersion(ref=source.ref(pointer="/openclaw_version"), tool="openclaw", version=version))
    # Of the config beside it, only the digest is taken.
    if source.path and (config := source.path.with_name("openclaw.json")).is_file():
        computed = canonical_digest(RawContent(config.name, config).document)
        source.emit(_digest_check(ref, "the digest of the runtime's openclaw.json", runtime["config_digest"], computed))
    else:
        source.limit(
            "The runtime's `openclaw.json` is not beside its `runtime.json`, so its digest was not recomputed."
        )


TRACES = Reader("role traces", _is_traces, _read_traces)
RUNTIME = Reader("role runtime", lambda source: source.mapping.keys() >= _RUNTIME_KEYS, _read_runtime)
