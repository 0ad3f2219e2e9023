"""Tells when PowerShell's exit code 0 may not be that of the run which the line, read as bash, seems to end on."""

import re

_QUOTED = re.compile(r"""'[^']*+'|"[^"`]*+(?<!\\)"(?!")""")
_OWN_SYNTAX = re.compile(
    r"""[(){}`<"] | @'
    # A string only prints itself, a bare `exit` gives 0, and a cmdlet that starts something has no exit code.
    | (?:^|[;|\n]|&&)[ \t]*+
      (?: ' | \$(?!env:) | (?:exit(?!\ \$lastexitcode)|return|set)(?![\w-]) | invoke- | start- )""",
    re.IGNORECASE | re.VERBOSE,
)
_OWN_ERROR = re.compile("FullyQualifiedErrorId|is not recognized as |cannot be loaded|failed to run: ")
"""A program that never started leaves the exit code of the one before it."""
_WINDOWS_FOLDER = re.compile(r"[A-Za-z]:[/\\]|\\\\")


def is_on_windows(cwd: str | None) -> bool:
    return bool(cwd and _WINDOWS_FOLDER.match(cwd))


def may_hide_a_failure(line: str, output: str) -> bool:
    return bool(_OWN_SYNTAX.search(_QUOTED.sub("'", line)) or _OWN_ERROR.search(output))
