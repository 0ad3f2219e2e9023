"""`reporter capture`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.output import warn
from reporter.workflows.capture import record_command


def capture(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the record.")],
    env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Record this environment variable. May be repeated.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop the command after this long, and exit 124.")
    ] = None,
) -> None:
    """Run a command and record it as a source: its words, folder, times, exit code and output.

    The output and the exit code pass through. The record is not redacted, so only you can read it and git is told to
    ignore it. For example: `reporter capture -o sources/tests.json -- pytest -q`
    """
    finished = record_command(command, output, env or (), timeout)
    match finished.ending:
        case "refused":
            warn(f"reporter: {finished.stderr} Check its name and PATH. For a shell line, use `sh -c 'LINE'`.")
        case "timeout":
            warn(f"reporter: The command was stopped after {timeout:g} s. Its output so far is in {output}.")
        case "interrupted":
            warn(f"reporter: The command was interrupted. Its output so far is in {output}.")
    raise typer.Exit(finished.exit_code)
