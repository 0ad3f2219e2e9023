"""What the commands print."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

EXIT_INCONSISTENT = 1
EXIT_REFUSED = 2

_PATIENCE_SECONDS = 1.0


def emit(text: str) -> None:
    """Print a result, as UTF-8 with LF whatever the platform's habits."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n" * (not text.endswith("\n")))
    sys.stdout.buffer.flush()


def safe(text: str) -> str:
    """Text that may quote raw input, redacted and defused."""
    # Redaction and the model take 0.2 s to load, which `--help` and a quiet `check` or `capture` are spared.
    from reporter.redact.redactor import redact_message
    from reporter.render.terminal import inert

    return inert(redact_message(text))


def tell(lines: Iterable[str]) -> None:
    """Print each line as it comes, so that what was done is told even if the next step fails."""
    for line in lines:
        emit(safe(line))


def warn(message: str) -> None:
    with suppress(OSError):  # A log on a full disk must neither change the exit code nor stop a push.
        print(safe(message), file=sys.stderr)


def note(message: str) -> None:
    warn(f"reporter: {message}")


def say_compiling() -> None:
    warn("Compiling the secret rules. This takes a few seconds, once.")


def shown(path: Path) -> str:
    """A path to print: from the working folder if it lies under it, and without the user's home."""
    return safe(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))


def uses_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress(wanted: bool = True) -> Iterator[Callable[[str], None]]:
    """Gives a function to say what is being done. A terminal shows it from a second after the first call."""
    if not wanted or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import console, live, spinner, text  # 0.05 s, which only a terminal needs.

    dots = spinner.Spinner("dots")
    display = live.Live(dots, console=console.Console(stderr=True), transient=True, redirect_stdout=False)
    timer = threading.Timer(_PATIENCE_SECONDS, display.start)

    def show(doing: str) -> None:
        dots.update(text=text.Text("".join(filter(str.isprintable, doing))))
        if not timer.ident:  # No sooner: workers must be forked before any thread starts.
            timer.start()

    try:
        yield show
    finally:
        timer.cancel()
        if timer.ident:
            timer.join()
        display.stop()
