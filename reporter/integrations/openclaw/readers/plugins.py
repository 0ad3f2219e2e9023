"""OpenClaw's plugins: as configured, as listed, and as a probe of their hooks found them."""

from functools import lru_cache
from typing import Any

from reporter.model.base import Ref
from reporter.model.probes import HookProbe, LoadPath, Plugin, PluginConfig
from reporter.sources.json_text import Row, pointer_token, present
from reporter.sources.reader import Reader
from reporter.sources.source import Source

_JSON5_LIMIT = 1 << 16


def _plugin(ref: Ref, plugin: Row, listing: Row) -> Plugin:
    hooks = [*(listing.get("typedHooks") or []), *(listing.get("customHooks") or [])]
    tools = [name for tool in listing.get("tools") or [] for name in tool["names"]]
    duplicates = (
        diagnostic["message"]
        for diagnostic in listing.get("diagnostics") or []
        if diagnostic.get("pluginId") == plugin["id"] and "duplicate plugin id" in diagnostic.get("message", "")
    )
    return Plugin(
        ref=ref,
        id=plugin["id"],
        status=plugin["status"],
        root=plugin.get("rootDir"),
        hooks=sorted({*(plugin.get("hookNames") or []), *(hook["name"] for hook in hooks)}),
        tools=sorted({*(plugin.get("toolNames") or []), *tools}),
        duplicate=next(duplicates, None),
        **present(plugin, "version", "imported", "error"),
    )


def _read_inspection(source: Source) -> None:
    source.emit(_plugin(source.ref(pointer="/plugin"), source.document["plugin"], source.document))


def _read_list(source: Source) -> None:
    for index, plugin in enumerate(source.document["plugins"]):
        ref = source.ref(pointer=f"/plugins/{index}")
        with source.reading(ref):
            # Dozens of plugins ship with OpenClaw; those that are switched off say nothing about a run.
            if plugin.get("origin") != "bundled" or plugin["status"] != "disabled":
                source.emit(_plugin(ref, plugin, source.document))


def _read_hook_probe(source: Source) -> None:
    probe = source.document
    guidance = probe.get("guidancePrefix")
    source.emit(
        HookProbe(
            ref=source.ref(),
            hooks=probe["registeredHooks"],
            env={name: str(value) for name, value in (probe.get("exportedEnv") or {}).items() if value is not None},
            result_keys=probe.get("resultKeys") or [],
            guidance_length=probe.get("guidanceLength"),
            guidance_start=guidance and guidance.partition("\n")[0],
        )
    )
    source.limit(
        "A hook probe shows what the plugin returns when a script calls it, not the prompt that the model got."
    )


@lru_cache(maxsize=1)  # It is asked twice, and the parser is pure Python.
def _json5(text: bytes) -> Any:
    import json5  # 17 ms, and only a configuration with comments needs it.

    return json5.loads(text.decode("utf-8-sig"))


def _plugins_section(source: Source) -> Row | None:
    """The `plugins` part of openclaw.json, which is JSON5. Nothing else of that file is ever stored."""
    config = source.mapping
    if not config and not source.first_rows and source.size <= _JSON5_LIMIT and b"plugins" in source.head:
        config = _json5(source.head) if source.head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in {b"{", b"/"} else {}
    plugins: Row = config["plugins"]
    return plugins if any(isinstance(plugins.get(name), dict) for name in ("entries", "load", "slots")) else None


def _read_config(source: Source) -> None:
    plugins = _plugins_section(source) or {}
    source.sink.learn(source.head.decode(errors="replace"))
    for name, entry in (plugins.get("entries") or {}).items():
        ref = source.ref(pointer=f"/plugins/entries/{pointer_token(name)}")
        source.emit(PluginConfig(ref=ref, id=name, enabled=entry.get("enabled"), settings=entry.get("config") or {}))
    for index, path in enumerate((plugins.get("load") or {}).get("paths") or []):
        source.emit(LoadPath(ref=source.ref(pointer=f"/plugins/load/paths/{index}"), path=path))


INSPECTION = Reader(
    "OpenClaw plugin inspection",
    lambda source: "typedHooks" in source.mapping and "id" in source.mapping["plugin"],
    _read_inspection,
    printed_by="openclaw",
)
LIST = Reader(
    "OpenClaw plugin list",
    lambda source: isinstance(source.mapping["plugins"], list) and {"registry", "diagnostics"} & source.mapping.keys(),
    _read_list,
    printed_by="openclaw",
)
HOOK_PROBE = Reader("hook probe", lambda source: "registeredHooks" in source.mapping, _read_hook_probe)
CONFIG = Reader("OpenClaw configuration", _plugins_section, _read_config)
