"""`reporter capture`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.output import say_compiling, warn
from reporter.workflows.capture import record_command


def capture(
    command: Annotated[list[str], typer.Argument(help="The program and its arguments, after `--`.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the record to a file, unredacted.")
    ] = None,
    env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Record this environment variable. May be repeated.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop the command after this long.")
    ] = None,
) -> None:
    """Run a command and record it for the current branch: its words, folder, times, exit code and output.

    The output and the exit code pass through. For example: `reporter capture -- pytest -q`. There is no shell and no
    terminal, so write a pipeline as `sh -c 'LINE'`. A command that cannot start (exit 126 or 127) or times out (124) is
    recorded as failed, and one that is interrupted (130 or 143) as unknown.

    With `-o` the record is a source to name in `reporter report`. That file is not redacted, so only you can read it
    and git is told to ignore it.
    """
    if output:
        finished = record_command(command, output, env or (), timeout)
    else:
        from reporter.workflows.capture.for_branch import record_for_branch  # Only this way needs the redactor.

        finished = record_for_branch(command, env or (), timeout, say_compiling)
    kept = f"Its output so far is {f'in {output}' if output else 'recorded'}."
    match finished.ending:
        case "refused":
            warn(f"reporter: {finished.stderr} Check its name and PATH. For a shell line, use `sh -c 'LINE'`.")
        case "timeout":
            warn(f"reporter: The command was stopped after {timeout:g} s. {kept}")
        case "interrupted":
            warn(f"reporter: The command was interrupted. {kept}")
    raise typer.Exit(finished.exit_code)
