"""What a sentence says about the work."""

from typing import Literal, get_args

from pydantic import Field

from reporter.model.base import Model
from reporter.model.change import ChangeKind
from reporter.model.verification import Verification

Testing = Literal["added", "proof", "coverage", "untouched"]
"""Tests were added; they fail without the change; lines are covered; no existing test was changed."""
OF_TESTING = get_args(Testing)
OF_WORK = (*OF_TESTING, "change")

Subject = Literal["test", "lint", "typecheck", "build", "checks", "gate", "ceiling", "id", "change", "other", Testing]
"""`checks` is whatever was run, as in "all green". `change` is what was done to a file or a test.
`other` happened out of sight: in CI, or by hand."""

Extent = Literal["suite", "all", "plain", "part"]
"""From widest to narrowest: "the full suite", "all tests", "the tests", "the parser tests"."""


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
    dated: bool = False
    """The text says that nothing was run again after a later change."""
    change: ChangeKind | None = None
    """What is said to have been done to the file or test. A renaming removes one name and adds another."""
    names_test: bool = False
    """The change is to a test, and not to a file."""

    @property
    def sweeping(self) -> bool:
        return self.extent in {"all", "suite"}
