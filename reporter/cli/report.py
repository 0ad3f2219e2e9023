"""`reporter report` and `reporter collect`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from reporter import api
from reporter.checks.judge import judge
from reporter.checks.rule import plural
from reporter.checks.settings import Settings
from reporter.checks.verdict import Verdict
from reporter.cli.options import Against, RequirePass, Results, Session, Strict
from reporter.cli.output import EXIT_INCONSISTENT, emit, progress, say_compiling, shown, uses_colour, warn
from reporter.model.bundle import BUNDLE_FILE, REPORT_FILE, Bundle
from reporter.model.errors import ReporterError
from reporter.render.taken import what_was_taken
from reporter.render.terminal import inert, verdict_text
from reporter.storage.files import write_bundle
from reporter.workflows.report import LATEST_FOLDER, collect_run, folder_for, latest_session, options_for, working_tree

Inputs = Annotated[
    list[Path] | None, typer.Argument(help="Files and folders of the run, or one manifest or its folder.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="Where to write. By default, the manifest's folder."),
]
Latest = Annotated[bool, typer.Option("--latest", help="Take this project's newest session, and record the commit.")]
Commit = Annotated[bool, typer.Option("--commit", help="Record the git commit and the changed files as they are now.")]

_FILES_NAMED = 3


def report(
    inputs: Inputs = None,
    output: Output = None,
    session: Session = None,
    latest: Latest = False,
    commit: Commit = False,
    branch: Annotated[
        bool, typer.Option("--branch", help="Take all the work on this branch. Without `-o`, store the bundle in git.")
    ] = False,
    against: Against = None,
    results: Results = None,
    strict: Strict = False,
    require_pass: RequirePass = False,
) -> None:
    """Collect, check and render: write bundle.json and report.md, and print the verdict.

    Both files are written even when the evidence is inconsistent. `--against` and `--results` need `--branch`.
    """
    if branch and (session or latest):
        raise ReporterError("--branch chooses the sessions itself.", "Name as INPUT any file that it missed.")
    if against and not branch:
        raise ReporterError("--against says where a branch began.", "Give --branch too.")
    if results and not branch:
        raise ReporterError("--results are those of a branch's code.", "Give --branch too, or name them as INPUT.")
    if branch:
        name, verdict, reading = _report_branch(inputs or [], output, against, results or [], require_pass)
    else:
        bundle, folder = _collect(inputs or [], output, session, latest=latest, commit=commit)
        name, verdict, reading = _save(bundle, folder, require_pass)
    emit(verdict_text(name, verdict, uses_colour()))
    if require_pass and verdict.short_of_a_pass:
        emit(f"  Not a pass: {verdict.short_of_a_pass}.")
    emit(reading)
    if verdict.fails(strict=strict, require_pass=require_pass):
        raise typer.Exit(EXIT_INCONSISTENT)


def collect(
    inputs: Inputs = None,
    output: Output = None,
    session: Session = None,
    latest: Latest = False,
    commit: Commit = False,
) -> None:
    """Read and redact the evidence, and write only bundle.json."""
    bundle, folder = _collect(inputs or [], output, session, latest=latest, commit=commit)
    write_bundle(folder, bundle)
    emit(f"Wrote {shown(folder / BUNDLE_FILE)} from {plural(len(bundle.evidence.records.sources), 'source')}.")


def _save(bundle: Bundle, folder: Path, require_pass: bool) -> tuple[str, Verdict, str]:
    """Write both files, and return a name for the evidence, its verdict, and where to read more."""
    verdict = api.save(bundle, folder)  # The report shows what the bundle holds by itself, whatever is asked of it.
    if require_pass:
        verdict = judge(bundle, Settings(require_pass=True))
    return shown(folder), verdict, f"Read {shown(folder / REPORT_FILE)}"


def _report_branch(
    inputs: list[Path], output: Path | None, against: str | None, results: list[str], require_pass: bool
) -> tuple[str, Verdict, str]:
    # Git and the grammars for diffs are a tenth of a small report's time.
    from reporter.git.program import Repository
    from reporter.workflows.branch import branch_verdict, report_branch
    from reporter.workflows.sharing import store_bundle

    repository = Repository.at(Path())
    with progress() as show:
        show("Reading the branch's sessions")
        bundle = report_branch(
            repository,
            against=against,
            inputs=inputs,
            results=results,
            for_a_folder=bool(output),
            on_compile=say_compiling,
        )
    change = bundle.evidence.records.change
    assert change
    emit(inert("\n".join(what_was_taken(change))))
    if output:
        return _save(bundle, output, require_pass)
    name = store_bundle(repository, bundle).name
    verdict = branch_verdict(bundle, repository, require_pass=require_pass)
    return name, verdict, "Stored in git. `reporter render` prints the report."


def _collect(
    inputs: list[Path], output: Path | None, session: str | None, *, latest: bool, commit: bool
) -> tuple[Bundle, Path]:
    if latest:
        found, session = latest_session(session, warn)
        inputs, output = [*found, *inputs], output or LATEST_FOLDER
    folder = folder_for(inputs, output)
    subject = working_tree(Path.cwd(), required=commit) if commit or latest else None
    options = replace(options_for(folder, session), subject=subject, on_compile=say_compiling)
    with progress() as show:
        bundle, exposed = collect_run(inputs, options, show)
    if exposed:
        more = f" and {len(exposed) - _FILES_NAMED} more" if len(exposed) > _FILES_NAMED else ""
        names = ", ".join(map(shown, exposed[:_FILES_NAMED])) + more
        warn(f"Raw sources are not redacted, and git would commit {names}. Add them to a .gitignore.")
    if bundle.images:
        warn(f"The notes show {plural(len(bundle.images), 'image')}. Pixels are not redacted: look before you share.")
    return bundle, folder
