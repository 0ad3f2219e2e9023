"""`reporter report` and `reporter collect`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.app import MAIN_JOB, app


@app.command(rich_help_panel=MAIN_JOB)
def report(
    inputs: list[Path],
    output: Annotated[Path, typer.Option("-o")],
    session: str | None = None,
) -> None:
    from reporter import api

    verdict = api.save(api.collect(*inputs, session=session), output)
    for finding in verdict.findings:
        print(finding.severity, finding.rule, ascii(finding.message))
    raise typer.Exit(verdict.fails())
