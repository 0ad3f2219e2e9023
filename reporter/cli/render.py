"""`reporter render` and `reporter diff`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.app import app
from reporter.cli.output import EXIT_REFUSED, emit, warn


class Format(StrEnum):
    REPORT = "report"
    PR = "pr"


@app.command(short_help="Print a report, or a pull request comment.")
def render(
    paths: Annotated[list[Path], typer.Argument(metavar="BUNDLE...", help="Bundles, their folders, or trees of them.")],
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The whole report, or a pull request comment.")
    ] = Format.REPORT,
) -> None:
    """Print Markdown. The comment has the verdict first, and always fits GitHub's limit."""
    from reporter import api
    from reporter.storage.files import find_bundles

    if form == Format.PR:
        _render_comment(paths)
        return
    for index, file in enumerate(find_bundles(paths)):
        emit("\n" * bool(index) + api.render(api.load(file)))


def _render_comment(paths: list[Path]) -> None:
    from reporter.render.comment import Comment
    from reporter.render.results import Unreadable
    from reporter.workflows.check.bundle_check import Terms
    from reporter.workflows.check.parallel import check_all
    from reporter.workflows.check.plan import plan_all

    comment, complete = Comment(), True
    for result in check_all(plan_all(paths, Terms(briefs=True), None).jobs):
        comment.add(result)
        if isinstance(result, Unreadable):
            warn(f"reporter: {result.problem}")
            complete = False
    emit(comment.text())
    raise typer.Exit(0 if complete else EXIT_REFUSED)


@app.command(short_help="Show what changed between two bundles.")
def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A bundle, or its folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The one to compare with it.")],
) -> None:
    """Show what changed between two bundles: verdict, findings, assertions, tests and versions."""
    from reporter import api
    from reporter.render.difference import difference_text

    before, after = api.load(old), api.load(new)
    emit(difference_text(before, api.check(before), after, api.check(after)))
