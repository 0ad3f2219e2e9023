"""The collector's steps: plan, read, redact, seal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reporter.collect.attempt import Progress, read_attempt
from reporter.collect.declare import declarations_of
from reporter.collect.inputs.locations import inputs_of
from reporter.collect.inputs.walk import Input
from reporter.collect.intake import Intake
from reporter.collect.manifest import EarlierAttempt, Manifest, manifest_among, open_manifest
from reporter.model.base import Record
from reporter.model.bundle import Bundle, stored_form
from reporter.model.declarations import Declarations
from reporter.model.evidence import Attempt, Evidence, Records
from reporter.model.redaction import RedactOptions
from reporter.redact.redactor import Redactor
from reporter.storage.yaml_models import YamlFile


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
    """Read files, folders or one manifest into a redacted bundle."""
    if path := manifest_among(paths):
        return collect_manifest(*open_manifest(path, options.known_rules), options)
    redactor = Redactor(options.redact, options.on_compile)
    evidence = stored_form(Evidence(records=_read_main(list(map(Input, paths)), Intake(redactor), options)))
    return _seal(Declarations(), evidence, redactor)


def collect_manifest(manifest: Manifest, file: YamlFile, options: Options) -> Bundle:
    declared, redactor = declarations_of(manifest, Path(file.name).parent), redactor_for(manifest, options)
    return _seal(declared, stored_form(_read_listed(manifest, file, declared, redactor, options)), redactor)


def _read_listed(
    manifest: Manifest, file: YamlFile, declared: Declarations, redactor: Redactor, options: Options
) -> Evidence:
    # All that the author can have got wrong is found before the long read.
    main, earlier = inputs_of(manifest, Path(file.name), file)
    resolver = None
    if declared.assertions:
        from reporter.collect.assertions.resolver import Resolver

        resolver = Resolver(declared.assertions, declared.clock_tolerance, redactor, file)

    records = _read_main(main, Intake(redactor, manifest.test_commands, resolver), options, manifest)
    return Evidence(
        records=records,
        resolutions=resolver.resolutions(records) if resolver else [],
        earlier_attempts=[
            _read_earlier(attempt, inputs, Intake(redactor, manifest.test_commands), options)
            for attempt, inputs in zip(manifest.earlier_attempts, earlier, strict=True)
        ],
    )


def redactor_for(manifest: Manifest, options: Options) -> Redactor:
    """A redactor with the manifest's additions and the repository's, which win."""
    own, shared = manifest.redact, options.redact or RedactOptions()
    both = RedactOptions(replace=own.replace | shared.replace, keep_env=[*own.keep_env, *shared.keep_env])
    return Redactor(both, options.on_compile)


def _read_main(inputs: list[Input], intake: Intake, options: Options, manifest: Manifest | None = None) -> Records:
    for record in options.records:
        intake.add(record)
    session = options.session or (manifest.session if manifest else None)
    scope = manifest.scope if manifest else ()
    return read_attempt(inputs, intake, session=session, scope=scope, progress=options.progress)


def _read_earlier(attempt: EarlierAttempt, inputs: list[Input], intake: Intake, options: Options) -> Attempt:
    # The name is kept as it was written, so that redaction masks in it what it masks elsewhere.
    prefix = f"earlier/{attempt.name}/"
    records = read_attempt(inputs, intake, session=attempt.session, prefix=prefix, progress=options.progress)
    return Attempt(name=attempt.name, why=attempt.why, records=records)


def _seal(declarations: Declarations, evidence: dict[str, Any], redactor: Redactor) -> Bundle:
    """The one gate: nothing reaches a bundle but through `redact`. It takes plain data, so the records can be freed."""
    parts = redactor.redact({"declarations": stored_form(declarations), "evidence": evidence})
    if redactor.masked:
        parts["evidence"]["masked"] = dict(sorted(redactor.masked.items()))
    return Bundle.seal(parts["declarations"], parts["evidence"])
