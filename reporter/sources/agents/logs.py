"""Tells a command that only shows a file, as when an agent looks at output that its runtime saved."""

from reporter.facts.shell.line import analyse

_SHOW_PART = {"tail", "head", "grep", "egrep", "rg", "sed", "cut"}
_SHOW_NOTHING = {"sleep", "cd", "true", "test", "[", "[[", "echo", "wc"}


def shows_whole_file(command: str) -> bool | None:
    """False if it shows a part, and None if it does anything else."""
    programs = {argv[0] for argv in analyse(command).commands if argv}
    shows = programs - _SHOW_NOTHING
    return programs <= {"cat", "sleep", "cd"} if shows and shows <= {"cat", *_SHOW_PART} else None
