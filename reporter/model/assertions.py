"""What an author asserts."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from reporter.model.base import Model

_SUBJECTS = ("command", "edit", "event")
_METHODS = ("found", "never", "order", "tests", "manual")
_NARROWS = {
    "exit": ("command",),
    "task": ("event",),
    "at": ("source", "command", "event"),
    "text": ("source", "command", "event"),
}
_DURATION = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z]*)")
_UNITS = {
    "ms": 0.001,
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hour", "hours"), 3600),
}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank.")
    return text.strip()


Words = Annotated[str, AfterValidator(_not_blank)]


def _seconds(written: Any) -> Any:
    if not isinstance(written, str):
        return written
    found = _DURATION.fullmatch(written.strip().lower())
    if not found or found[2] not in _UNITS:
        raise ValueError("is not a length of time. Write one such as `500ms`, `30s`, `5min` or `2h`.")
    return float(found[1]) * _UNITS[found[2]]


Seconds = Annotated[float, Field(gt=0, le=1e9), BeforeValidator(_seconds, json_schema_input_type=str | float)]
Bound = Annotated[float, Field(allow_inf_nan=False)]


def _any_value() -> JsonValue:
    # The default of `equals` cannot be null, which is a value to compare with. No manifest or bundle holds this one.
    return {"\0": None}


class Selector(Model):
    """Picks out things in the raw input: a source, commands, edits or events."""

    source: Words | None = Field(
        default=None,
        description="A source's name, as a glob. With `command`, `edit` or `event`, it says where to look.",
    )
    command: Words | None = Field(
        default=None, description="A glob for a command line, or for one command in it, with or without its wrappers."
    )
    edit: Words | None = Field(default=None, description="A glob for a changed file's path, its end or a folder in it.")
    event: Words | None = Field(default=None, description="A glob for an event's action, such as `claim.created`.")
    exit: int | None = Field(default=None, description="With `command`: the exit code of the whole line.")
    task: Words | None = Field(default=None, description="With `event`: a glob for its task.")
    at: Words | None = Field(
        default=None,
        description="A JSONPath (RFC 9535) into the document, the command's JSON output or the event's row.",
    )
    equals: JsonValue = Field(default_factory=_any_value, description='The JSON value at `at`. `"2"` is not `2`.')
    contains: JsonValue = Field(
        default_factory=_any_value,
        description="Keys, items in any order, or text that the value at `at` must have. It may have more.",
    )
    at_least: Bound | None = Field(default=None, description="The least number at `at`, or in the group of `text`.")
    at_most: Bound | None = Field(default=None, description="The greatest number at `at`, or in the group of `text`.")
    matches: str | None = Field(default=None, description="A regular expression to find in the value at `at`.")
    text: str | None = Field(
        default=None, description="A regular expression to find in the output, the event or a line of the source."
    )

    @property
    def subject(self) -> str:
        """The key that says what kind of thing is picked."""
        return next((name for name in _SUBJECTS if getattr(self, name)), "source")

    @property
    def compares(self) -> bool:
        """Whether `equals` is given."""
        return self.equals != _any_value()

    @property
    def has_subset(self) -> bool:
        """Whether `contains` is given."""
        return self.contains != _any_value()

    @property
    def is_bounded(self) -> bool:
        return self.at_least is not None or self.at_most is not None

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
        if not self.at and (self.compares or self.has_subset or self.matches is not None):
            raise ValueError("compares a value without `at` to say which. For a pattern in the output, use `text`.")
        if self.is_bounded and not self.at and self.text is None:
            raise ValueError("has a bound, and no number to hold it against. Pick one with `at` or `text`.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("has `at_least` above `at_most`, which no number can meet. Swap them.")
        if self.contains in ({}, [], ""):
            raise ValueError("has an empty `contains`, which says nothing. Name what must be there.")
        return self


class Found(Selector):
    """A selector that must match."""

    count: int | None = Field(default=None, ge=0, description="The exact number of matches. By default, one or more.")


class TestCounts(Model):
    """What the last test run must show. No test may fail or err unless a number here says so."""

    command: Words | None = Field(
        default=None, description="A glob for the run's command. Without it, JUnit files count first, added up."
    )
    source: Words | None = Field(default=None, description="A glob for the source to look in, such as a JUnit file.")
    passed: int | None = Field(default=None, ge=0, description="The number of tests that passed.")
    failed: int | None = Field(default=None, ge=0, description="The number that failed. By default, 0.")
    errors: int | None = Field(default=None, ge=0, description="The number that ended in an error. By default, 0.")
    skipped: int | None = Field(default=None, ge=0, description="The number that were skipped.")
    total: int | None = Field(default=None, ge=0, description="The number of tests in all.")


class Assertion(Model):
    """A claim of the author's, with the way to check it."""

    says: Words = Field(description="The claim, in words.")
    id: Words | None = Field(default=None, description="A name, so that `{{ id }}` in the notes can place it.")
    found: Found | None = Field(default=None, description="Holds if the selector matches.")
    never: Selector | None = Field(
        default=None, description="Holds if nothing matches, and an undamaged source could have shown a match."
    )
    order: list[Selector] | None = Field(
        default=None, min_length=2, description="Holds if the selectors have matches that follow one another."
    )
    within: Seconds | None = Field(
        default=None, description="With `order`: the longest time from one step's start to the next's, such as `30s`."
    )
    tests: TestCounts | None = Field(default=None, description="Holds if the last test run shows these numbers.")
    manual: Words | None = Field(default=None, description="How a person saw it. Shown as not machine-checked.")

    @property
    def selectors(self) -> list[Selector]:
        return self.order or [selector for selector in (self.found, self.never) if selector]

    @model_validator(mode="after")
    def _has_one_method(self) -> Self:
        if sum(getattr(self, name) is not None for name in _METHODS) != 1:
            raise ValueError("needs exactly one of `found`, `never`, `order`, `tests` and `manual` in each entry.")
        if self.within and not self.order:
            raise ValueError("has `within`, which goes only with `order`. List the steps under `order`.")
        return self


class DeclaredAssertion(Assertion):
    """An assertion as a bundle stores it.

    Team rules, values and excerpts are stored as assertions too. A reader that ignores `role` judges each as a claim
    of the author's, and so fails all that this one fails.
    """

    role: Literal["team rule", "value", "excerpt"] | None = None
    """None for a claim of the author's. A value must be found exactly once, and equal ones count as one."""
    sha256: str | None = None
    """Of a team rule's method, which redaction may have changed in the rule itself."""

    @property
    def is_quotation(self) -> bool:
        return self.role in ("value", "excerpt")
