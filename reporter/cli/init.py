"""`reporter init`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.app import app
from reporter.cli.output import emit
from reporter.model.errors import ReporterError

if TYPE_CHECKING:
    from reporter.collect.collector import Options
    from reporter.model.bundle import Bundle


@app.command(short_help="Start a manifest, with assertions drawn from the evidence.")
def init(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files and folders of the run.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="A folder, or a .yaml file. Default: here.")
    ] = None,
    session: Annotated[
        str | None, typer.Option("--session", metavar="ID_OR_KEY", help="Which session or run to take, of several.")
    ] = None,
) -> None:
    """Start a manifest: a commented evidence.yaml, with assertions that the evidence bears out."""
    from reporter import api
    from reporter.checks.assertions import judgements
    from reporter.checks.rule import plural
    from reporter.collect import collector
    from reporter.collect.manifest import manifest_among
    from reporter.redact.redactor import redact_message
    from reporter.render import wording
    from reporter.render.terminal import inert
    from reporter.storage.config import load_config
    from reporter.storage.files import write_files
    from reporter.storage.git.ignore import ignore_in_git
    from reporter.workflows.init import starter
    from reporter.workflows.init.suggestions import suggest

    path = starter.manifest_path(output)
    if existing := (path if os.path.lexists(path) else manifest_among(inputs)):
        raise ReporterError(f"{existing} is there already, and init replaces no manifest.", "Edit it, or remove it.")
    options = collector.Options(
        session=session, redact=load_config(path.parent).redact or load_config(Path.cwd()).redact
    )
    bundle, files = _survey(inputs, options)
    raw = starter.raw_sources(inputs, path.parent, files)
    sources = _given(sources=[starter.written_path(each, path.parent) for each in raw], session=session)
    heading = _given(title=wording.title(bundle), task=wording.task(bundle))

    # The suggestions are tried as `reporter report` will run them, and only those that hold are kept.
    path.parent.mkdir(parents=True, exist_ok=True)
    trial = _collected(starter.manifest_text(heading, sources, suggest(bundle.evidence.records)), path, options)
    holding = [each for each, judged in judgements(api.check(trial).case) if judged.status == "holds"]
    write_files(path.parent, {path.name: starter.manifest_text(heading, sources, holding).encode()})

    said = [f"Wrote {path} with {plural(len(holding), 'suggested assertion')}. Reword them, and add your own."]
    for each in starter.to_ignore(raw, path.parent, files):
        ignore_in_git(each)
        said.append(f"Told git to ignore {each.name}: raw sources are not redacted.")
    emit(inert(redact_message("\n".join([*said, f"Next: reporter report {path}"]))))


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def _survey(inputs: list[Path], options: "Options") -> tuple["Bundle", dict[Path, bool]]:
    """The bundle without a manifest, and for each file whether it is evidence."""
    from reporter.collect.collector import collect

    met: dict[str, Path | None] = {}
    bundle = collect(inputs, replace(options, progress=lambda source: met.update({source.name: source.path})))
    skipped = {each.name for each in bundle.evidence.records.skipped}
    return bundle, {path: name not in skipped for name, path in met.items() if path}


def _collected(text: str, path: Path, options: "Options") -> "Bundle":
    from reporter.collect.collector import collect_manifest
    from reporter.collect.manifest import Manifest
    from reporter.storage.yaml_models import YamlFile

    file = YamlFile.parse(text.encode(), str(path))
    return collect_manifest(file.read_as(Manifest), file, options)
