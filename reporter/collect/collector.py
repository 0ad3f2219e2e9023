"""The collector's steps: plan, read, redact, seal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from reporter.collect.attempt import Progress, read_attempt
from reporter.collect.intake import Intake
from reporter.collect.manifest import Manifest, load_manifest, manifest_among
from reporter.collect.walk import Input
from reporter.model.base import Record
from reporter.model.bundle import Bundle, stored_form
from reporter.model.declarations import Declarations
from reporter.model.evidence import Evidence
from reporter.model.redaction import RedactOptions
from reporter.redact.redactor import Redactor


@dataclass(frozen=True)
class Options:
    """What the caller adds to the inputs."""

    session: str | None = None
    """The session or run to take from a database of several."""
    records: Sequence[Record] = ()
    """Evidence that comes from no file, such as the state of the working tree."""
    redact: RedactOptions | None = None
    """The repository's redaction, applied beside the manifest's."""
    known_rules: Sequence[str] = ()
    """The rule ids that a waiver may name."""
    progress: Progress | None = None
    on_compile: Callable[[], None] | None = None


def collect(paths: list[Path], options: Options) -> Bundle:
    file = manifest_among(paths)
    manifest = load_manifest(file, options.known_rules) if file else Manifest()
    listed = [Input(file.parent / each.path, file.parent, each.kind) for each in manifest.sources] if file else []
    redactor = Redactor(manifest.redact, options.on_compile)
    intake = Intake(redactor, manifest.test_commands)
    for record in options.records:
        intake.add(record)
    records = read_attempt(
        listed or list(map(Input, paths)),
        intake,
        session=options.session or manifest.session,
        scope=manifest.scope,
        progress=options.progress,
    )
    declared = Declarations.model_fields.keys() - {"notes", "errata"}
    declarations = Declarations(**{key: getattr(manifest, key) for key in declared})
    return _seal(declarations, Evidence(records=records), redactor)


def _seal(declarations: Declarations, evidence: Evidence, redactor: Redactor) -> Bundle:
    """The one gate: nothing reaches a bundle but through `redact`."""
    parts = redactor.redact({"declarations": stored_form(declarations), "evidence": stored_form(evidence)})
    if redactor.masked:
        parts["evidence"]["masked"] = dict(sorted(redactor.masked.items()))
    return Bundle.seal(parts["declarations"], parts["evidence"])
