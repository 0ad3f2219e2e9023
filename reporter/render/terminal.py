"""A verdict for a terminal or a CI log."""

import re

from reporter.render.escape import visible

# GitHub acts on a line that begins with "::". It and Azure also act on "##[" or "##vso[" anywhere.
_RUNNER_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(#)(?=#\w{0,10}\[)", re.MULTILINE)


def inert(text: str) -> str:
    """Text that can drive neither a terminal nor a CI runner."""
    return _RUNNER_COMMAND.sub(r"\g<0> ", visible(text))
