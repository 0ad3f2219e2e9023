"""The bundle, its digests and its stored form.

Invariant: digests are computed over the stored JSON, never over the models, so a bundle still verifies after the
models have changed.
"""

import hashlib
import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ValidationError
from pydantic_core import to_json

from reporter.model.base import Model
from reporter.model.declarations import Declarations
from reporter.model.errors import ReporterError
from reporter.model.evidence import Evidence
from reporter.model.version import FORMAT_VERSION, RULESET, TOOL_VERSION

BUNDLE_FILE = "bundle.json"
REPORT_FILE = "report.md"
SIGNATURE_FILE = "bundle.dsse.json"

_RECOLLECT = "Restore it from version control, or collect it again with `reporter report`."


class Digests(Model):
    """SHA-256 over the canonical JSON of each part. `bundle` covers the other two and the three versions."""

    evidence: str
    declarations: str
    bundle: str


class Content(Model):
    """A reporter evidence bundle, as it is stored in bundle.json."""

    format: Literal[1]
    tool_version: str
    ruleset: int
    digests: Digests
    declarations: Declarations
    evidence: Evidence


@dataclass(frozen=True)
class Bundle:
    """A bundle's bytes, what they say, and the digests that they really have."""

    data: bytes
    content: Content
    actual_digests: Digests

    @classmethod
    def parse(cls, data: bytes, name: str = BUNDLE_FILE) -> Self:
        """Read stored bytes. A wrong digest is not an error here: `integrity.digest` reports it."""
        try:
            stored = json.loads(data, parse_float=_number)
        except (ValueError, RecursionError) as error:
            raise ReporterError(f"{name} is not valid JSON: {error}.", _RECOLLECT) from error
        _require_known_format(stored, name)
        try:
            content = Content.model_validate(stored)
        except ValidationError as error:
            first = error.errors()[0]
            place = "/".join(map(str, first["loc"]))
            raise ReporterError(f"{name} is not a valid bundle: at /{place}: {first['msg']}.", _RECOLLECT) from error
        return cls(data, content, _digests(stored))

    @classmethod
    def seal(
        cls, declarations: object, evidence: object, *, ruleset: int = RULESET, tool_version: str = TOOL_VERSION
    ) -> Self:
        """Make a bundle of two parts that are already redacted and in their JSON form (see `stored_form`)."""
        parts = {"declarations": declarations, "evidence": evidence}
        _settle_numbers(parts)
        header = {"format": FORMAT_VERSION, "tool_version": tool_version, "ruleset": ruleset}
        digests = _digests(header | parts)
        stored = header | {"digests": digests.model_dump()} | parts
        return cls(to_json(stored, indent=1) + b"\n", Content.model_validate(stored), digests)

    @cached_property
    def intact(self) -> bool:
        return self.content.digests == self.actual_digests

    @property
    def declarations(self) -> Declarations:
        return self.content.declarations

    @property
    def evidence(self) -> Evidence:
        return self.content.evidence


def stored_form(part: Model) -> dict[str, Any]:
    """A model as plain data. Defaults are left out, so a field that is added later changes no old bundle."""
    return part.model_dump(mode="json", exclude_defaults=True, by_alias=True)


def canonical_digest(value: object) -> str:
    """SHA-256 of JSON with sorted keys, no spaces and non-ASCII escaped."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _digests(stored: dict[str, Any]) -> Digests:
    parts = {name: canonical_digest(stored[name]) for name in ("evidence", "declarations")}
    header = {name: stored[name] for name in ("format", "tool_version", "ruleset")}
    return Digests(**parts, bundle=canonical_digest(header | parts))


def _number(given: str | float) -> float | int:
    # Formatters such as jq write 1.0 as 1, and that must not count as an edit.
    number = float(given)
    return int(number) if number.is_integer() else number


def _settle_numbers(container: Any) -> None:
    """Make each number, in place, what it will be when the stored JSON is read back."""
    for key, value in container.items() if type(container) is dict else enumerate(container):
        kind = type(value)
        if kind is dict or kind is list:
            _settle_numbers(value)
        elif kind is float:
            container[key] = _number(value) if math.isfinite(value) else None


def _require_known_format(stored: object, name: str) -> None:
    version = stored.get("format") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise ReporterError(f"{name} is not a bundle: it has no format version.", _RECOLLECT)
    if version > FORMAT_VERSION:
        raise ReporterError(
            f"{name} has format {version}, and reporter {TOOL_VERSION} reads up to format {FORMAT_VERSION}.",
            "Upgrade reporter.",
        )
