"""Lists the commands, loads the one that is asked for, and turns errors into messages and exit code 2."""

import sys
from contextlib import suppress
from importlib import import_module
from itertools import takewhile
from typing import Annotated

import typer

from reporter.cli.output import EXIT_INCONSISTENT, EXIT_REFUSED, emit, warn
from reporter.git.swapped import why_swapped
from reporter.model.errors import describe
from reporter.model.version import TOOL_VERSION

COMMANDS = {
    "enable": ("enable", "Give every pull request of this repository a report."),
    "status": ("status", "Show what is set up, and whether this branch was tested."),
    "report": ("report", "Make a bundle and its report from what a run left behind."),
    "check": ("check", "Check bundles, a branch or a release."),
    "init": ("init", "Start a manifest, with assertions drawn from the evidence."),
    "capture": ("capture", "Run a command and record it as evidence."),
    "prove": ("prove", "Show that the tests fail without the change, and pass with it."),
    "collect": ("report", "Make only the bundle."),
    "render": ("render", "Print a report, or a pull request comment."),
    "diff": ("render", "Show what changed between two bundles."),
    "site": ("site", "Build the validation site."),
    "fetch": ("sharing", "Get the evidence that is stored on a remote."),
    "push": ("sharing", "Send the stored evidence for this branch."),
    "adopt": ("sharing", "Copy a merged fork's evidence to the main repository."),
    "withdraw": ("sharing", "Take stored evidence back, here and on the remote."),
    "amend": ("amend", "Mend a bundle without its raw files."),
    "sign": ("verify", "Sign a bundle."),
    "verify": ("verify", "Check a bundle's digests, signature and sources."),
    "disable": ("enable", "Take out what `enable` put in."),
    "hook": ("hook", "What the agents and git call."),
    "explain": ("lookup", "Say what a rule means, or list the rules."),
    "schema": ("lookup", "Print a JSON Schema."),
}
"""Each command, with the module of this package that has a function of its name, and its line in `--help`."""
EXIT_CODES = {
    0: "The job is done, and the evidence is consistent.",
    EXIT_INCONSISTENT: "The evidence has an error that is not waived, or fails `--strict` or `--require-pass`.",
    EXIT_REFUSED: "The job could not be done, or there is nothing to check. The message names the cause and the cure.",
}
_READ_THE_TREE = {"status", "report", "collect", "check", "capture", "init"}


def run(arguments: list[str]) -> None:
    options = list(takewhile(lambda word: word.startswith("-"), arguments))
    try:
        asked = next(iter(arguments[len(options) :]), None)
        _mind_swapped_files(asked)
        application(asked)(arguments, prog_name="reporter")
    except Exception as error:
        if "--verbose" in options:
            raise
        warn(f"reporter: {describe(error)}")
        sys.exit(EXIT_REFUSED)


def _mind_swapped_files(asked: str | None) -> None:
    with suppress(OSError):  # The working folder may be gone.
        if asked != "prove" and (error := why_swapped(".")):
            if asked in _READ_THE_TREE:
                raise error
            warn(f"reporter: {error}")


def application(asked: str | None) -> typer.Typer:
    """Build the command line, with only the command that is asked for loaded."""
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="\n\n".join(f"Exit {code}: {meaning}" for code, meaning in EXIT_CODES.items()),
    )
    for name, (module, summary) in COMMANDS.items():
        # The others are only listed, for `--help` and for the suggestion after a typo.
        function = getattr(import_module(f"reporter.cli.{module}"), name) if name == asked else lambda: None
        # All from the first word of a captured command on is its own, with or without `--`.
        settings = {"allow_interspersed_args": name not in ("capture", "prove")}
        app.command(name, short_help=summary, context_settings=settings)(function)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        emit(f"reporter {TOOL_VERSION}")
        raise typer.Exit


def _options(
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Before a command: show a traceback for an error.")
    ] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Turn what an AI agent's run left behind into a checked, redacted evidence bundle and a validation report.

    Start with `reporter enable` in a repository, or with `reporter report FOLDER -o evidence/NAME` for one run.
    """
