"""A proposal made by model roles, and the reviews of its content."""

from reporter.model.base import Record


class Proposal(Record):
    """A proposal folder: its role calls and reviews."""

    name: str
