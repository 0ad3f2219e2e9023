"""The entry point. It imports nothing slow before it runs, so that a command that must be quick can go first."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main(arguments: list[str] | None = None) -> None:
    # Records form no cycles. Searching them for some takes a tenth of `report` on a 20 MB session, part of it at exit.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    atexit.register(_drop_what_cannot_be_written)
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["hook"] and words[1:] and {"-h", "--help"}.isdisjoint(words):
        from reporter.cli.hook import hook, pre_push

        if words[1] == "pre-push":
            pre_push(*words[2:3])
        else:
            with suppress(OSError):  # Its answer cannot be written, and the agent goes on without.
                hook(words[1])
        sys.exit(0)
    if words[:1] in (["report"], ["collect"], ["check"]):  # A command that `capture` runs would inherit it.
        # Pydantic's search for plugins takes 30 ms, and one that it found would be shown unredacted records.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from reporter.cli.app import run  # Typer alone takes several times as long to load as Python takes to start.

    run(words)


def _drop_what_cannot_be_written() -> None:
    """Python would try once more as it ends, complain in its own words, and exit with 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except (OSError, ValueError):
            with suppress(OSError):
                stream.close()
