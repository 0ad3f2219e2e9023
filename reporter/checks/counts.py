"""How much a run did. None means that no source gives the figure."""

from dataclasses import dataclass

from reporter.checks.case import Case
from reporter.checks.overview import LoggedRun, overview
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.standing import standing
from reporter.model.evidence import Records
from reporter.model.order import last
from reporter.model.session import Command
from reporter.model.verification import TestSummary


@dataclass(frozen=True)
class TestTotals:
    total: int
    failed: int
    errors: int
    skipped: int

    @property
    def passed(self) -> int:
        return self.total - self.failed - self.errors - self.skipped


@dataclass(frozen=True)
class Counts:
    tool_calls: int | None
    commands: int | None
    commands_failed: int | None
    tests: TestTotals | None


def count(case: Case) -> Counts:
    records = case.records
    commands = [command for command in records.commands if command.by in ("agent", "capture")]
    witnessed = bool(records.sessions or commands)
    return Counts(
        tool_calls=_tool_calls(records),
        commands=len(commands) + sum(session.lookups_left_out for session in records.sessions) if witnessed else None,
        commands_failed=sum(command.failed for command in commands) if witnessed else None,
        tests=_tests(case),
    )


def _tool_calls(records: Records) -> int | None:
    read = {session.id for session in records.sessions}
    figures = [
        *(session.tool_calls for session in records.sessions),
        *(envelope.tool_calls for envelope in records.envelopes if envelope.session not in read),
        *(calls for part in overview.ask(records) for calls in part.tool_calls),
    ]
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None


def _tests(case: Case) -> TestTotals | None:
    summaries = [report.summary for report in case.records.test_reports] or _printed_summary(case)
    if not summaries or not all(summary.counted for summary in summaries):
        return None
    return TestTotals(*(sum(getattr(s, name) for s in summaries) for name in ("total", "failed", "errors", "skipped")))


def _printed_summary(case: Case) -> list[TestSummary]:
    """Give the test summary printed by the run that the outcome names."""
    records, telling = case.records, standing(case).telling_run
    if telling:
        return [telling.verification.summary] if telling.verification.summary else []
    aside = {id(run.command) for run in runs_on_other_code(case)}
    commands = [command for command in records.commands if id(command) not in aside]
    logged = [run for part in overview.ask(records) for run in part.runs]
    run = last(filter(_summaries, commands)) or last(filter(_summaries, logged))
    return _summaries(run)[-1:] if run else []


def _summaries(run: Command | LoggedRun) -> list[TestSummary]:
    return [check.summary for check in run.verifications if check.kind == "test" and check.summary]
