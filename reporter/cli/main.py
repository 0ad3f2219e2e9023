"""The entry point. It imports nothing before it runs, so that a command that must be quick can go first."""

import sys


def main(arguments: list[str] | None = None) -> None:
    from reporter.cli.app import run  # Typer alone takes several times as long to load as Python takes to start.

    run(sys.argv[1:] if arguments is None else arguments)
