"""What is known of a runtime's plugins, and documents that the author added."""

from pydantic import JsonValue

from reporter.model.base import Record


class PluginConfig(Record):
    """A plugin's entry in the runtime's configuration."""

    id: str
    enabled: bool | None = None
    settings: dict[str, JsonValue] = {}


class LoadPath(Record):
    """A folder that the runtime loads plugins from. The first that provides a plugin wins."""

    path: str


class Plugin(Record):
    """A plugin as the runtime lists it."""

    id: str
    version: str | None = None
    status: str
    root: str | None = None
    imported: bool = False
    """Its code was loaded to make this listing."""
    hooks: list[str] = []
    tools: list[str] = []
    error: str | None = None
    duplicate: str | None = None
    """The runtime's own word that a second copy exists."""


class HookProbe(Record):
    """What a plugin did when a script loaded it and called its prompt hook."""

    hooks: list[str]
    env: dict[str, str] = {}
    result_keys: list[str] = []
    guidance_length: int | None = None
    guidance_start: str | None = None


class Probe(Record):
    """A JSON document that the manifest added."""

    text: str
