"""What a change took away from the tests."""

from typing import Literal

from pydantic import Field

from reporter.model.base import Model
from reporter.model.printed_names import means

WeakeningKind = Literal["removed", "skipped", "blunted", "cases", "setting", "unread"]


class Excerpt(Model):
    """A few lines of a file, from `line` on."""

    line: int = Field(ge=1)
    text: str


class Weakening(Model):
    """One test or setting that asks for less than it did. `what` follows `title` to make a sentence."""

    kind: WeakeningKind
    path: str
    test: str | None = None
    scope: list[str] = Field(default_factory=list, description="The classes, modules, suites or tests around it.")
    what: str
    before: Excerpt | None = None
    after: Excerpt | None = None
    hunk: Excerpt | None = Field(default=None, description="Git's diff of the two.")

    @property
    def title(self) -> str:
        return " > ".join([*self.scope, self.test]) if self.test else self.path

    def is_test(self, printed: str) -> bool:
        """Whether a runner that printed this name meant this test, or one of its cases or subtests."""
        return self.test is not None and means(printed, self.path, self.scope, self.test)
