"""`reporter status`."""

from reporter.cli.output import emit, safe
from reporter.workflows.status import status_here


def status() -> None:
    """Show what is set up, which sessions belong to this branch, whether its code was tested, and the next step."""
    emit(safe("\n".join(status_here())))
