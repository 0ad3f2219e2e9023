"""What an author asserts, and what the collector found for it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from reporter.model.base import Model, Ref, Time
from reporter.model.verification import TestSummary

_SUBJECTS = ("command", "edit", "event")
_METHODS = ("found", "never", "order", "tests", "manual")
_NARROWS = {
    "exit": ("command",),
    "task": ("event",),
    "at": ("source", "command", "event"),
    "text": ("source", "command", "event"),
}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank.")
    return text.strip()


Words = Annotated[str, AfterValidator(_not_blank)]


def _any_value() -> JsonValue:
    # The default of `equals` cannot be null, which is a value to compare with. No manifest or bundle holds this one.
    return {"\0": None}


class Selector(Model):
    """Picks out things in the raw input: a source, commands, edits or events."""

    source: Words | None = Field(
        default=None,
        description="A source's name, as a glob. With `command`, `edit` or `event`, it says where to look.",
    )
    command: Words | None = Field(default=None, description="A glob for a command line, or for one command in it.")
    edit: Words | None = Field(default=None, description="A glob for the path of a changed file.")
    event: Words | None = Field(default=None, description="A glob for an event's action, such as `claim.created`.")
    exit: int | None = Field(default=None, description="The command's exit code.")
    task: Words | None = Field(default=None, description="A glob for the event's task.")
    at: Words | None = Field(
        default=None, description="A JSONPath into the document, the command's JSON output or the event's row."
    )
    equals: JsonValue = Field(default_factory=_any_value, description="The JSON value that `at` must lead to.")
    matches: str | None = Field(default=None, description="A regular expression to find in the value at `at`.")
    text: str | None = Field(default=None, description="A regular expression to find in the output or the source.")

    @property
    def subject(self) -> str:
        """The key that says what kind of thing is picked."""
        return next((name for name in _SUBJECTS if getattr(self, name)), "source")

    @property
    def compares(self) -> bool:
        """Whether `equals` is given."""
        return self.equals != _any_value()

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        subjects = [name for name in _SUBJECTS if getattr(self, name)]
        if len(subjects) > 1:
            raise ValueError(f"has both `{subjects[0]}` and `{subjects[1]}`. Make them two assertions.")
        if not subjects and not self.source:
            raise ValueError("selects nothing. Give it `source`, `command`, `edit` or `event`.")
        for key, allowed in _NARROWS.items():
            if getattr(self, key) is not None and self.subject not in allowed:
                raise ValueError(f"has `{key}`, which goes only with `{'` or `'.join(allowed)}`.")
        if not self.at and (self.compares or self.matches is not None):
            raise ValueError("compares a value without `at` to say which. For a pattern in the output, use `text`.")
        return self


class Found(Selector):
    """A selector that must match."""

    count: int | None = Field(default=None, ge=0, description="The exact number of matches. Default: one or more.")


class TestCounts(Model):
    """What the last test run must show. No test may fail or err unless a number here says so."""

    command: Words | None = Field(default=None, description="A glob for the command that ran the tests.")
    source: Words | None = Field(default=None, description="A glob for the source to look in, such as a JUnit file.")
    passed: int | None = Field(default=None, ge=0, description="The number of tests that passed.")
    failed: int | None = Field(default=None, ge=0, description="The number that failed. Default: 0.")
    errors: int | None = Field(default=None, ge=0, description="The number that ended in an error. Default: 0.")
    skipped: int | None = Field(default=None, ge=0, description="The number that were skipped.")
    total: int | None = Field(default=None, ge=0, description="The number of tests in all.")


class Assertion(Model):
    """A claim of the author's, with the way to check it."""

    says: Words = Field(description="The claim, in words.")
    id: Words | None = Field(default=None, description="A name, so that a line `{{ id }}` in the notes can place it.")
    found: Found | None = Field(default=None, description="Holds if the selector matches.")
    never: Selector | None = Field(
        default=None, description="Holds if nothing matches, and an undamaged source could have shown a match."
    )
    order: list[Selector] | None = Field(
        default=None, min_length=2, description="Holds if the selectors have matches that follow one another."
    )
    tests: TestCounts | None = Field(default=None, description="Holds if the last test run shows these numbers.")
    manual: Words | None = Field(default=None, description="How a person saw it. Shown as not machine-checked.")

    @property
    def selectors(self) -> list[Selector]:
        return self.order or [each for each in (self.found, self.never) if each]

    @model_validator(mode="after")
    def _has_one_method(self) -> Self:
        if sum(getattr(self, name) is not None for name in _METHODS) != 1:
            raise ValueError("needs exactly one of `found`, `never`, `order`, `tests` and `manual` in each entry.")
        return self


class Sighting(Model):
    """One thing in the raw input that a selector looked at."""

    ref: Ref
    label: str = ""
    """The command line, the edited path or the event."""
    excerpt: str = ""
    """The line that `text` found, `"key": value` for `at`, or else a command's output."""
    exit_code: int | None = None
    at: Time | None = None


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
    """False if the evidence cannot tell what came first."""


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
