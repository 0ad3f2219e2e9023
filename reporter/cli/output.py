"""What the commands print."""

import sys

EXIT_INCONSISTENT = 1
EXIT_REFUSED = 2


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
