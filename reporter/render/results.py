"""What `reporter check` has to tell, in a form that is small enough to pass between processes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.summary import Summary
from reporter.checks.rule import Finding
from reporter.render.brief import Brief


@dataclass(frozen=True, kw_only=True)
class Result:
    """One subject of a check. By itself it is a branch or a release, whose findings belong to no bundle."""

    name: str
    file: Path
    findings: list[Finding]
    fails: bool
    stored: bool = False
    """It lies in git, and `file` is only a passing copy."""


@dataclass(frozen=True, kw_only=True)
class Checked(Result):
    """A bundle's verdict: `text` for a terminal, `entry` for JSON, `brief` for a comment, `summary` for a release."""

    shortfall: str | None
    """Why `--require-pass` fails it."""
    text: str
    entry: dict[str, Any]
    supersedes: str | None = None
    brings_results: bool = False
    brief: Brief | None = None
    summary: Summary | None = None
    report: str | None = None


@dataclass(frozen=True, kw_only=True)
class Unreadable(Result):
    """A bundle that could not be checked."""

    problem: str


@dataclass(frozen=True, kw_only=True)
class ReleaseResult(Result):
    standing: ReleaseStanding


@dataclass(frozen=True)
class Place:
    """A line of a file, named from the repository's root."""

    path: str
    line: int = 1
    in_repository: bool = True


Locate = Callable[[Result, Finding | None], Place]


def complaint(result: Result) -> str | None:
    """Say what fails a result, other than a finding."""
    if isinstance(result, Unreadable):
        return result.problem
    if isinstance(result, Checked) and result.shortfall:
        return f"A pass is required, but {result.shortfall}."
    return None


def with_places(finding: Finding) -> str:
    """Give a finding's message with the places that it cites."""
    return f"{finding.message} ({', '.join(map(str, finding.refs))})" if finding.refs else finding.message
