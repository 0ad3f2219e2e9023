"""The bundle, its digests and its stored form.

Invariant: digests are computed over the stored JSON, never over the models, so a bundle still verifies after the
models have changed.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import getitem
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal, Self

from pydantic import ValidationError, create_model
from pydantic_core import to_json

from reporter.model.base import Model
from reporter.model.declarations import Declarations
from reporter.model.errors import ReporterError
from reporter.model.evidence import Evidence, Records, record_kinds
from reporter.model.migration import migrate
from reporter.model.redaction import PrivateValue
from reporter.model.version import FORMAT_VERSION, RULESET, TOOL_VERSION

BUNDLE_FILE = "bundle.json"
REPORT_FILE = "report.md"
SIGNATURE_FILE = "bundle.dsse.json"

_RECOLLECT = "Restore it from version control, or collect it again with `reporter report`."


class Digests(Model):
    """SHA-256 over the canonical JSON of each part. `bundle` covers the other two and the rest of the file."""

    evidence: str
    declarations: str
    bundle: str


class Content(Model):
    """A reporter evidence bundle, as it is stored in bundle.json."""

    format: Literal[1, 2, 3]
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
    unknown_fields: tuple[str, ...] = ()
    """The names of what a later version wrote. They stay in `data` and count in the digests, and nothing reads them."""
    private: tuple[PrivateValue, ...] = field(default=(), repr=False, compare=False)
    """What was masked, for the last scan before it is shared. Only a bundle that was just collected has these."""
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """The files of the notes' images, as far as they are at hand."""
    folder: Path | None = field(default=None, repr=False, compare=False)
    """Where it was loaded from or collected for, which decides the reporter.yaml that holds for it."""

    @classmethod
    def parse(cls, data: bytes, name: str = BUNDLE_FILE) -> Self:
        """Read stored bytes. A wrong digest is not an error here: `integrity.digest` reports it."""
        try:
            stored = json.loads(data, parse_float=_number)
        except (ValueError, RecursionError) as error:
            raise ReporterError(f"{name} is not valid JSON: {error}.", _RECOLLECT) from error
        _require_known_format(stored, name)
        try:
            content, unknown = _known_content(stored)
        except ValidationError as error:
            first = error.errors()[0]
            place = "/".join(map(str, first["loc"]))
            is_newer = isinstance(stored.get("ruleset"), int) and stored["ruleset"] > RULESET
            cure = "A later version wrote it: upgrade reporter." if is_newer else _RECOLLECT
            raise ReporterError(f"{name} is not a valid bundle: at /{place}: {first['msg']}.", cure) from error
        return cls(data, content, _digests(stored), unknown)

    @classmethod
    def seal(cls, declarations: object, evidence: Any, **header: object) -> Self:
        """Make a bundle of two parts that are already redacted and in their JSON form (see `stored_form`).

        `header` replaces today's `format`, `tool_version` or `ruleset`, for a bundle that is only amended.
        """
        parts = {"declarations": declarations, "evidence": evidence}
        _settle_numbers(parts)
        header = {"format": FORMAT_VERSION, "tool_version": TOOL_VERSION, "ruleset": RULESET} | header
        digests = _digests(header | parts)
        stored = header | {"digests": digests.model_dump()} | parts
        content, unknown = _known_content(stored)
        return cls(to_json(stored, indent=1) + b"\n", content, digests, unknown)

    @classmethod
    def unsealed(cls, declarations: Declarations, evidence: Evidence) -> Self:
        """Make a bundle that is only judged on this machine. It has no bytes, so it cannot be stored."""
        digests = Digests(evidence="", declarations="", bundle="")
        header = {"format": FORMAT_VERSION, "tool_version": TOOL_VERSION, "ruleset": RULESET, "digests": digests}
        return cls(b"", Content.model_validate(header | {"declarations": declarations, "evidence": evidence}), digests)

    def read_as(self, **parts: Declarations | Evidence) -> Self:
        """Give the bundle with other parts to judge. Its bytes and digests stay those that were stored."""
        return replace(self, content=self.content.model_copy(update=parts))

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


def bundle_schema() -> dict[str, Any]:
    """The JSON Schema of what this version writes, with the installed integrations' kinds of record."""
    lists: dict[str, Any] = {key: (GenericAlias(list, kind), []) for key, kind in sorted(record_kinds().items())}
    records = create_model("Records", __base__=Records, __doc__=Records.__doc__, **lists).model_json_schema()
    schema = Content.model_json_schema()
    schema["$defs"] |= records.pop("$defs") | {"Records": records}
    return schema


def canonical_digest(value: object) -> str:
    """SHA-256 of JSON with sorted keys, no spaces and non-ASCII escaped."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _digests(stored: dict[str, Any]) -> Digests:
    parts = {name: canonical_digest(stored[name]) for name in ("evidence", "declarations")}
    return Digests(**parts, bundle=canonical_digest(header_of(stored) | parts))


def header_of(stored: dict[str, Any]) -> dict[str, Any]:
    """The three versions, and whatever a later version put beside them."""
    return {key: value for key, value in stored.items() if key not in ("digests", "evidence", "declarations")}


def _known_content(stored: dict[str, Any]) -> tuple[Content, tuple[str, ...]]:
    """The models, and the names of the fields that they lack. Format 1 is closed: it has no unknown fields."""
    known, unknown = stored, list[str]()
    while True:
        try:
            return _migrated(Content.model_validate(known)), tuple(dict.fromkeys(unknown))
        except ValidationError as error:
            places = [fault["loc"] for fault in error.errors(include_url=False) if fault["type"] == "extra_forbidden"]
            if stored["format"] == 1 or not places:
                raise
        known = _without(known, places)
        unknown += (".".join([key for key in place if isinstance(key, str)][-2:]) for place in places)


def _migrated(content: Content) -> Content:
    evidence = content.evidence
    for records in (evidence.records, *(attempt.records for attempt in evidence.earlier_attempts)):
        migrate(records, content.format)
    return content


def _without(stored: dict[str, Any], places: list[tuple[Any, ...]]) -> dict[str, Any]:
    pruned: dict[str, Any] = json.loads(json.dumps(stored))
    for *path, key in places:
        del reduce(getitem, path, pruned)[key]
    return pruned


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
