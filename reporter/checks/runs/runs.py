"""Every run of tests, linters, type checkers, builds and scans, in order, with how it ended."""

from dataclasses import dataclass
from itertools import chain, repeat
from operator import attrgetter
from typing import Literal

from reporter.checks.case import Case, view
from reporter.checks.chronology import Place, chronology, lead_sessions
from reporter.checks.rule import plural, quote
from reporter.model.base import Ref
from reporter.model.session import Command
from reporter.model.snapshot import CodeSeen, Snapshot, unpacked
from reporter.model.verification import TestSummary, Verification

Result = Literal["passed", "failed", "empty", "idle", "unknown"]
"""`empty`: it found no test to run. `idle`: it verified nothing, as with `--version`."""

BY_START, BY_END = attrgetter("start"), attrgetter("end")
"""Keys by which to order runs."""

_COULD_NOT_START = {126, 127}
_STOPPED = {124, 130, 137, 143}
"""By `timeout`, or by a signal to interrupt, kill or terminate."""

_REUSED = {None: "", "result": " (replayed from a cache)", "build": " (of an earlier build)"}


@dataclass(eq=False, slots=True)
class Run:
    command: Command
    verification: Verification
    result: Result
    start: Place
    end: Place
    snapshot: Snapshot | None = None
    """The code that it saw, if the repository was at hand. Otherwise the sessions' edits stand in for content."""
    observed: bool = False
    folder: str | None = None
    """Where it ran, from the repository's root. It is known along with the snapshot."""
    clone: str | None = None
    """The clock orders two runs only if they have the same."""
    in_ci: bool = False

    @property
    def ref(self) -> Ref:
        """Give the place that says how the run ended."""
        return self.verification.read_at or self.command.result_ref or self.command.ref

    @property
    def masked(self) -> bool:
        """Tell whether the run failed while its command line reported success."""
        command = self.command
        return self.result == "failed" and command.state == "exited" and not command.failed

    @property
    def has_ended(self) -> bool:
        return self.command.state in {"exited", "unknown"} and self.command.exit_code not in _STOPPED

    @property
    def name(self) -> str:
        return "CI" if self.command.by == "ci" else quote(self.verification.text) + _REUSED[self.verification.reused]

    @property
    def ending(self) -> str:
        """Say how the run ended, in words that follow its name in a message."""
        summary, complaint = self.verification.summary, self.verification.complaint
        if self.result == "failed":
            if summary and summary.broken:
                return f"had {failures(summary)}"
            if complaint:
                return f"printed {quote(complaint)}"
            return f"exited {self.command.exit_code}" if self.command.exit_code else "failed"
        if self.result == "unknown":
            return "left no result" if self.has_ended else "did not finish"
        if self.result == "passed":
            if self.verification.quiet:
                return "printed no failure"
            return f"passed {plural(summary.passed, 'test')}" if summary and summary.counted else "passed"
        return "ran no test" if self.result == "empty" else "verified nothing"


def failures(summary: TestSummary) -> str:
    """Word the failures, such as "2 failures and 1 error", with the first one's name."""
    if not summary.counted:
        return plural(summary.broken, "failing package")
    counts = ((summary.failed, "failure"), (summary.errors, "error"))
    text = " and ".join(plural(count, noun) for count, noun in counts if count)
    if not summary.failures:
        return text
    return f"{text} ({quote(summary.failures[0])}{', …' if summary.broken > 1 else ''})"


@view
def snapshots(case: Case) -> dict[tuple[str, int], tuple[CodeSeen, Snapshot]]:
    """Give those of the runs and of the closing messages, by source and step."""
    found = unpacked(case.records.snapshots if case.target else ())
    return {(record.ref.source, record.step): (record, snapshot) for record, snapshot in found}


@view
def verification_runs(case: Case) -> list[Run]:
    """List the runs of all sources in the order in which they started."""
    commands = [command for command in case.records.commands if command.verifications]
    if not commands:
        return []
    order, runs = chronology(case), []
    contributions = case.records.change.contributions if case.records.change else []
    clones = {contribution.source: contribution.clone for contribution in contributions}
    of_ci = {contribution.source for contribution in contributions if contribution.in_ci}
    homes = {session.id: session.ref.source for session in case.records.sessions if not session.parent}
    for command in commands:
        seen, snapshot = snapshots(case).get((command.ref.source, command.step), (None, None))
        clone = clones.get(homes.get(lead_sessions(case).get(command.session, ""), command.ref.source))
        folders = chain(seen.folders if seen else (), repeat(None))
        for verification, folder in zip(command.verifications, folders, strict=False):
            run = Run(command, verification, _result(command, verification), order.start(command), order.end(command))
            run.snapshot, run.observed, run.folder, run.clone = snapshot, bool(seen and seen.observed), folder, clone
            run.in_ci = command.ref.source in of_ci
            runs.append(run)
    return sorted(runs, key=BY_START)


def _result(command: Command, verification: Verification) -> Result:
    if verification.idle:
        return "idle"
    by_status = _by_status(command, verification)
    summary = verification.summary
    stopped = command.state in {"timeout", "interrupted"} or command.exit_code in _STOPPED
    if verification.misfired and by_status != "passed":
        return "empty" if verification.kind == "test" else "idle"
    # Unless a runner got as far as counting its failures, what it printed may come of being stopped.
    if stopped and not (summary and summary.counted and summary.broken):
        return "unknown"
    if summary is None:
        is_well = verification.clean or (verification.quiet and command.state == "exited")
        if is_well and by_status == "unknown" and command.state != "running":
            return "passed"
        # A linter may print problems that it is set to tolerate.
        tolerated = by_status == "passed" and verification.kind != "test"
        return "failed" if verification.complaint and not tolerated else by_status
    if summary.broken:
        return "failed"
    if stopped or (command.state == "running" and not summary.counted):
        return "unknown"
    if not summary.passed:
        return "empty"
    return "failed" if verification.complaint or by_status == "failed" else "passed"


def _by_status(command: Command, verification: Verification) -> Result:
    if verification.printed_exit is not None:
        return "failed" if verification.printed_exit else "passed"
    if command.state != "exited" or verification.status == "hidden":
        return "unknown"
    if not command.failed:
        return "passed"
    if verification.status == "shared" or command.exit_code in _STOPPED:
        return "unknown"
    return "idle" if command.exit_code in _COULD_NOT_START and not verification.summary else "failed"
