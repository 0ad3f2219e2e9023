"""`reporter enable` and `reporter disable`."""

from typing import Annotated

import typer

from reporter.cli.output import tell
from reporter.workflows.enable.forge import ForgeKind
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
    forge: Annotated[
        ForgeKind | None,
        typer.Option(
            case_sensitive=False, help="Write the workflow for this forge. By default, the remote's URL tells."
        ),
    ] = None,
    action: Annotated[
        str | None,
        typer.Option(
            metavar="REPOSITORY@COMMIT",
            help="Where the workflows get reporter, as a name on this forge or a URL. By default, what was installed.",
        ),
    ] = None,
) -> None:
    """Give every pull request of this repository a report.

    Adds hooks to the agents' project settings, a git pre-push hook, reporter.yaml and, on GitHub, Gitea or Forgejo,
    a workflow. Every setting and hook that is there is kept, and twice is the same as once.
    """
    tell(enable_here(agent or [], remote, forge, action))


def disable() -> None:
    """Take out what `enable` put in. The stored evidence is kept."""
    tell(disable_here())
