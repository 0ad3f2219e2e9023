"""Runs of tests, linters, type checkers, builds and scans, and what they printed."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, get_args

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from reporter.model.base import Model, Record, Ref, Time

VerificationKind = Literal["test", "lint", "typecheck", "build", "scan"]
TestEnding = Literal["failed", "passed", "expected failure", "skipped", "absent"]
"""`absent`: the run named all its tests and took in those around this one, and this one is not among them."""
WORST_FIRST: tuple[TestEnding, ...] = get_args(TestEnding)
WITHOUT_SETTINGS = ("--no-config", "--isolated", "--no-eslintrc", "--no-config-lookup")
"""The filters with which a linter leaves out the project's own settings."""


class NamedCase(NamedTuple):
    """A case as a runner names it. One with no name stands for all of its file."""

    group: str
    """Its class, package or binary, or the titles around it."""
    name: str
    ending: TestEnding
    file: str = ""
    job: int = 0


class NamedCases(NamedTuple):
    cases: Sequence[NamedCase]
    is_whole: bool
    """They are all that the run had."""
    languages: Collection[str] = ()
    """Those of the runners, where no command shows them."""


class TestSummary(Model):
    """A runner's own count. With `counted` false the output names only packages or suites, and those are counted."""

    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    counted: bool = True
    failures: list[str] = Field(default_factory=list)
    """The names of the failing tests, as far as the output gives them."""
    failed_in: list[str] = Field(default_factory=list)
    """The files or packages that hold the failing tests, as printed. Empty if they are not named."""
    line: str = ""
    """The summary as it was printed."""
    runner: str = ""
    """Whose summary it is, which may not be the command that was typed: `make test` can print pytest's."""
    parts: list[int] = Field(default_factory=list)
    """Other true counts of passes: of each summary that was added up (crates, modules), or with Go's subtests."""
    flaky: list[str] = Field(default_factory=list)
    """The names of the tests that passed only when they were run again."""
    passed_elsewhere: bool = False
    """Each test that failed in one job of a matrix passed in another."""
    files_passed_over: int = 0
    """How many test files the repository shows that it left out, though it asked for the whole suite."""

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.skipped

    @property
    def broken(self) -> int:
        return self.failed + self.errors


class TestResult(Model):
    """How one test of the change ended in one run. It failed if any of its cases did, and else passed if any did."""

    digest: str
    """That of the `ChangedTest`."""
    ending: TestEnding
    cases: int | None = None
    """How many cases it ran as, if the run named them all."""


class Verification(Model):
    """One run of a tool within a command line."""

    kind: VerificationKind
    tool: str
    """Such as `pytest` or `go test`; for a task or a script, whatever it prints, `npm test` or `run_tests.sh`."""
    text: str
    """The simple command, without what surrounds it on the line."""
    directory: str = ""
    """Where the line moved before the run, relative to the command's cwd unless absolute."""
    paths: list[str] = Field(default_factory=list)
    """The files, folders, packages or test ids that it was given, from `directory`, without `./` or Go's `/...`.

    Empty means the whole project.
    """
    filters: list[str] = Field(default_factory=list)
    """Whatever else narrows it, each option with its value (`-k slow`), and a task that is a part (`test:unit`)."""
    tiers: list[str] = Field(default_factory=list)
    """The kinds of suite that it asks for, such as `integration`. Noted when `text` loses its variables."""
    status: Literal["own", "shared", "hidden"] = "own"
    """What the line's exit code says of this run: all; only its success (in an `&&` chain); or nothing."""
    idle: bool = False
    """Nothing was verified: it was asked for its version or a listing, is not installed, or was never reached."""
    summary: TestSummary | None = None
    complaint: str | None = None
    """A line of the output that shows a failure for which there is no summary."""
    printed_exit: int | None = None
    """Its exit code as the line printed it with `echo $?`. One other than 0 also gives a complaint or a summary."""
    report_files: list[str] = Field(default_factory=list)
    """JUnit files that the line asked for."""
    family: str = ""
    """Runs of one family can stand in for each other, as pytest and tox can. "" may be of any."""
    task: bool = False
    """It is a task, a script or a hook, which starts tools that the line does not name."""
    everything: bool = False
    """It is a task that by custom runs checks of every kind, such as `make check`, or a hook."""
    hook: str | None = None
    """The command whose hook it ran in: `git commit` or `git push`."""
    remote: bool = False
    """It ran in a container or on another host, so `directory` is no folder of this machine."""
    cut: bool = False
    """Its output was seen only through `head`, `tail`, `grep` or the like, which may have dropped a part."""
    quiet: bool = False
    """Its exit code is hidden, but a failure would have shown in what it printed, and none did."""
    clean: bool = False
    """It printed the line with which its tool ends when all is well, such as `Build complete!`."""
    misfired: bool = False
    """It refused a path or an option, and so checked nothing."""
    reused: Literal["result", "build"] | None = None
    """What it took from an earlier run: the result, out of a task runner's cache, or the programs that it tested."""
    read_at: Ref | None = None
    """Where the log that it wrote was shown, if by a later command."""
    rewrites_snapshots: str | None = None
    """The option with which it overwrites what it compares with."""
    threshold: str | None = None
    """The option with which the line sets a bar to pass, or switches one off."""
    tests: list[TestResult] = Field(default_factory=list)
    """Those of the change's tests that the run saw as they are now, and whose result it shows for sure."""
    named: SkipJsonSchema[InstanceOf[NamedCases] | None] = Field(default=None, exclude=True, repr=False)
    """What `tests` is taken from. Raw, and never stored."""
    unloaded: bool = False
    """It failed only because code could not be imported or compiled, or lacked a name: no assertion failed."""

    @property
    def is_shallow(self) -> bool:
        """Without `...`, `go test` takes in no package below those that it names. A bare gotestsum takes in all."""
        return self.tool == "go test" and "..." not in self.text and bool(self.paths or "gotestsum" not in self.text)

    @property
    def spared_packages(self) -> bool:
        """Tell whether it is a bare `go test`, and the repository has tests in the packages below."""
        return self.is_shallow and bool(self.summary and self.summary.files_passed_over)


class TestReport(Record):
    """A JUnit file. `summary` counts its cases; `declared` is what its headers say."""

    summary: TestSummary
    declared: TestSummary | None = None
    flaky: int = 0
    at: Time | None = None
