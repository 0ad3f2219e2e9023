"""`reporter render` and `reporter diff`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reporter import api
from reporter.cli.output import EXIT_REFUSED, emit, warn
from reporter.render.comment import Comment
from reporter.render.difference import difference_text
from reporter.render.results import Unreadable
from reporter.storage.files import find_bundles
from reporter.workflows.check import check_bundles
from reporter.workflows.check.bundle_check import Terms


class RenderFormat(StrEnum):
    REPORT = "report"
    PR = "pr"


def render(
    paths: Annotated[list[Path], typer.Argument(metavar="BUNDLE...", help="Bundles, their folders, or trees of them.")],
    form: Annotated[
        RenderFormat,
        typer.Option("--format", case_sensitive=False, help="The whole report, or a pull request comment."),
    ] = RenderFormat.REPORT,
) -> None:
    """Print Markdown. The comment has the verdict first, and always fits GitHub's limit."""
    if form == RenderFormat.REPORT:
        for index, file in enumerate(find_bundles(paths)):
            emit("\n" * bool(index) + api.render(api.load(file)))
        return
    comment, exit_code = Comment(), 0
    for result in check_bundles(paths, Terms(briefs=True), show=lambda _: None):
        comment.add(result)
        if isinstance(result, Unreadable):
            warn(f"reporter: {result.problem}")
            exit_code = EXIT_REFUSED
    emit(comment.text())
    raise typer.Exit(exit_code)


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A bundle, or its folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The one to compare with it.")],
) -> None:
    """Show what changed between two bundles: verdict, findings, assertions, tests and versions."""
    before, after = api.load(old), api.load(new)
    emit(difference_text(before, api.check(before), after, api.check(after)))
