"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Results = Annotated[
    list[str] | None,
    typer.Option(
        "--results",
        metavar="PATH",
        help="CI's JUnit and coverage files for the checked-out code: a file, a folder or a glob. May be repeated.",
        show_default=False,
    ),
]
Description = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The pull request's description, to hold against the evidence.")
]
