"""`reporter status`."""

from typing import Annotated

import typer

from reporter.cli.output import emit, safe
from reporter.render.terminal import inert
from reporter.workflows.status import shared_here, status_here


def status(
    shared: Annotated[
        bool, typer.Option("--shared", help="Print the very bundle that a push of the last commit would share.")
    ] = False,
) -> None:
    """Show what is set up, which sessions belong to this branch, whether its code was tested, and the next step."""
    emit(inert(shared_here()) if shared else safe("\n".join(status_here())))
