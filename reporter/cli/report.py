"""`reporter report` and `reporter collect`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.app import app
from reporter.cli.memory import without_cycle_collection
from reporter.cli.output import EXIT_INCONSISTENT, emit, progress, shown, uses_colour, warn
from reporter.model.errors import ReporterError

if TYPE_CHECKING:
    from reporter.model.base import Record
    from reporter.model.bundle import Bundle
    from reporter.sources.source import Source

Inputs = Annotated[
    list[Path] | None, typer.Argument(help="Files, folders, or one manifest.", metavar="INPUT...", show_default=False)
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="Where to write. A manifest's folder is the default."),
]
SessionChoice = Annotated[
    str | None, typer.Option("--session", metavar="ID_OR_KEY", help="Which session or run to take, of several.")
]
Latest = Annotated[
    bool, typer.Option("--latest", help="Take this project's newest OpenClaw, Claude Code or Codex session.")
]
Commit = Annotated[bool, typer.Option("--commit", help="Record the git commit and the changed files as they are now.")]

_LATEST_FOLDER = Path("evidence", "latest")
_FILES_NAMED = 3


@app.command(short_help="Make a bundle and its report from what a run left behind.")
@without_cycle_collection()
def report(
    inputs: Inputs = None,
    output: Output = None,
    session: SessionChoice = None,
    latest: Latest = False,
    commit: Commit = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")] = False,
    require_pass: Annotated[bool, typer.Option("--require-pass", help="Exit 1 unless the run really passed.")] = False,
) -> None:
    """Collect, check and render: write bundle.json and report.md, and print the verdict.

    Both files are written even when the evidence is inconsistent.
    """
    from reporter import api
    from reporter.model.bundle import REPORT_FILE
    from reporter.render.terminal import verdict_text

    bundle, folder = _collect(inputs or [], output, session, latest=latest, commit=commit)
    verdict = api.save(bundle, folder)
    emit(verdict_text(shown(folder), verdict, uses_colour()))
    if require_pass and verdict.short_of_a_pass:
        emit(f"  Not a pass: {verdict.short_of_a_pass}.")
    emit(f"Read {shown(folder / REPORT_FILE)}")
    if verdict.fails(strict=strict, require_pass=require_pass):
        raise typer.Exit(EXIT_INCONSISTENT)


@app.command(short_help="Make only the bundle.")
@without_cycle_collection()
def collect(
    inputs: Inputs = None,
    output: Output = None,
    session: SessionChoice = None,
    latest: Latest = False,
    commit: Commit = False,
) -> None:
    """Read and redact the evidence, and write only bundle.json."""
    from reporter.checks.rule import plural
    from reporter.model.bundle import BUNDLE_FILE
    from reporter.storage.files import write_files

    bundle, folder = _collect(inputs or [], output, session, latest=latest, commit=commit)
    write_files(folder, {BUNDLE_FILE: bundle.data})
    emit(f"Wrote {shown(folder / BUNDLE_FILE)} from {plural(len(bundle.evidence.records.sources), 'source')}.")


def _collect(
    inputs: list[Path], output: Path | None, session: str | None, *, latest: bool, commit: bool
) -> tuple["Bundle", Path]:
    from reporter.checks.engine import all_rules
    from reporter.collect import collector
    from reporter.collect.manifest import manifest_among
    from reporter.storage.config import load_config

    if latest:
        found, session = _find_latest(session)
        inputs, output = [*found, *inputs], output or _LATEST_FOLDER
    if not inputs:
        raise ReporterError("There is nothing to read.", "Name files, a folder or a manifest, or use --latest.")
    manifest = manifest_among(inputs)
    if not (folder := output or (manifest and manifest.parent)):
        raise ReporterError("There is no folder to write to.", "Name one with -o, such as -o evidence/my-run.")
    files: list[Path] = []
    with progress() as show:

        def begin(source: "Source") -> None:
            files.extend(filter(None, [source.path]))
            show(f"Reading {source.name} ({source.size / 1e6:,.0f} MB)")

        options = collector.Options(
            session=session,
            records=[_working_tree()] if commit else [],
            redact=load_config(folder).redact or load_config(Path.cwd()).redact,
            known_rules=list(all_rules()),
            progress=begin,
            on_compile=lambda: warn("Compiling the secret rules. This takes a few seconds, once."),
        )
        bundle = collector.collect(inputs, options)
    _warn_of_raw_sources_in_git(files)
    return bundle, folder


def _find_latest(session: str | None) -> tuple[list[Path], str | None]:
    from reporter.collect.inputs.latest import find_latest

    if session:
        raise ReporterError("--latest and --session both choose a session.", "Give one of them.")
    found = find_latest(Path.cwd(), Path.home(), os.environ)
    warn(found.description)
    return found.inputs, found.session


def _working_tree() -> "Record":
    from reporter.model.base import Ref
    from reporter.storage.git.working_tree import code_state

    if not (state := code_state(Path.cwd(), Ref(source="git"), "collection")):
        raise ReporterError(f"{Path.cwd()} is in no git repository with a commit.", "Run --commit inside the project.")
    return state


def _warn_of_raw_sources_in_git(files: list[Path]) -> None:
    from reporter.storage.git.ignore import would_be_committed

    if exposed := would_be_committed(files):
        more = f" and {len(exposed) - _FILES_NAMED} more" if len(exposed) > _FILES_NAMED else ""
        names = ", ".join(map(shown, exposed[:_FILES_NAMED])) + more
        warn(f"Raw sources are not redacted, and git would commit {names}. Add them to a .gitignore.")
