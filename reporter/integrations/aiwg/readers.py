"""AIWG's registry of providers, for the profiles under which it starts a program as a worker."""

import re

from reporter.integrations.aiwg.records import Control, WorkerProfile
from reporter.sources.bounds import require_short_names
from reporter.sources.json_text import Row, pointer_token
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.text.argv import program_name

# The first dispatches work, and the second only describes how it would be done.
_ADAPTERS = ("workerAdapter", "workerHealthAdapter")
_GRADES = re.compile(r"([A-Z](?:\+[A-Z]){0,5}):")
_NEWEST_ADAPTER = 1


def _adapters(document: Row) -> list[tuple[str, str, Row]]:
    providers = {name: provider for name, provider in document["providers"].items() if isinstance(provider, dict)}
    keys = {name: next((key for key in _ADAPTERS if provider.get(key)), None) for name, provider in providers.items()}
    return [(name, key, providers[name][key]) for name, key in keys.items() if key]


def _read(source: Source) -> None:
    for provider, key, adapter in _adapters(source.mapping):
        at = f"/providers/{pointer_token(provider)}/{key}"
        with source.reading(source.ref(pointer=at)):
            _read_adapter(source, at, adapter)


def _read_adapter(source: Source, at: str, adapter: Row) -> None:
    if not (adapter.get("invocation") or {}).get("executable"):
        return  # It is reached through an API, so no captured command can be held against it.
    if adapter.get("version", 1) > _NEWEST_ADAPTER:
        source.note_newer(f"Adapter format {adapter['version']}")
    profiles = adapter.get("invocationProfiles") or {}
    through_a_shell = {name: terms for name, terms in profiles.items() if terms.get("transport", "shell") == "shell"}
    for name, profile in (through_a_shell or {"default": {}}).items():
        record = _profile(source, at, adapter, name, profile)
        require_short_names(record)
        source.emit(record)


def _profile(source: Source, at: str, adapter: Row, name: str, profile: Row) -> WorkerProfile:
    invocation, health = adapter["invocation"], profile.get("health") or {}
    own = f"{at}/invocationProfiles/{pointer_token(name)}" if profile else at
    controls = [_control(*entry) for entry in sorted((profile.get("controls") or {}).items())]
    return WorkerProfile(
        ref=source.ref(pointer=own),
        name=name,
        program=program_name(invocation["executable"]),
        versions=profile.get("supportedVersions") or adapter.get("supportedVersions"),
        versions_ref=source.ref(pointer=f"{own if profile.get('supportedVersions') else at}/supportedVersions"),
        argv=invocation.get("argv") or [],
        argv_ref=source.ref(pointer=f"{at}/invocation/argv"),
        env_allowed=profile.get("envAllowlist") or invocation.get("envAllowlist") or [],
        sandbox_modes=(adapter.get("capabilities") or {}).get("sandboxModes") or [],
        qualification=(adapter.get("qualification") or {}).get("status"),
        health_qualification=(health.get("qualification") or {}).get("status"),
        grades=health.get("evidenceGrades") or sorted({grade for control in controls for grade in control.grades}),
        controls=controls,
    )


def _control(name: str, control: Row) -> Control:
    grades = _GRADES.match(control.get("evidence") or "")
    return Control(
        name=name,
        support=control["support"],
        grades=grades[1].split("+") if grades else [],
        available=not (control.get("mapping") or "").startswith("unavailable"),
    )


READER = Reader("AIWG profile registry", lambda source: _adapters(source.mapping), _read)
