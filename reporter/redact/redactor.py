"""The gate that every string of a bundle passes."""

import re
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from reporter.model.redaction import RedactOptions

T = TypeVar("T")

_HOME = re.compile(r"(?<![\w.])/(?:home|Users)/[\w.-]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ASSIGNED = re.compile(r"(?:TOKEN|SECRET|PASSWORD|API_KEY)=(\S{8,})")


class Redactor:
    def __init__(self, options: RedactOptions | None = None, on_compile: Callable[[], None] | None = None) -> None:
        self._options = options or RedactOptions()
        self._known = {text: f"<{name}>" for text, name in self._options.replace.items()}
        self.masked: dict[str, int] = {}

    def learn(self, text: str) -> None:
        for value in _ASSIGNED.findall(text):
            self.learn_name("secret", value)

    def learn_name(self, kind: Literal["user", "host", "secret"], value: str) -> None:
        if len(value) > 5 and value not in self._known:
            self.masked[kind] = self.masked.get(kind, 0) + 1
            self._known[value] = f"<{kind}-{self.masked[kind]}>"

    def clip(self, text: str, head: int, tail: int) -> str:
        self.learn(text)
        if len(text) <= head + tail:
            return text
        return f"{text[:head]}\n[… {len(text) - head - tail} characters left out …]\n{text[len(text) - tail :]}"

    def deny_environment(self, output: str) -> tuple[str, dict[str, str]]:
        pairs = [line.partition("=")[::2] for line in output.splitlines()]
        kept = {name: value for name, value in pairs if name.startswith("ANVIL_") or name in self._options.keep_env}
        return "\n".join(f"{name}={kept.get(name, '<hidden>')}" for name, _ in pairs), kept

    def redact(self, document: T) -> T:
        return cast(T, self._walk(document))

    def _walk(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._walk(item) for item in value]
        if isinstance(value, str):
            value = redact_message(value)
            for text, placeholder in self._known.items():
                value = value.replace(text, placeholder)
        return value


def redact_message(text: str) -> str:
    return _HOME.sub("~", _SURROGATE.sub("\ufffd", text))
