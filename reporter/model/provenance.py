"""Where the evidence came from, and how far it can be trusted."""

from typing import Literal

from reporter.model.base import Model, Record, Ref


class SourceFile(Model):
    """A file that was read. The digest covers its first `size` bytes or, in a database, the `rows` named."""

    name: str
    kind: str
    sha256: str
    size: int
    rows: str | None = None


class Skipped(Model):
    """A file that was not read."""

    name: str
    reason: str


class Damage(Record):
    """A line or record that could not be read."""

    reason: str
    count: int = 1
    """Above 1, this stands for that many further places in the source."""


class ClockStep(Record):
    """A row whose time is earlier than that of the row before it."""

    previous: Ref
    seconds: float


class IntegrityCheck(Record):
    """A digest, signature or numbering that the reader recomputed from raw bytes."""

    kind: Literal["digest", "signature", "sequence"]
    subject: str
    """What is sealed, as a noun phrase: "the id of event E-1f"."""
    intact: bool
    stated: str | None = None
    computed: str | None = None
    against: Ref | None = None
    """Where the other side of the comparison is."""
    count: int = 1
    """Intact seals of one kind may be stored as one."""


class ToolVersion(Record):
    """A program's version, under its lower-case name."""

    tool: str
    version: str


class Fact(Record):
    """A line for the run's identity: the platform, a branch."""

    label: str
    value: str


class Settled(Record):
    """A finding or an answer that rests on records which were not shared."""

    rule: str | None = None
    state: Literal["error", "warning", "pass", "fail", "unknown", "accepted", "rejected", "pending"]
    since: int = 1


class Limit(Record):
    """A sentence on what a source cannot show."""

    text: str
