"""The strings of a bundle in plain data, and the secrets that only its structure gives away."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from reporter.redact.assignments import flag_secret
from reporter.redact.credentials import Naming, is_literal, is_secret, naming
from reporter.redact.placeholders import SECRET
from reporter.redact.printed_values import FEW_LINES, printed_values
from reporter.redact.schema_words import is_schema_text, vocabulary
from reporter.redact.text import encode

Container = dict[Any, Any] | list[Any]

_HEADERS = ("authorization", "proxy-authorization", "cookie")
_SCHEME = re.compile(rb"\A(?:basic|bearer|token) ", re.IGNORECASE)


class NamedSecret(NamedTuple):
    """A secret in `container[key]`, known by its key, the flag before it or the command that printed it."""

    container: Container
    key: Any
    secret: bytes


class BundleStrings:
    """Walks the data once. Our own records have known keys; someone else's may hold anything, and name a secret."""

    def __init__(self, data: object) -> None:
        self._words = vocabulary()
        self._root = [data]
        self._containers: list[Container] = []
        self._foreign: list[dict[Any, Any]] = []
        self.strings: dict[str, None] = {}
        """Each distinct string and foreign key, in the order of the document."""
        self.named_secrets: list[NamedSecret] = []
        self.names: list[tuple[str, bytes]] = []
        self._visit_list(self._root, None)

    @property
    def data(self) -> Any:
        return self._root[0]

    def replace(self, changes: Mapping[str, str]) -> None:
        for container in self._containers if changes else ():
            for key, value in container.items() if isinstance(container, dict) else enumerate(container):
                if type(value) is str and value in changes and not is_schema_text(value, key):
                    container[key] = changes[value]
        for mapping in self._foreign:
            if not changes.keys().isdisjoint(mapping):
                self._rename(mapping, changes)

    def _rename(self, mapping: dict[Any, Any], changes: Mapping[str, str]) -> None:
        items = list(mapping.items())
        mapping.clear()
        for number, (key, value) in enumerate(items, 1):
            name = key if key in self._words.fields or is_schema_text(str(key), None) else changes.get(key, key)
            # Two users' homes are both `~`, and neither entry may be lost.
            mapping[f"{name} ({number})" if name in mapping else name] = value

    def _visit_mapping(self, mapping: dict[Any, Any], name: str | None) -> None:
        self._containers.append(mapping)
        if name is None and mapping.keys() <= self._words.fields:
            if "output" in mapping:
                self._read_output(mapping)
            for key in mapping:
                self._visit(mapping, key, "" if key in self._words.free_form else None)
            return
        self._foreign.append(mapping)
        for key in mapping:
            if isinstance(key, str):
                self.strings[key] = None
            self._visit(mapping, key, str(mapping.get("name", name or "") if key == "value" else key))

    def _read_output(self, record: dict[Any, Any]) -> None:
        command, output = record.get("text") or record.get("command"), record["output"]
        if isinstance(command, str) and isinstance(output, str) and output.count("\n") < FEW_LINES:
            for kind, value in printed_values(encode(command), encode(output)):
                if kind == SECRET:
                    self.named_secrets.append(NamedSecret(record, "output", value))
                else:
                    self.names.append((kind, value))

    def _visit_list(self, items: list[Any], name: str | None) -> None:
        self._containers.append(items)
        previous = None
        for index, item in enumerate(items):
            is_argument = isinstance(item, str) and isinstance(previous, str) and previous.startswith("-")
            if is_argument and (secret := flag_secret(encode(str(previous)), encode(item))):
                self.named_secrets.append(NamedSecret(items, index, secret))
            self._visit(items, index, name)
            previous = item

    def _visit(self, container: Container, key: Any, name: str | None) -> None:
        """`name` is what someone else's data calls the value, and None in our own records."""
        value = container[key]
        if isinstance(value, str):
            self.strings[value] = None
        elif isinstance(value, dict):
            self._visit_mapping(value, name)
        elif isinstance(value, list | tuple):
            container[key] = value if isinstance(value, list) else list(value)
            self._visit_list(container[key], name)
        if name and (secret := _secret_named(name, value)):
            self.named_secrets.append(NamedSecret(container, key, secret))


def _secret_named(name: str, value: object) -> bytes | None:
    if isinstance(value, str):
        text = encode(value)
        if name.lower() in _HEADERS:
            text = _SCHEME.sub(b"", text)
            return text if is_literal(text) else None
        return text if is_secret(encode(name), text) else None
    is_pin = type(value) is int and value > 999 and "pass" in name.lower() and naming(encode(name)) is Naming.PLAIN
    return str(value).encode() if is_pin else None
