"""The Typer application. Each module of this package adds its commands to it, and imports what they need late."""

from dataclasses import dataclass
from typing import Annotated

import typer

from reporter.model.version import TOOL_VERSION

_FIRST_IN_HELP = ("report", "check", "init", "capture", "collect", "render", "diff", "site", "amend", "sign", "verify")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 consistent, 1 inconsistent, 2 could not do the job.",
)


@dataclass
class Settings:
    verbose: bool = False


settings = Settings()


def put_main_commands_first() -> None:
    rank = {name: place for place, name in enumerate(_FIRST_IN_HELP)}
    app.registered_commands.sort(key=lambda each: rank.get(getattr(each.callback, "__name__", ""), len(rank)))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"reporter {TOOL_VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    verbose: Annotated[bool, typer.Option("--verbose", help="Show a traceback for an error.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Turn what an AI agent's run left behind into a checked, redacted evidence bundle and a validation report.

    Start with `reporter report FOLDER -o evidence/NAME`.
    """
    settings.verbose = verbose
