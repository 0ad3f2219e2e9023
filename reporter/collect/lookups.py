"""Leaves out the late commands that only list, show or search files. They are about half of a long session's."""

from collections import Counter
from collections.abc import Iterable

from reporter.facts.shell.line import ShellLine
from reporter.model.session import Command, Session
from reporter.redact.printed_values import FEW_LINES


def is_lookup(command: Command, line: ShellLine) -> bool:
    """Judged on its whole output. A short one may be a bare secret, which the gate knows only by its command."""
    return (
        (command.by, command.state, command.failed) == ("agent", "exited", False)
        and line.only_looks
        and command.output.count("\n") >= FEW_LINES
    )


class Lookups:
    """Counts them. A session keeps its last, which shows whether it was broken off after its last message."""

    def __init__(self) -> None:
        self.last: dict[tuple[str, str | None], Command] = {}
        self._left_out = Counter[tuple[str, str | None]]()

    def replace_last(self, command: Command) -> Command | None:
        """Gives the one that is left out for it."""
        session = command.ref.source, command.session
        before, self.last[session] = self.last.get(session), command
        self._left_out[session] += before is not None
        return before

    def count_into(self, sessions: Iterable[Session]) -> None:
        for session in sessions:
            session.lookups_left_out = self._left_out.pop((session.ref.source, session.id), 0)
