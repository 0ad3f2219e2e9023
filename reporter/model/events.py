"""What an event log witnessed. Assertions select among these, whichever system wrote the log."""

from reporter.model.base import Record, Time


class Event(Record):
    """A row of an event log."""

    id: str
    at: Time
    action: str
    actor: str
    task: str | None = None
    claim: str | None = None
    detail: str | None = None
    lease_expires_at: Time | None = None
