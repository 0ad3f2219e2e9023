"""The `reporter` command: finds its subcommands, and turns errors into messages and exit code 2."""

import sys

from reporter.cli.app import app, put_main_commands_first, settings
from reporter.cli.memory import collect_cycles_seldom
from reporter.cli.output import EXIT_REFUSED, warn
from reporter.extensions import modules_of
from reporter.model.errors import ReporterError


def main(arguments: list[str] | None = None) -> None:
    collect_cycles_seldom()
    modules_of("reporter.cli")
    put_main_commands_first()
    try:
        app(arguments, prog_name="reporter")
    except Exception as error:
        if settings.verbose:
            raise
        warn(f"reporter: {_explain(error)}")
        sys.exit(EXIT_REFUSED)


def _explain(error: Exception) -> str:
    match error:
        case ReporterError():
            return str(error)
        case OSError(filename=str(name)):
            return f"{name}: {error.strerror}."
        case MemoryError():
            return "There is not enough memory for this input."
    return f"This is a bug in reporter ({type(error).__name__}: {error}). `reporter --verbose …` shows where."
