"""VectorStep's declarations: pipeline YAML, step-library YAML, and the API's document of a pipeline."""

import hashlib
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter

from reporter.integrations.vectorstep.records import LibraryStep, Misspelling, Pipeline, PipelineStep, Verifier
from reporter.model.base import Ref
from reporter.model.limits import MAX_YAML_BYTES
from reporter.sources.json_text import Row
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.storage.yaml_text import YamlSyntaxError, line_of, load_yaml

Keys = tuple[str | int, ...]
Locate = Callable[[Keys], Ref]

_GROUPS = ("parallel", "fan_out")
_EXECUTORS = {"gateway", "openclaw", "webhook", "notify", "human", "pipeline"}
_GATE_KEYS = ("grounding", "calibration", "deterministic_checks", "verifier", "confidence_threshold")
_SIMILARITY = 0.85
_TOP_KEY = re.compile(rb"""(?:^|[\r\n])(?:\xef\xbb\xbf)?["']?(steps|executor)["']?[ \t]*:""")
_STEP_KEY = re.compile(rb"""\b(?:executor|use)["']?[ \t]*:""")


def _declaration(source: Source, key: bytes) -> Row:
    """The source as a mapping, if `key` is among its top-level keys."""
    if key not in _TOP_KEY.findall(source.head) or not _STEP_KEY.search(source.head):
        return {}
    named_as_yaml = source.name.lower().endswith((".yaml", ".yml"))
    if not named_as_yaml and source.size > MAX_YAML_BYTES:
        return {}
    try:
        source.yaml = _load_as_vectorstep(source.whole(), source.name)
    except YamlSyntaxError as error:
        # A page of documentation may quote a pipeline, and is not a damaged one.
        source.syntax_error = error.problem.removeprefix(source.name).strip(",:. ") if named_as_yaml else None
        return {}
    return source.yaml if isinstance(source.yaml, dict) else {}


def _load_as_vectorstep(data: bytes, name: str) -> Any:
    """VectorStep's parser lets a repeated key replace the earlier one, and one of its own samples has one."""
    from ruamel.yaml.constructor import RoundTripConstructor  # It takes 125 ms to load.

    class LastKeyWins(RoundTripConstructor):
        def check_mapping_key(self, *_: Any, **__: Any) -> bool:
            return True

    return load_yaml(data, name, LastKeyWins)


def _is_pipeline(source: Source) -> bool:
    steps = _declaration(source, b"steps")["steps"]
    # Other tools have steps with an executor too, but no trigger that matches, schedule or prompt template.
    marked = "match" in (source.yaml.get("trigger") or ()) or "schedule" in source.yaml
    return any(
        "prompt_template" in step or (marked and step.keys() & {"executor", "use", *_GROUPS}) or _is_step(step)
        for step in steps
        if isinstance(step, dict)
    )


def _is_step(step: Row) -> bool:
    return "executor" in step and (step["executor"] in _EXECUTORS or "executor_config" in step)


def _is_library_step(source: Source) -> bool:
    step = _declaration(source, b"executor")
    return _is_step(step) and "name" in step and "steps" not in step


def _by_line(source: Source) -> Locate:
    return lambda keys: source.ref(line_of(source.yaml, *keys))


def _read_pipeline(source: Source) -> None:
    _emit_pipeline(source, source.yaml, _by_line(source))


def _read_library_step(source: Source) -> None:
    source.emit(LibraryStep(**dict(_step(source.yaml, ("name",), (), _by_line(source)))))


def _read_api_document(source: Source) -> None:
    config = source.mapping["config"]
    try:
        written = _load_as_vectorstep(source.mapping["yaml"].encode(errors="replace"), source.name)
    except YamlSyntaxError:
        written = {}
        source.damage(source.ref(pointer="/yaml"), "it is not valid YAML")
    pipeline = _restore(config, written)
    _emit_pipeline(source, pipeline, lambda keys: source.ref(pointer="/".join(map(str, ("/config", *keys)))))


def _restore(resolved: Row, written: Row) -> Row:
    """The API's config has its library steps filled in. Only its YAML still has the keys that were dropped."""
    merged = {key: value for key, value in written.items() if key != "use"} | resolved
    for group in _GROUPS:
        if group in resolved and group in written:
            merged[group] = _restore(resolved[group], written[group])
    if "steps" in resolved and len(resolved["steps"]) == len(written.get("steps", ())):
        merged["steps"] = list(map(_restore, resolved["steps"], written["steps"]))
    return merged


def _emit_pipeline(source: Source, declared: Row, locate: Locate) -> None:
    steps = []
    for position, entry in enumerate(declared["steps"]):
        with source.reading(locate(("steps", position))):
            steps.append(_entry(entry, ("steps", position), locate))
    source.emit(
        Pipeline(
            ref=locate(("name",)),
            name=declared["name"],
            stage=declared.get("stage") or "testing",
            has_budget=bool(declared.get("budget")),
            durable=bool(declared.get("durable")),
            steps=steps,
        )
    )


def _entry(entry: Row, at: Keys, locate: Locate) -> PipelineStep:
    kind = next((group for group in _GROUPS if group in entry), None)
    if kind is None:
        return _step(entry, at, at, locate)
    # A gate written beside the group's key is dropped like one inside it, so both are kept for the check.
    beside = {key: entry[key] for key in _GATE_KEYS[:3] if key in entry and key not in entry[kind]}
    group = _step(beside | dict(entry[kind].items()), at, (*at, kind), locate)
    branches = [
        _step(branch, (*at, kind, "steps", number), (*at, kind, "steps", number), locate)
        for number, branch in enumerate(entry[kind]["steps"] if kind == "parallel" else ())
    ]
    places = group.places | {key: locate((*at, key)) for key in beside}
    return group.model_copy(update={"kind": kind, "branches": branches, "places": places})


def _step(declared: Row, start: Keys, at: Keys, locate: Locate) -> PipelineStep:
    keys = {key: _FIELDS[key] for key in _FIELDS if key in declared}
    fields = {field: read(declared[key]) for key, (field, read) in keys.items()}
    return PipelineStep.model_validate(
        {"name": declared.get("use")}
        | fields
        | {
            "ref": locate(start),
            "use": declared.get("use"),
            "places": {field: locate((*at, key)) for key, (field, _) in keys.items()},
            "misspellings": list(_misspellings(declared, at, locate)),
        }
    )


def _misspellings(declared: Row, at: Keys, locate: Locate) -> Iterator[Misspelling]:
    blocks: list[tuple[Keys, Row, tuple[str, ...]]] = [(at, declared, _GATE_KEYS)]
    blocks += [((*at, key), declared.get(key) or {}, ("enforce",)) for key in ("grounding", "calibration")]
    for keys, block, gates in blocks:
        absent = [gate for gate in gates if gate not in block]
        for key in block:
            for meant in get_close_matches(str(key).lower(), absent, n=1, cutoff=_SIMILARITY):
                yield Misspelling(ref=locate((*keys, key)), key=key, meant=meant)


def _same(value: object) -> object:
    return value


def _mode(block: Row | None) -> str | None:
    # Validation reads `yes` and `on` as true, as VectorStep's does.
    if block is None:
        return None
    return "enforced" if TypeAdapter(bool).validate_python(block.get("enforce", False)) else "shadow"


def _verifier(block: Row | None) -> Verifier | None:
    if block is None:
        return None
    settings = dict(block.items()) | dict((block.get("trigger") or {}).items())
    return Verifier.model_validate({key: settings[key] for key in Verifier.model_fields if key in settings})


def _prompt_hash(template: str | None) -> str | None:
    text = "\n".join(line.rstrip() for line in (template or "").splitlines()).strip("\n")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12] if text else None


_FIELDS: dict[str, tuple[str, Callable[[Any], object]]] = {
    **{
        key: (key, _same) for key in ("name", "executor", "confidence_threshold", "on_low_confidence", "join", "weight")
    },
    "on_failure": ("on_failure", lambda given: given if isinstance(given, str) else given.get("policy", "abort")),
    "when": ("when", lambda condition: condition is not None),
    "verifier": ("verifier", _verifier),
    "grounding": ("grounding", _mode),
    "calibration": ("calibration", _mode),
    "deterministic_checks": ("deterministic_checks", lambda checks: [check["name"] for check in checks or ()]),
    "prompt_template": ("prompt_hash", _prompt_hash),
}
"""Each key that matters to a gate, with the field that it sets and how to read it."""

PIPELINE = Reader("VectorStep pipeline", _is_pipeline, _read_pipeline)
LIBRARY_STEP = Reader("VectorStep library step", _is_library_step, _read_library_step)
API_PIPELINE = Reader(
    "VectorStep pipeline (API)",
    lambda source: "yaml" in source.mapping and source.mapping["config"].keys() >= {"name", "steps"},
    _read_api_document,
)
