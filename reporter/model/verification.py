"""Runs of tests, linters, type checkers and builds, and what they printed."""

from typing import Literal

from reporter.model.base import Model, Record, Time

VerificationKind = Literal["test", "lint", "typecheck", "build"]


class TestSummary(Model):
    """A runner's own count. With `counted` false the runner only names packages, and the numbers count those."""

    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    counted: bool = True
    failures: list[str] = []
    """Names of the first few failing tests."""
    line: str = ""
    """The summary as it was printed."""

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.skipped

    @property
    def broken(self) -> int:
        return self.failed + self.errors


class Verification(Model):
    """One run of a tool within a command line."""

    kind: VerificationKind
    tool: str
    text: str
    """The simple command, without what surrounds it on the line."""
    directory: str = ""
    """Where the line moved before the run, relative to the command's cwd unless absolute."""
    paths: list[str] = []
    """The files, folders, packages or test ids that it was given. Empty means the whole project."""
    filters: list[str] = []
    """Options that pick tests by name, marker or last result."""
    status: Literal["own", "shared", "hidden"] = "own"
    """What the line's exit code says of this run: all; only its success (in an `&&` chain); or nothing."""
    idle: bool = False
    """Nothing was verified: it was asked for its version or a listing, or the tool is not installed."""
    summary: TestSummary | None = None
    complaint: str | None = None
    """A line of the output that shows a failure for which there is no summary."""
    report_files: list[str] = []
    """JUnit files that the line asked for."""


class TestReport(Record):
    """A JUnit file. `summary` counts its cases; `declared` is what its headers say."""

    summary: TestSummary
    declared: TestSummary | None = None
    flaky: int = 0
    at: Time | None = None
