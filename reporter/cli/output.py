"""What the commands print."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

EXIT_INCONSISTENT = 1
EXIT_REFUSED = 2

_PATIENCE_SECONDS = 1.0


def emit(text: str) -> None:
    """Print a result, as UTF-8 with LF whatever the platform's habits."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n" * (not text.endswith("\n")))
    sys.stdout.buffer.flush()


def warn(message: str) -> None:
    """Print a message for people. It may quote raw input, so it is redacted and defused."""
    from reporter.redact.redactor import redact_message
    from reporter.render.terminal import inert

    print(inert(redact_message(message)), file=sys.stderr)


def shown(path: Path) -> str:
    """A path to print: from the working folder if it lies under it, and without the user's home."""
    from reporter.redact.redactor import redact_message
    from reporter.render.terminal import inert

    return inert(redact_message(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)))


def uses_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function to say what is being done. A terminal shows it once the work has lasted a second."""
    doing = ["Working"]
    with ExitStack() as display:

        def appear() -> None:
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner
            from rich.text import Text

            from reporter.render.escape import one_line

            spinner = Spinner("dots")

            def current() -> Spinner:
                spinner.update(text=Text(one_line(doing[0])))
                return spinner

            live = Live(console=Console(stderr=True), get_renderable=current, transient=True, redirect_stdout=False)
            display.enter_context(live)

        timer = threading.Timer(_PATIENCE_SECONDS, appear)
        if sys.stderr.isatty():
            timer.start()
        try:
            yield lambda text: doing.__setitem__(0, text)
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
