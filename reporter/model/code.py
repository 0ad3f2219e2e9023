"""The code that evidence is about."""

from reporter.model.base import Record


class CodeState(Record):
    """The state of a git working tree."""

    commit: str
