"""The `reporter` command: finds its subcommands, and turns errors into messages and exit code 2."""

import gc
import sys

from reporter.cli.app import app, settings
from reporter.cli.output import EXIT_REFUSED, warn
from reporter.model.discovery import modules_of
from reporter.model.errors import ReporterError

_ALLOCATIONS_BETWEEN_COLLECTIONS = 300_000


def main(arguments: list[str] | None = None) -> None:
    # Records form no cycles, and looking for them among a million objects would take a third of the time.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    modules_of("reporter.cli")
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
