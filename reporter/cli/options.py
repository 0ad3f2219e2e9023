"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Results = Annotated[
    list[str] | None,
    typer.Option("--results", metavar="PATH", help="CI's JUnit and coverage files, or a folder or glob. Repeatable."),
]
Description = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The pull request's description, to hold against the evidence.")
]
ReportUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Link the comment to the whole report at this address.")
]
Against = Annotated[
    str | None, typer.Option(metavar="REF", help="What the branch will be merged into, if not the default branch.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")]
RequirePass = Annotated[
    bool,
    typer.Option("--require-pass", help="Exit 1 on any outcome but pass, a rejection, or a pass that tested nothing."),
]
Session = Annotated[
    str | None, typer.Option(metavar="ID_OR_KEY", help="Which session, with its sub-agents, or run to take.")
]
BundlePath = Annotated[Path, typer.Argument(metavar="BUNDLE", help="A bundle, or its folder.")]
