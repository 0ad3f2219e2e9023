"""`reporter fetch`, `push`, `adopt` and `withdraw`."""

from typing import Annotated

import typer

from reporter.cli.output import note, tell
from reporter.workflows.sharing.commands import adopt_from_forks, fetch_evidence, push_branch, withdraw_evidence


def fetch(
    remote: Annotated[
        str | None, typer.Argument(help="A remote's name, or a fork's URL. With none, origin and upstream.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="REF", help="Get only what `check --against REF` needs for this branch.")
    ] = None,
) -> None:
    """Get the evidence that is stored on a remote. `git clone` and `git fetch` leave it out."""
    tell(fetch_evidence(remote, against, note))


def push(
    remote: Annotated[
        str | None, typer.Argument(help="A name or a URL. With none, the one that `enable` or `git push` uses.")
    ] = None,
) -> None:
    """Send this clone's stored evidence for the branch. After `reporter enable`, `git push` does it."""
    tell(push_branch(remote))


def adopt(
    against: Annotated[str, typer.Option(metavar="REF", help="The base as it was before the merge.")],
    remote: Annotated[str | None, typer.Argument(help="The main repository. With none, origin.")] = None,
) -> None:
    """Copy a fork's evidence for the checked-out branch to the main repository, once it is merged. Fetch it first."""
    tell(adopt_from_forks(against, remote, note))


def withdraw(
    names: Annotated[
        list[str] | None, typer.Argument(help="Stored bundles. With none, all that this clone made for the branch.")
    ] = None,
    remote: Annotated[str | None, typer.Option(help="A name or a URL, in place of the remotes that have it.")] = None,
) -> None:
    """Take stored evidence back for good, with every copy of its sessions, here and on the remote."""
    tell(withdraw_evidence(names or [], remote))
