"""Finds where an agent looks at the output that its runtime saved to a file."""

import re
from typing import NamedTuple

from reporter.facts.shell.line import analyse

_SHOW_PART = {"tail", "head", "grep", "egrep", "rg", "sed", "cut"}
_SHOW_NOTHING = {"sleep", "cd", "true", "test", "[", "[[", "echo", "wc"}


class Logs(NamedTuple):
    path: re.Pattern[str]
    """Its last group that matches is the log's id."""

    def named_in(self, text: str) -> str | None:
        """Give the id of the one log that a text names."""
        names = {found[found.lastindex or 0] for found in self.path.finditer(text)}
        return names.pop() if len(names) == 1 else None

    def shown_by(self, command: str) -> tuple[str, bool] | None:
        """Give the log that a line does nothing but show, and whether it shows all of it."""
        if not (log := self.named_in(command)):
            return None
        programs = {argv[0] for argv in analyse(command).commands if argv}
        shows = programs - _SHOW_NOTHING
        return (log, programs <= {"cat", "sleep", "cd"}) if shows and shows <= {"cat", *_SHOW_PART} else None
