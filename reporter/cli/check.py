"""`reporter check`."""

import os
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.app import app, settings
from reporter.cli.output import EXIT_INCONSISTENT, EXIT_REFUSED, emit, progress, uses_colour, warn
from reporter.model.errors import ReporterError

if TYPE_CHECKING:
    from reporter.render.comment import Comment
    from reporter.render.results import Result
    from reporter.workflows.check.bundle_check import Terms


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    JUNIT = "junit"
    SARIF = "sarif"


class Rules(StrEnum):
    RECORDED = "recorded"
    LATEST = "latest"


@app.command(short_help="Check stored bundles, and exit 1 if one is inconsistent.")
def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Bundles, their folders, or trees of them.")],
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to print.")] = Format.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")] = False,
    require_pass: Annotated[bool, typer.Option("--require-pass", help="Exit 1 unless each run really passed.")] = False,
    rules: Annotated[
        Rules, typer.Option(case_sensitive=False, help="With `latest`, rules newer than a bundle count in full.")
    ] = Rules.RECORDED,
    leaks: Annotated[bool, typer.Option("--leaks", help="Rescan the bundles with today's redaction.")] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Check this branch's evidence against its code, by REF's settings."),
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check that this release has all that it requires.")
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Use this reporter.yaml.")] = None,
    comment_file: Annotated[
        Path | None, typer.Option("--comment", metavar="FILE", help="Also write a pull request comment here.")
    ] = None,
) -> None:
    """Check stored bundles, and exit 1 if one is inconsistent."""
    from reporter.render.comment import Comment
    from reporter.workflows.check.bundle_check import Terms

    summary_file = os.environ.get("GITHUB_STEP_SUMMARY") if form == Format.GITHUB else None
    comment = Comment() if comment_file or summary_file else None
    terms = Terms(
        strict=strict,
        require_pass=require_pass,
        latest_rules=rules == Rules.LATEST,
        leaks=leaks,
        under_review=against is not None,
        colour=uses_colour(),
        verbose=settings.verbose,
        briefs=comment is not None,
        summaries=release is not None,
        on_compile=_say_compiling,
    )
    # Lines that stream to a terminal are progress enough, and a spinner would garble them.
    streams = sys.stdout.isatty() and form not in (Format.JUNIT, Format.SARIF) and release is None
    results = _results(paths, terms, config, against, release, quiet=streams)
    exit_codes = {0}
    for line in _lines(form, _noted(results, comment, exit_codes), paths[0]):
        emit(line)
    if comment:
        _write(comment, comment_file, summary_file)
    raise typer.Exit(max(exit_codes))


def _results(
    paths: list[Path], terms: "Terms", config: Path | None, against: str | None, release: str | None, *, quiet: bool
) -> Iterable["Result"]:
    from reporter.workflows.check.parallel import check_all
    from reporter.workflows.check.plan import plan_all, plan_branch

    if against is not None and release is not None:
        raise ReporterError("--against checks a branch's bundles, and --release a release's.", "Give one of them.")
    plan = plan_all(paths, terms, config) if against is None else plan_branch(paths, terms, config, against)
    checked = check_all(plan.jobs) if quiet else _with_progress(check_all(plan.jobs), len(plan.jobs))
    if release is not None:
        from reporter.workflows.check.release import release_results
        from reporter.workflows.check.settings import Settings

        return release_results(release, checked, Settings(config).at(paths[0]), strict=terms.strict)
    return chain(plan.others, checked)


def _with_progress(results: Iterator["Result"], total: int) -> Iterator["Result"]:
    yield from islice(results, 1)  # The workers are forked by then, before the progress starts its thread.
    with progress() as show:
        for done, result in enumerate(results, 2):
            show(f"Checked {done:,} of {total:,} bundles")
            yield result


def _noted(results: Iterable["Result"], comment: "Comment | None", exit_codes: set[int]) -> Iterator["Result"]:
    from reporter.render.results import Unreadable

    for result in results:
        if isinstance(result, Unreadable):
            warn(f"reporter: {result.problem}")
            exit_codes.add(EXIT_REFUSED)
        elif result.fails:
            exit_codes.add(EXIT_INCONSISTENT)
        if comment:
            comment.add(result)
        yield result


def _lines(form: Format, results: Iterable["Result"], start: Path) -> Iterator[str]:
    from reporter.render.check_text import json_lines, text_lines

    if form in (Format.TEXT, Format.JSON):
        return text_lines(results) if form == Format.TEXT else json_lines(results)

    from reporter.render.check_github import github_lines
    from reporter.render.check_junit import junit_lines
    from reporter.render.check_sarif import sarif_lines
    from reporter.workflows.check.places import Places

    if form == Format.JUNIT:
        return junit_lines(results)
    return (github_lines if form == Format.GITHUB else sarif_lines)(results, Places(start).locate)


def _write(comment: "Comment", comment_file: Path | None, summary_file: str | None) -> None:
    from reporter.render.comment import MAX_SUMMARY_BYTES

    if comment_file:
        comment_file.write_bytes(comment.text().encode())
    if summary_file:
        # The limit is for the whole step, which may have written some already.
        with Path(summary_file).open("ab") as stream:
            stream.write(comment.text(MAX_SUMMARY_BYTES - stream.tell()).encode())


def _say_compiling() -> None:
    warn("Compiling the secret rules. This takes a few seconds, once.")
