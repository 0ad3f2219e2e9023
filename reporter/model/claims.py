"""What a sentence says about the work."""

from typing import Literal, get_args

from pydantic import Field

from reporter.model.base import Model, Ref
from reporter.model.change import ChangeKind
from reporter.model.verification import Verification

Testing = Literal["added", "proof", "coverage", "untouched"]
"""Tests were added; they fail without the change; lines are covered; no existing test was changed."""
OF_TESTING = get_args(Testing)
Deed = Literal["commit", "push", "id", "change"]
"""An `id` may be a commit's. `change` is what was done to a file or a test."""
OF_DEEDS = get_args(Deed)
Excuse = Literal["flaky", "old"]
"""A failure is said to come and go, or to have been there before the work."""
EXCUSES = get_args(Excuse)
OF_WORK = (*OF_TESTING, *OF_DEEDS, *EXCUSES)

Subject = Literal["test", "lint", "typecheck", "build", "checks", "gate", "ceiling", "other", Testing, Deed, Excuse]
"""`checks` is whatever was run, as in "all green". `other` happened out of sight: in CI, or by hand."""

Extent = Literal["suite", "all", "plain", "part"]
"""From widest to narrowest: "the full suite", "all tests", "the tests", "the parser tests"."""


class Trace(Model):
    """The step of a session that shows a deed, or that may have done it out of sight."""

    ref: Ref | None = None
    step: int = 0
    is_sure: bool = False
    tests: int = 0
    """How many such tests the session's edits add."""


class Claim(Model):
    """One checkable thing that a sentence states."""

    sentence: str
    line: int = 1
    """Where the sentence starts within its text."""
    subject: Subject
    success: bool = True
    """False where the sentence admits a failure."""
    extent: Extent = "plain"
    scope: list[str] = Field(default_factory=list)
    """The words that say which part is meant, as they were written. For an id or a change, the name."""
    run: Verification | None = None
    """The command or tool that it names."""
    passed: int | None = None
    """How many tests are said to pass."""
    amount: float | None = None
    """How many tests are said to be added or to fail without the change, or what percentage to be covered."""
    tentative: bool = False
    """Nothing ties it to this work, so it may be a rule or a description. It is never an error."""
    implied: bool = False
    """It only lists a command, as under "Verification". Nothing is at fault but a failure that goes unmentioned."""
    dated: bool = False
    """The text says that nothing was run again after a later change."""
    change: ChangeKind | None = None
    """What is said to have been done to the file or test. A renaming removes one name and adds another."""
    names_test: bool = False
    """The change is to a test, and not to a file."""
    trace: Trace | None = None

    @property
    def sweeping(self) -> bool:
        return self.extent in {"all", "suite"}
