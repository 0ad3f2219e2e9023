"""Finds the test run that a `tests` assertion is about."""

from collections.abc import Collection

from reporter.collect.assertions.excerpts import Excerpts
from reporter.collect.assertions.ordering import Lane
from reporter.collect.assertions.patterns import place_in_line
from reporter.collect.assertions.search import Search, lane_of
from reporter.model.assertions import Selector, TestCounts
from reporter.model.base import Record
from reporter.model.order import when
from reporter.model.resolutions import TestRun
from reporter.model.session import Command
from reporter.model.verification import TestReport, TestSummary, Verification

_FIGURES = ("passed", "failed", "errors", "skipped")
_FAILURES_NAMED = 5


class LastTests:
    """Without `command`, JUnit files count before any run, as they do in the report's own figures."""

    def __init__(self, wanted: TestCounts, excerpts: Excerpts) -> None:
        self._glob = wanted.command
        self.search = Search(Selector(command=wanted.command or "*", source=wanted.source), excerpts)
        """Says what was there instead, and whether anything could have shown a run."""
        self._last: dict[Lane, tuple[Command, Verification]] = {}
        self._reports: list[TestReport] = []

    def see(self, record: Record) -> None:
        if not self.search.looks_in(record.ref.source):
            return
        if isinstance(record, TestReport) and not self._glob:
            self._reports.append(record)
        elif isinstance(record, Command) and (run := self._run_in(record)):
            earlier = self._last.get(lane_of(record))
            if not earlier or earlier[0].step <= record.step:
                self._last[lane_of(record)] = record, run

    def run(self, copies: Collection[Lane]) -> TestRun | None:
        if self._reports:
            return self._sum_of_reports()
        runs = [pair for lane, pair in self._last.items() if lane not in copies]
        if not runs:
            return None
        command, run = max(reversed(runs), key=lambda pair: when(pair[0]))
        return TestRun(
            ref=command.result_ref or command.ref,
            label=self.search.excerpts.label(command.text),
            excerpt=run.summary.line if run.summary else run.complaint or "",
            exit_code=command.exit_code,
            summary=run.summary,
            succeeded=_succeeded(command, run),
        )

    def _run_in(self, command: Command) -> Verification | None:
        runs = [run for run in command.verifications if run.kind == "test" and not run.idle]
        if runs and self._glob:
            fitting = [run for run in runs if place_in_line(run.text, self._glob) is not None]
            runs = fitting or (runs if place_in_line(command.text, self._glob) is not None else [])
        return runs[-1] if runs else None

    def _sum_of_reports(self) -> TestRun:
        summaries = [report.summary for report in self._reports]
        figures = {name: sum(getattr(summary, name) for summary in summaries) for name in _FIGURES}
        failures = [name for summary in summaries for name in summary.failures][:_FAILURES_NAMED]
        cited = max(self._reports, key=lambda report: report.summary.broken)
        return TestRun(
            ref=cited.ref,
            label=f"{len(summaries)} JUnit files" if len(summaries) > 1 else "",
            excerpt=", ".join(f"{count} {name}" for name, count in figures.items() if count) or "no tests",
            summary=TestSummary.model_validate(figures | {"failures": failures}),
        )


def _succeeded(command: Command, run: Verification) -> bool | None:
    if run.complaint or (command.failed and run.status == "own"):
        return False
    return True if command.state == "exited" and not command.failed and run.status != "hidden" else None
