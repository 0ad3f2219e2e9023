"""`reporter init`: a first manifest, with the assertions that the evidence bears out."""

import os
from dataclasses import replace
from pathlib import Path

from reporter.checks.assertions import judgements
from reporter.checks.judge import judge
from reporter.collect.collector import collect, collect_manifest
from reporter.collect.manifest import Manifest, manifest_among
from reporter.git.ignore import ignore_in_git
from reporter.model.assertions import Assertion
from reporter.model.errors import ReporterError
from reporter.render import wording
from reporter.storage.files import write_files
from reporter.storage.yaml_models import YamlFile
from reporter.workflows.init.starter import manifest_text, raw_sources, to_ignore, written_path
from reporter.workflows.init.suggestions import suggest
from reporter.workflows.report import options_for


def start_manifest(inputs: list[Path], path: Path, session: str | None) -> tuple[list[Assertion], list[Path]]:
    """Write the manifest. Gives its assertions, and the raw sources that git was told to ignore."""
    if existing := (path if os.path.lexists(path) else manifest_among(inputs)):
        raise ReporterError(f"{existing} is there already, and init replaces no manifest.", "Edit it, or remove it.")
    folder, options = path.parent, replace(options_for(path.parent, session), team_rules=())
    met: dict[str, Path | None] = {}
    bundle = collect(inputs, replace(options, progress=lambda source: met.update({source.name: source.path})))
    skipped = {file.name for file in bundle.evidence.records.skipped}
    is_evidence = {file: name not in skipped for name, file in met.items() if file}
    raw = raw_sources(inputs, folder, is_evidence)
    sources = {"sources": [written_path(source, folder) for source in raw], "session": session}
    heading = {"title": wording.title(bundle), "task": wording.task(bundle)}

    # The suggestions are tried as `reporter report` will run them, and only those that hold are kept.
    folder.mkdir(parents=True, exist_ok=True)
    draft = YamlFile.parse(manifest_text(heading, sources, suggest(bundle.evidence.records)).encode(), str(path))
    trial = judge(collect_manifest(draft.read_as(Manifest), draft, options))
    holding: list[Assertion] = [assertion for assertion, judged in judgements(trial.case) if judged.status == "holds"]
    write_files(folder, {path.name: manifest_text(heading, sources, holding).encode()})

    ignored = to_ignore(raw, folder, is_evidence)
    for source in ignored:
        ignore_in_git(source)
    return holding, ignored
