"""Collection, in one pass: choose, read, resolve assertions, redact, seal."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Protocol

from reporter.collect.declare import declarations_of
from reporter.collect.edit_excerpts import EditChoice, keep_excerpts
from reporter.collect.hooks import narrowing
from reporter.collect.inputs.choice import SessionChoice
from reporter.collect.inputs.locations import inputs_of
from reporter.collect.inputs.walk import File, Input, real, walk
from reporter.collect.intake import Clipper, Intake
from reporter.collect.manifest import Manifest, manifest_among, open_manifest
from reporter.collect.notes.values import settle_values
from reporter.collect.prompts import PromptFilter
from reporter.collect.reading import are_only_sessions, no_evidence, read_file
from reporter.collect.tidy import tidy
from reporter.model.bundle import Bundle, stored_form
from reporter.model.declarations import Declarations, Waiver
from reporter.model.evidence import Attempt, Evidence, Records
from reporter.model.provenance import Skipped
from reporter.model.redaction import Prompts, RedactOptions, strictest
from reporter.model.team_rules import TeamRule
from reporter.redact.kingfisher import rule_set
from reporter.redact.redactor import Redactor
from reporter.sources.source import Source
from reporter.storage.yaml_models import YamlFile


class CodeSubject(Protocol):
    """The code that the evidence is about: a branch, or the working tree."""

    is_a_branch: bool

    def read_more(self, intake: Intake, named: Collection[Path], progress: Callable[[Source], object] | None) -> None:
        """Read the evidence that belongs to it, beside the files that were named."""

    def complete(self, intake: Intake) -> None:
        """Add what git says of it."""


@dataclass(frozen=True)
class Options:
    """What the caller adds to the inputs."""

    session: str | None = None
    """The session or run to take from a database of several."""
    subject: CodeSubject | None = None
    waivers: Sequence[Waiver] = ()
    team_rules: Sequence[TeamRule] = ()
    test_commands: Sequence[str] = ()
    prompts: Prompts | None = None
    redact: RedactOptions | None = None
    """The repository's redaction, applied beside the manifest's."""
    excerpted: EditChoice | None = None
    """The edits whose changed lines are kept."""
    known_rules: Sequence[str] = ()
    """The rule ids that a waiver may name."""
    progress: Callable[[Source], object] | None = None
    """Given each file before it is read."""
    on_compile: Callable[[], None] | None = None
    for_this_machine: bool = False
    """The evidence is only judged here and now, so it is neither redacted nor sealed."""
    closing: Callable[[Intake], None] | None = None
    """Adds what a session's file does not hold yet, once the named files are read."""


def collect(paths: list[Path], options: Options) -> Bundle:
    """Read files, folders or one manifest into a redacted bundle."""
    if path := manifest_among(paths):
        return collect_manifest(*open_manifest(path, options.known_rules), options)
    return collect_manifest(Manifest(), None, options, paths)


def collect_manifest(manifest: Manifest, file: YamlFile | None, options: Options, paths: Sequence[Path] = ()) -> Bundle:
    """Bare `paths` stand for a manifest that has no file and declares nothing."""
    # 1. Choose. All that the author can have got wrong is found before the long read.
    declarations = declarations_of(manifest, file) if file else Declarations()
    declarations.assertions = [*declarations.assertions, *(rule.declared() for rule in options.team_rules)]
    declarations.waivers = [*declarations.waivers, *options.waivers]
    main, earlier = inputs_of(manifest, file) if file else (list(map(Input, paths)), [])
    redactor, resolver = Clipper() if options.for_this_machine else redactor_for(manifest, options), None
    test_commands = [*manifest.test_commands, *options.test_commands]
    if declarations.assertions:
        from reporter.collect.assertions.resolver import Resolver  # 155 ms that most runs do not need.

        resolver = Resolver(declarations, redactor, file, options.team_rules)

    # 2. Read. The resolver and the redactor see each text whole, before it is cut.
    prompts = PromptFilter((not options.for_this_machine and strictest(manifest.prompts, options.prompts)) or "all")
    is_a_branch = bool(options.subject and options.subject.is_a_branch)
    intake = Intake(
        redactor,
        test_commands,
        resolver,
        prompts,
        keeps_edited_text=bool(options.subject),
        keeps_test_names=is_a_branch,
    )
    records = _read(main, intake, options, options.session or manifest.session, manifest.scope)
    keep_excerpts(records, declarations, None if options.for_this_machine else options.excerpted, intake.learn)
    evidence = Evidence(records=records, prompts=prompts.setting)
    for attempt, inputs in zip(manifest.earlier_attempts, earlier, strict=True):
        # The name is kept as it was written, so that redaction masks in it what it masks elsewhere.
        intake = Intake(redactor, test_commands, prompts=prompts)
        records = _read(
            inputs, intake, replace(options, subject=None), attempt.session, prefix=f"earlier/{attempt.name}/"
        )
        evidence.earlier_attempts.append(Attempt(name=attempt.name, why=attempt.why, records=records))

    # 3. Resolve assertions and links.
    images = _follow_links(manifest, file, declarations, evidence) if file and manifest.notes else {}
    evidence.resolutions = resolver.resolutions(evidence.records) if resolver else []
    if options.for_this_machine:
        return Bundle.unsealed(declarations, evidence)

    # 4. Redact. Nothing reaches a bundle but through this gate. It takes plain data, so the records are freed first.
    parts = {"declarations": stored_form(declarations), "evidence": stored_form(evidence)}
    del evidence, records, intake, resolver
    prompts.hide_quotes(parts["evidence"])
    parts = redactor.redact(parts)
    settle_values(parts["declarations"], parts["evidence"].get("resolutions", []))
    if redactor.masked:
        parts["evidence"]["masked"] = dict(sorted(redactor.masked.items()))
    parts["evidence"]["secret_rules"] = rule_set()

    # 5. Seal.
    private = redactor.private_values
    del redactor
    return replace(Bundle.seal(parts["declarations"], parts["evidence"]), private=private, images=images)


def _follow_links(
    manifest: Manifest, file: YamlFile, declarations: Declarations, evidence: Evidence
) -> dict[str, bytes]:
    """Gives the images."""
    from reporter.collect.notes.links import Links  # The Markdown parser takes 77 ms to load.

    assert declarations.notes
    links = Links(manifest, Path(file.name).parent, declarations.notes.text, evidence)
    declarations.links = links.found
    evidence.records.skipped = [file for file in evidence.records.skipped if file.name not in links.files]
    return links.images


def _read(
    inputs: list[Input],
    intake: Intake,
    options: Options,
    session: str | None,
    scope: Sequence[str] = (),
    prefix: str = "",
) -> Records:
    """The records of one attempt."""
    records, found, where = intake.records, walk(inputs, prefix), ", ".join(str(given.path) for given in inputs)
    files = [file for file in found if isinstance(file, File)]
    choice = SessionChoice(session, files, intake) if session else None
    intake.reads_only_sessions = cache(partial(are_only_sessions, files))
    for file in found:
        if isinstance(file, Skipped):
            records.add(file)
        elif not (choice and choice.passes_over(file)):
            read_file(file, intake, session, options.progress)
    if choice:
        choice.confirm(records, where)
    if inputs and not records.sources:
        raise no_evidence(records, where)
    if options.closing:
        options.closing(intake)
    if options.subject:
        options.subject.read_more(intake, {real(file.path) for file in files}, options.progress)
    intake.finish()
    records.limits += narrowing.ask(records, scope)
    tidy(records)
    if options.subject:
        options.subject.complete(intake)
    intake.traces.fill_in(records)
    return records


def redactor_for(manifest: Manifest, options: Options) -> Redactor:
    """A redactor with the manifest's additions and the repository's, which win."""
    own, shared = manifest.redact, options.redact or RedactOptions()
    both = RedactOptions(replace=own.replace | shared.replace, keep_env=[*own.keep_env, *shared.keep_env])
    return Redactor(both, options.on_compile)
