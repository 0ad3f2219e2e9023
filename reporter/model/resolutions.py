"""What the collector found for an assertion."""

from typing import Literal

from reporter.model.base import Model, Ref, Time
from reporter.model.verification import TestSummary


class Sighting(Model):
    """One thing in the raw input that a selector looked at."""

    ref: Ref
    label: str = ""
    """The command line, the edited path or the event."""
    excerpt: str = ""
    """The line that `text` found, `"key": value` for `at`, or else a command's output."""
    exit_code: int | None = None
    at: Time | None = None
    value: str | None = None
    """The part of the excerpt that a sentence quotes."""


Condition = Literal["name", "refused", "task", "exit", "text", "at", "value"]
"""What a selector asks of a thing, in the order of asking. `name` is its glob."""


class Miss(Sighting):
    """The right kind of thing, which failed a condition."""

    failed: Condition


class Gap(Model):
    """A place where a match may have been lost. `reason` is a clause: "a line could not be read"."""

    ref: Ref
    reason: str


class Selection(Model):
    """What one selector matched."""

    count: int = 0
    matches: list[Sighting] = []
    """The first few."""
    instead: list[Miss] = []
    """Without a match, the few that came nearest."""
    witnesses: list[str] = []
    """The first few sources that could have shown a match."""
    gap: Gap | None = None
    """Makes an absence or a count unproven."""
    caveat: Gap | None = None
    """Leaves an absence standing, and is shown beside it."""


class Chain(Model):
    """The longest start of an `order` that the matches keep."""

    links: list[Sighting] = []
    breaker: Sighting | None = None
    """The next selector's last match, which does not follow the links."""
    comparable: bool = True
    """False if the evidence cannot tell what came first, or how long after."""
    late: bool = False
    """The breaker does follow the links, but is not known to do so within the time allowed."""


class TestRun(Sighting):
    """The run, or the JUnit files, that a `tests` assertion is about."""

    summary: TestSummary | None = None
    succeeded: bool | None = None
    """What the exit code, or a complaint in the output, says of this run itself."""


class Resolution(Model):
    """What the raw input holds for one assertion. The nth resolution belongs to the nth assertion."""

    selections: list[Selection] = []
    chain: Chain | None = None
    test_run: TestRun | None = None
