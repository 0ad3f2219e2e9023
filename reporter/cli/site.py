"""`reporter site`."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.checks.rule import plural
from reporter.cli.output import EXIT_INCONSISTENT, emit, note, progress, say_compiling, shown, warn
from reporter.model.errors import ReporterError
from reporter.publish.pages import DEFAULT_NAME, Look
from reporter.storage.config import load_config, templates_folder
from reporter.workflows.site import publish_site

_REFUSALS_NAMED = 20


def site(
    evidence: Annotated[
        Path | None, typer.Argument(help="A tree of bundles. With none, the stored evidence and `evidence/`.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="DIR", help="Build the site here.")] = None,
    pages: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write only the Markdown pages, for a docs site that you have.")
    ] = None,
    allow_inconsistent: Annotated[
        bool, typer.Option("--allow-inconsistent", help="Publish inconsistent bundles too, marked as such.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="The site's name, in place of `site.name`.")] = None,
    templates: Annotated[
        Path | None, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Templates to use before ours.")
    ] = None,
) -> None:
    """Build the validation site: an index, a page per report, and a page per release and task.

    If a bundle is inconsistent, it publishes nothing and exits 1.
    """
    if not (target := output or pages) or (output and pages):
        raise ReporterError("The site needs one place to go.", "Give -o DIR to build it, or --pages DIR for Markdown.")
    start = evidence or Path()
    config = load_config(start)
    look = Look(name or config.site.name or DEFAULT_NAME, templates or templates_folder(start), standalone=bool(output))
    with progress() as show:
        done = publish_site(evidence, target, look, allow_inconsistent, show, note, say_compiling)
    for problem in done.left_out[:_REFUSALS_NAMED]:
        note(f"Left out: {problem}")
    for problem in done.loose_ends[:_REFUSALS_NAMED]:
        note(problem)
    for bundle in done.refused[:_REFUSALS_NAMED]:
        warn(f"{bundle.name} is inconsistent. {bundle.findings[0].rule}: {bundle.findings[0].message}")
    if done.refused:
        warn("Nothing was published. Mend or supersede the above, or use --allow-inconsistent.")
        raise typer.Exit(EXIT_INCONSISTENT)
    count = plural(len(done.reports), "report")
    emit(f"Published {count}. Open {shown(target / 'index.html')}" if output else f"Wrote {count} to {shown(target)}")
