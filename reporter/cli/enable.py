"""`reporter enable` and `reporter disable`."""

from typing import Annotated

import typer

from reporter.cli.output import tell
from reporter.workflows.enable.switch import disable_here, enable_here


def enable(
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Such as claude or codex. May be repeated. By default, those that you have."),
    ] = None,
    remote: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The one remote that gets evidence along with a push. By default, origin."),
    ] = None,
) -> None:
    """Give every pull request of this repository a report.

    Adds hooks to the agents' project settings, a git pre-push hook, reporter.yaml and, for a GitHub remote, the
    workflow. Every setting and hook that is there is kept, and twice is the same as once.
    """
    tell(enable_here(agent or [], remote))


def disable() -> None:
    """Take out what `enable` put in. The stored evidence is kept."""
    tell(disable_here())
