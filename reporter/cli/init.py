"""`reporter init`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.checks.rule import plural
from reporter.cli.options import Session
from reporter.cli.output import emit, safe
from reporter.workflows.init import start_manifest
from reporter.workflows.init.starter import manifest_path


def init(
    inputs: Annotated[list[Path], typer.Argument(help="Files and folders of the run.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="A folder, or a .yaml file. By default, here.")
    ] = None,
    session: Session = None,
) -> None:
    """Start a manifest: a commented evidence.yaml, with assertions that the evidence bears out.

    It also tells git to ignore the raw files.
    """
    path = manifest_path(output)
    assertions, ignored = start_manifest(inputs, path, session)
    emit(safe(f"Wrote {path} with {plural(len(assertions), 'suggested assertion')}. Reword them, and add your own."))
    for source in ignored:
        emit(safe(f"Told git to ignore {source.name}: raw sources are not redacted."))
    emit(safe(f"Next: reporter report {path}"))
