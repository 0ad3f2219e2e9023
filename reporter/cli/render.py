"""`reporter render` and `reporter diff`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reporter import api
from reporter.cli.options import Against, Description, ReportUrl, Results
from reporter.cli.output import EXIT_REFUSED, emit, note, say_compiling
from reporter.render.comment import Comment
from reporter.render.difference import difference_text
from reporter.render.release import release_notes
from reporter.render.results import ReleaseResult, Unreadable
from reporter.workflows.check.bundle_check import Terms
from reporter.workflows.check.command import check_bundles
from reporter.workflows.check.given import Given
from reporter.workflows.render import base_to_render, reports


class RenderFormat(StrEnum):
    REPORT = "report"
    PR = "pr"


def render(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="BUNDLE", help="A bundle, or a tree of them. With none, this branch's."),
    ] = None,
    form: Annotated[
        RenderFormat,
        typer.Option("--format", case_sensitive=False, help="The whole report, or a pull request comment."),
    ] = RenderFormat.REPORT,
    against: Against = None,
    release: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print this release's page, for its release notes.")
    ] = None,
    results_given: Results = None,
    description: Description = None,
    report_url: ReportUrl = None,
) -> None:
    """Print a report, a pull request comment or a release's notes, as Markdown.

    The comment is the first screen of each report, and always fits GitHub's 65,000 bytes. Its first line is a hidden
    marker, by which the action updates one comment in place.
    """
    given = Given(results_given or (), description)
    if release is None and (given or not paths):
        against = against or base_to_render(given)
    if release is None and form == RenderFormat.REPORT:
        for index, report in enumerate(reports(paths or [], against, note, given)):
            emit("\n" * bool(index) + report)
        return
    comment, exit_code = Comment(report_url), 0
    terms = Terms(briefs=release is None, on_compile=say_compiling)
    with check_bundles(paths or [], terms, lambda _: None, note, None, against, release, given) as results:
        for result in results:
            comment.add(result)
            if isinstance(result, Unreadable):
                note(result.problem)
                exit_code = EXIT_REFUSED
            elif isinstance(result, ReleaseResult):
                emit(release_notes(result.standing))
    if release is None:
        emit(comment.text())
    raise typer.Exit(exit_code)


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A bundle, or its folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The one to compare with it.")],
) -> None:
    """Show what changed between two bundles: verdict, findings, assertions, tests and versions.

    It exits 0 whether or not they differ.
    """
    before, after = api.load(old), api.load(new)
    emit(difference_text(before, api.check(before), after, api.check(after)))
