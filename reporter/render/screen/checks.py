"""Each check with its last result and the series of its runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reporter.checks.assertions import judgements
from reporter.checks.captures import captured, gave_an_envelope
from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, plural, quote
from reporter.checks.runs.drift import is_fresh
from reporter.checks.runs.left_failing import failed_commands
from reporter.checks.runs.rows import CheckRow, check_rows, failing_rows
from reporter.checks.runs.standing import results_of_ci, standing, standing_before_ci
from reporter.checks.verdict import Verdict
from reporter.checks.workers.envelopes import signal_of
from reporter.checks.workers.shapes import shape_of
from reporter.checks.workers.turns import time_of
from reporter.extensions import Hook
from reporter.model.base import Ref
from reporter.model.order import timestamp
from reporter.render import describe
from reporter.render.escape import one_line
from reporter.render.last_runs import age_of, name_of, passes_of_the_final_code, result_of_run
from reporter.render.wording import capitalised, from_the_project, totals

_MARK_OF = {"passed": "pass", "failed": "fail", "empty": "warning"}
_SCHEMA = {True: ("pass", "met"), False: ("fail", "broken"), None: ("unknown", "could not be applied")}
_AGES = {"older": ", on older code", "doubtful": ", perhaps on older code"}
CHECKS_SHOWN = 12
_FAILING_ROWS, _RUN_ROWS, _REPORTS_APART = 8, 6, 3


@dataclass(frozen=True)
class LastCheck:
    """A row of the table. Backticks mark code."""

    name: str
    result: str
    runs: Sequence[str]
    """How each run ended, the oldest first, as keys of `MARKS`."""
    ref: Ref | None = None
    """What shows the last result."""


last_checks = Hook[[Case], LastCheck]("report")
"""The checks that are no commands, such as a gate or a review."""


def all_checks(verdict: Verdict) -> tuple[list[LastCheck], int]:
    """Give the rows, failing ones first, and how many narrower or earlier checks have none."""
    case, chosen = verdict.case, _chosen(verdict.case)
    cited = {ref: finding for finding in reversed(verdict.findings) for ref in finding.refs}
    gates = [_doubted(row, cited[row.ref]) if row.ref in cited else row for row in last_checks.ask(case)]
    rows = [
        *(_of_runs(case, row, chosen) for row in chosen),
        *_of_commands(case),
        *_of_files(case),
        *gates,
        *_of_envelopes(case),
        *_of_assertions(case),
    ]
    proving = sum(row.last.command.proving == "with" and set(row.results) == {"passed"} for row in chosen)
    if len(rows) == 1 + proving and results_of_ci(case) in standing(case).vouching and not verdict.errors:
        return [], 0  # The headline has said it all.
    return sorted(rows, key=lambda row: row.runs[-1] != "fail"), len(check_rows(case)) - len(chosen)


def _doubted(check: LastCheck, finding: Finding) -> LastCheck:
    if check.runs[-1] != "pass":
        return check
    doubt, mark = ("with a waived finding", "waived") if finding.waived else ("but a finding doubts it", "warning")
    return replace(check, result=f"{check.result}, {doubt}", runs=[*check.runs[:-1], mark])


def _chosen(case: Case) -> list[CheckRow]:
    """What fails, what the headline names and what ran last. Then each tool's best run, and what saw the final code."""
    rows, found = check_rows(case), standing(case)
    ended = [row.last for row in rows if row.last.result in {"passed", "failed"}]
    tests = [run for run in ended if run.verification.kind == "test"]
    telling = {
        found.telling_run,
        standing_before_ci(case).telling_run,
        *found.disputed.values(),
        *(stale.run for stale in found.stale),
        *passes_of_the_final_code(case)[:1],
        *(max(runs, key=lambda run: run.end, default=None) for runs in (ended, tests)),
    }
    named = [row for row in rows if not telling.isdisjoint(row.runs)]
    unbroken = [row for row in rows if row.last.result != "failed"]
    by_tool = grouped(unbroken, lambda row: (row.last.verification.kind, row.last.verification.tool))
    best = [
        min(alike, key=lambda row: (row not in named, row.last.result != "passed", not is_fresh(case, row.last)))
        for alike in by_tool.values()
    ]
    final = [row for row in unbroken if row.last.result == "passed" and age_of(case, row.last).kind == "final"]
    failing = failing_rows(case)[:_FAILING_ROWS]
    wanted = rows if len(rows) <= _RUN_ROWS else [*best[:_RUN_ROWS], *final]
    kept = set(list(dict.fromkeys(map(id, (*named, *failing, *wanted))))[:CHECKS_SHOWN])
    return list({id(row): row for row in (*failing, *rows) if id(row) in kept}.values())


def _of_runs(case: Case, row: CheckRow, shown: list[CheckRow]) -> LastCheck:
    run = row.last
    remark = _AGES.get(age_of(case, run).kind, "") if run.result in {"passed", "failed"} else ""
    if row.mended_by:
        remark = f", and {name_of(case, row.mended_by)} passed later"
    by = {"capture": ", captured", "user": ", by the user"}.get(run.command.by, "") if case.records.sessions else ""
    marks = [_MARK_OF.get(result, "unknown") for result in row.results] + ["pass"] * bool(row.mended_by)
    name, folder = name_of(case, run), from_the_project(run.verification.directory, case.records)
    if folder and sum(name == name_of(case, row.last) for row in shown) > 1:
        name += f" in {quote(folder)}"
    return LastCheck(capitalised(name) + by, result_of_run(run) + remark, marks, run.ref)


def _of_commands(case: Case) -> Iterator[LastCheck]:
    for name, command in failed_commands(case).items():
        yield LastCheck(quote(name), describe.ending(command), ["fail"], command.result_ref or command.ref)
    plain = (command for command in captured(case) if not (command.verifications or gave_an_envelope(case, command)))
    for (text, _), runs in grouped(plain, lambda command: (command.text, command.variant)).items():
        if runs[-1].failed or not (case.records.sessions or case.records.envelopes):
            marks = ["fail" if command.failed else "unknown" for command in runs]
            last = runs[-1]
            yield LastCheck(quote(one_line(text, 70)), describe.ending(last), marks, last.result_ref or last.ref)


def _of_files(case: Case) -> Iterator[LastCheck]:
    reports = case.records.test_reports
    clean = [report for report in reports if not report.summary.broken]
    for report in (report for report in reports if report.summary.broken or len(clean) <= _REPORTS_APART):
        summary = report.summary
        mark = "fail" if summary.broken else "pass" if summary.passed else "warning"
        flaky = f" ({report.flaky:,} flaky)" if report.flaky else ""
        yield LastCheck(quote(report.ref.source), totals(summary) + flaky, [mark], report.ref)
    if len(clean) > _REPORTS_APART:
        passed = sum(report.summary.passed for report in clean)
        yield LastCheck(plural(len(clean), "test report"), f"{passed:,} passed", ["pass" if passed else "warning"])


def _of_envelopes(case: Case) -> Iterator[LastCheck]:
    """Yield the envelopes' checks. That a turn ended is no pass, and beside its session it is no news."""
    in_order = sorted(case.records.envelopes, key=lambda call: timestamp(time_of(case, call)))
    for is_turn, envelopes in grouped(in_order, lambda call: shape_of(call).is_turn).items():
        last, marks = envelopes[-1], ["fail" if signal_of(call).state == "fail" else "unknown" for call in envelopes]
        if "fail" in marks or not case.records.sessions:
            name = "The agent's turn" if is_turn else "The model call"
            yield LastCheck(name, signal_of(last).why.removeprefix(name.lower()).strip(), marks, last.ref)
    checked = [(call, call.request.schema_check) for call in in_order if call.request and call.request.schema_check]
    if checked:
        marks = [_SCHEMA[check.valid][0] for _, check in checked]
        yield LastCheck("The request's schema", _SCHEMA[checked[-1][1].valid][1], marks, checked[-1][0].ref)


def _of_assertions(case: Case) -> Iterator[LastCheck]:
    words = {"failed": "false", "unproven": "unproven", "holds": "held", "manual": "not machine-checked"}
    found = grouped((judged.status for _, judged in judgements(case)), str)
    if found:
        result = ", ".join(f"{len(found[status]):,} {word}" for status, word in words.items() if status in found)
        mark = "fail" if found.keys() & {"failed", "unproven"} else "pass" if "holds" in found else "unknown"
        yield LastCheck("Assertions", result, [mark])
