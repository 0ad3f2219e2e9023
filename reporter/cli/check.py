"""`reporter check`."""

import os
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reporter.checks.release.releases import ReleaseStanding
from reporter.cli.options import Description, ReportUrl, RequirePass, Results, Strict
from reporter.cli.output import EXIT_INCONSISTENT, EXIT_REFUSED, emit, note, progress, say_compiling, uses_colour
from reporter.render.check_github import github_lines
from reporter.render.check_junit import junit_lines
from reporter.render.check_sarif import sarif_lines
from reporter.render.check_text import json_lines, text_lines
from reporter.render.comment import MAX_SUMMARY_BYTES, Comment
from reporter.render.release import release_notes
from reporter.render.results import ReleaseResult, Result, Unreadable
from reporter.workflows.check.bundle_check import Terms
from reporter.workflows.check.command import check_bundles
from reporter.workflows.check.given import Given
from reporter.workflows.check.places import Places


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    JUNIT = "junit"
    SARIF = "sarif"


class Rules(StrEnum):
    RECORDED = "recorded"
    LATEST = "latest"


def check(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="A bundle, a tree of them, or a stored bundle's name. "
            "With none, each branch's latest stored bundles and all of `evidence/`.",
        ),
    ] = None,
    form: Annotated[
        CheckFormat, typer.Option("--format", case_sensitive=False, help="What to print.")
    ] = CheckFormat.TEXT,
    strict: Strict = False,
    require_pass: RequirePass = False,
    rules: Annotated[
        Rules, typer.Option(case_sensitive=False, help="With `latest`, rules newer than a bundle count in full.")
    ] = Rules.RECORDED,
    leaks: Annotated[bool, typer.Option("--leaks", help="Rescan the bundles with today's redaction.")] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Check this branch's evidence against its code, under REF's reporter.yaml."),
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="NAME", help="Check whether this release, a tag or Unreleased, can ship.")
    ] = None,
    results_given: Results = None,
    description: Description = None,
    unread_fork: Annotated[
        bool, typer.Option("--unread-fork", help="Say that `reporter fetch` failed for the branch's fork.")
    ] = False,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this file, not the nearest reporter.yaml.")
    ] = None,
    comment_file: Annotated[
        Path | None, typer.Option("--comment", metavar="FILE", help="Also write a pull request comment here.")
    ] = None,
    report_url: ReportUrl = None,
) -> None:
    """Check bundles, a branch or a release, and exit 1 if the evidence is inconsistent.

    A bundle that cannot be read gives exit 2, and the others are still reported.
    """
    summary_file = os.environ.get("GITHUB_STEP_SUMMARY") if form == CheckFormat.GITHUB else None
    comment = Comment(report_url) if comment_file or summary_file else None
    terms = Terms(
        strict=strict,
        require_pass=require_pass,
        latest_rules=rules == Rules.LATEST,
        leaks=leaks,
        colour=uses_colour(),
        verbose=context.find_root().params["verbose"],
        briefs=comment is not None,
        reports=bool(summary_file) and against is not None,
        on_compile=say_compiling,
    )
    # Lines that stream to a terminal are progress enough, and a spinner would garble them.
    streams = sys.stdout.isatty() and form not in (CheckFormat.JUNIT, CheckFormat.SARIF) and release is None
    given = Given(results_given or (), description, unread_fork)
    exit_codes, releases = {0}, list[ReleaseStanding]()
    with (
        progress(wanted=not streams) as show,
        check_bundles(paths or [], terms, show, note, config, against, release, given) as results,
    ):
        for line in _lines(form, _noted(results, comment, exit_codes, releases), paths[0] if paths else Path()):
            emit(line)
    if comment and comment_file:
        comment_file.write_bytes(comment.text().encode())
    if comment and summary_file:
        # The limit is for the whole step, which may have written some already.
        with Path(summary_file).open("ab") as stream:
            room = MAX_SUMMARY_BYTES - stream.tell()
            text = release_notes(releases[0], room // 4) if releases else comment.with_reports(room)
            stream.write(text.encode())
    raise typer.Exit(max(exit_codes))


def _noted(
    results: Iterable[Result], comment: Comment | None, exit_codes: set[int], releases: list[ReleaseStanding]
) -> Iterator[Result]:
    """Pass the results on, and note each in the comment, the exit codes and the releases."""
    for result in results:
        if isinstance(result, Unreadable):
            note(result.problem)
            exit_codes.add(EXIT_REFUSED)
        elif result.fails:
            exit_codes.add(EXIT_INCONSISTENT)
        if isinstance(result, ReleaseResult):
            releases.append(result.standing)
        if comment:
            comment.add(result)
        yield result


def _lines(form: CheckFormat, results: Iterable[Result], start: Path) -> Iterator[str]:
    if form in (CheckFormat.TEXT, CheckFormat.JSON):
        return text_lines(results) if form == CheckFormat.TEXT else json_lines(results)
    if form == CheckFormat.JUNIT:
        return junit_lines(results)
    return (github_lines if form == CheckFormat.GITHUB else sarif_lines)(results, Places(start).locate)
