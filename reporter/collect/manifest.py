"""The manifest: which sources make a bundle, and what the author declares about them."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from reporter.collect.inputs.walk import is_credential_file
from reporter.model.assertions import Assertion, Selector, Words
from reporter.model.base import Model
from reporter.model.config import TEST_COMMANDS_HELP
from reporter.model.declarations import DEFAULT_CLOCK_TOLERANCE, Waiver
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.policy import Policy
from reporter.model.redaction import PROMPTS_HELP, Prompts, RedactOptions
from reporter.storage.files import missing_path
from reporter.storage.yaml_models import YamlFile

MANIFEST_FILE = "evidence.yaml"
MAX_SUMMARY = 2000

_USUAL_NAMES = (MANIFEST_FILE, "evidence.yml")
_SOURCES_KEY = re.compile(r"^\ufeff?sources:", re.MULTILINE)
_TOP_KEY = re.compile(r"""^(?:\ufeff|\{ ?)?["']?(?:sources|title|assertions)["']? ?:""", re.MULTILINE)
_NAME = re.compile(r"\w[\w.-]{0,99}")
_HEAD_BYTES = 1 << 16


class SourceEntry(Model):
    """A file, a folder or a glob."""

    path: Words = Field(description="Relative to the manifest. It may start with `~`, and be a glob with `**`.")
    kind: Literal["probe", "text"] | None = Field(
        default=None, description="`probe` for any JSON document; `text` for a log, kept only where it is cited."
    )


def _as_entry(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


Sources = list[Annotated[SourceEntry, BeforeValidator(_as_entry, json_schema_input_type=str | SourceEntry)]]


class EarlierAttempt(Model):
    """A try that came before the authoritative one."""

    name: Words = Field(description="Its name in the report.")
    why: Words = Field(description="Why it does not count.")
    sources: Sources = Field(
        min_length=1, description="Its files. They are never main evidence, and no assertion sees them."
    )
    session: Words | None = Field(default=None, description="The session or run to take from a database of several.")


class Manifest(Model):
    """Says which files make an evidence bundle, and what their author claims about them."""

    model_config = ConfigDict(title="reporter manifest")

    title: Words | None = Field(default=None, description="The report's title.")
    task: Words | None = Field(default=None, description="A label for the work. To narrow a log, use `scope`.")
    release: Words | None = Field(default=None, description="The release that the evidence is for.")
    date: datetime.date | None = Field(
        default=None, description="By default, the last time in the evidence. `5 July 2026` works too."
    )
    supersedes: Words | None = Field(default=None, description="The folder of the bundle that this one replaces.")
    result: Literal["pass", "fail", "unknown"] | None = Field(
        default=None, description="The outcome that the author states. It is checked against the evidence."
    )
    summary: Words | None = Field(
        default=None, description=f"The report's opening, up to {MAX_SUMMARY:,} characters. Its statements are checked."
    )
    notes: Words | None = Field(default=None, description="A Markdown file for the report. Its statements are checked.")
    sources: Sources = Field(default=[], description="The files of the authoritative attempt. By default, this folder.")
    session: Words | None = Field(default=None, description="The session or run to take. `--session` overrides it.")
    scope: list[Words] = Field(
        default=[], description="Globs for an event log's tasks to keep. By default, those that the session claimed."
    )
    test_commands: list[Words] = Field(default=[], description=TEST_COMMANDS_HELP)
    clock_tolerance: float = Field(
        default=DEFAULT_CLOCK_TOLERANCE, ge=0, le=86_400, description="Seconds by which two clocks may differ."
    )
    earlier_attempts: list[EarlierAttempt] = Field(
        default=[], description="Tries that are shown with their findings, and never fail the bundle."
    )
    assertions: list[Assertion] = Field(default=[], description="Claims, each with the way to check it.")
    values: dict[str, Selector] = Field(default={}, description="Values that `{{ name }}` puts into a sentence.")
    excerpts: dict[str, Selector] = Field(default={}, description="Output or JSON that a line `{{ name }}` shows.")
    policy: Policy | None = Field(default=None, description="The model, versions and flags that the run must keep to.")
    waivers: list[Waiver] = Field(default=[], description="Findings that may stand. They are shown with the reason.")
    prompts: Prompts | None = Field(
        default=None, description=f"{PROMPTS_HELP} The stricter of this and reporter.yaml's holds."
    )
    redact: RedactOptions = Field(default=RedactOptions(), description="Additions to redaction. Never stored.")

    @property
    def is_strict(self) -> bool:
        """Whether a name or a link that leads nowhere is refused. Manifests from before these keys must still work."""
        return bool(self.summary or self.values or self.excerpts)


def open_manifest(path: Path, known_rules: Sequence[str] = ()) -> tuple[Manifest, YamlFile]:
    """The manifest, and its file for errors that need a line."""
    file = YamlFile.parse(read_authored(path), str(path))
    if file.document is None:  # It may have lost its assertions, so it must not pass for a manifest without any.
        raise ReporterError(f"{path} is empty.", "Restore it, or remove it and run `reporter init`.")
    manifest = file.read_as(Manifest)
    _require_waivable_rules(manifest, file, known_rules)
    _require_distinct(file, "assertions", "id", [assertion.id for assertion in manifest.assertions])
    _require_distinct(file, "earlier_attempts", "name", [attempt.name for attempt in manifest.earlier_attempts])
    _require_usable_names(manifest, file)
    if len(manifest.summary or "") > MAX_SUMMARY:
        raise file.error(("summary",), f"`summary` is over {MAX_SUMMARY:,} characters.", "Move the rest to the notes.")
    return manifest, file


def read_authored(path: Path) -> bytes:
    """The bytes of a file that the author wrote."""
    if not path.exists():
        raise missing_path(path)
    if not path.is_file():
        raise ReporterError(f"{path} is not a regular file.", "Name a file.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise ReporterError(f"{path} could not be read: {error.strerror}.", "Check its permissions.") from error


def manifest_among(paths: list[Path]) -> Path | None:
    """The manifest that the inputs mean, if they mean one."""
    found = next(filter(None, map(_manifest_at, paths)), None)
    if found and len(paths) > 1:
        raise ReporterError(
            f"{found} is a manifest, so it must be the only input.", "List the others in its `sources`."
        )
    return found


def _manifest_at(path: Path) -> Path | None:
    if path.is_dir():
        return next((path / name for name in _USUAL_NAMES if (path / name).is_file()), None)
    if not path.is_file() or is_credential_file(path):
        return None
    keys = _TOP_KEY if path.suffix.lower() in (".yaml", ".yml") else _SOURCES_KEY
    # Pipelines and worker profiles are YAML too, and have none of these keys at the top.
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES).decode(errors="replace")
    return path if path.name in _USUAL_NAMES or keys.search(head) else None


def _require_waivable_rules(manifest: Manifest, file: YamlFile, known_rules: Sequence[str]) -> None:
    for index, waiver in enumerate(manifest.waivers):
        waiver.rule, place = waiver.rule.lower(), ("waivers", index, "rule")
        if waiver.rule.startswith("integrity."):
            raise file.error(
                place, f"`{waiver.rule}` cannot be waived.", "Collect the evidence again from whole files."
            )
        if known_rules and waiver.rule not in known_rules:
            cure = did_you_mean(waiver.rule, known_rules) or "`reporter explain` lists the rules."
            raise file.error(place, f"there is no rule `{waiver.rule}`.", cure)


def _require_distinct(file: YamlFile, section: str, key: str, names: list[str | None]) -> None:
    seen: set[str | None] = set()
    for index, name in enumerate(names):
        if name and name in seen:
            raise file.error((section, index, key), f"two of `{section}` have the {key} `{name}`.", "Rename one.")
        seen.add(name)


def _require_usable_names(manifest: Manifest, file: YamlFile) -> None:
    taken = dict.fromkeys((assertion.id for assertion in manifest.assertions), "an assertion")
    for section, noun in (("values", "a value"), ("excerpts", "an excerpt")):
        for name in getattr(manifest, section):
            if not _NAME.fullmatch(name):
                raise file.error(
                    (section, name), f"`{name}` cannot be a name.", "Use letters, digits, `_`, `-` and `.`."
                )
            if name in taken:
                raise file.error((section, name), f"{taken[name]} has the name `{name}` too.", "Rename one.")
            taken[name] = noun
