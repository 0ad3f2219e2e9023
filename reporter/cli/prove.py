"""`reporter prove`."""

import os
from typing import Annotated

import typer

from reporter.cli.options import Against
from reporter.cli.output import EXIT_INCONSISTENT, say_compiling, tell, warn
from reporter.model.errors import ReporterError
from reporter.workflows import prove as proving


def prove(
    command: Annotated[list[str] | None, typer.Argument(help="What runs the tests, after `--`.")] = None,
    against: Against = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Stop either run after this long.")
    ] = None,
    restore: Annotated[bool, typer.Option("--restore", help="Put your files back after a run was killed.")] = False,
) -> None:
    """Run the tests on the base's source with the branch's tests, and then on the branch. Both runs are recorded.

    It exits 0 if the first fails and the second passes, 1 if not, and 2 if it could not try. The source is swapped in
    place, so all must be committed. For example: `reporter prove -- pytest -q`
    """
    if restore == bool(command):
        raise ReporterError("Give either a command or --restore.", "For example: `reporter prove -- pytest -q`.")
    if not command:
        tell([proving.restore()])
        return
    shown = proving.prove_change(command, against, timeout, _announce, say_compiling)
    tell(["", shown.words])  # The command may have left its last line open.
    raise typer.Exit(0 if shown.is_proved else EXIT_INCONSISTENT)


def _announce(heading: str) -> None:
    """Whoever keeps the two streams apart must see in each where a run begins."""
    warn(heading)
    if not os.path.sameopenfile(1, 2):
        tell([heading])
