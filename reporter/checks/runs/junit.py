"""JUnit files, against their own headers and against the runs that wrote them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from reporter.checks.case import Case, Outcome, Signal, check, outcome, view
from reporter.checks.catalogue import CROSS_MISMATCH, TEST_TOTALS
from reporter.checks.folding import folded
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Observation, plural, quote
from reporter.checks.runs.mending import cleared_by
from reporter.checks.runs.runs import Run, failures, verification_runs
from reporter.checks.runs.scopes import resolve
from reporter.model.verification import TestReport, TestSummary

_FAILURES_CITED = 10
_COUNTED_DIFFERENTLY = re.compile(r"rerun|subtest|xfail|xpass|flaky|todo|retr")


def _described(summary: TestSummary) -> str:
    extras = ((summary.failed, "failed"), (summary.errors, "in error"), (summary.skipped, "skipped"))
    detail = ", ".join(f"{count:,} {word}" for count, word in extras if count)
    return f"{plural(summary.total, 'test')} ({detail or 'none failed'})"


def _citation(report: TestReport) -> Citation:
    return Citation(report.ref, "\n".join((_described(report.summary), *report.summary.failures[:_FAILURES_CITED])))


@check
def headers_count_the_cases(case: Case) -> Iterator[Observation]:
    wrong = []
    for report in case.records.test_reports:
        if declared := report.declared:
            yield TEST_TOTALS.passed()
            if not _header_fits(declared, report):
                message = (
                    f"The header of {quote(report.ref.source)} declares {_described(declared)}, "
                    f"but its cases are {_described(report.summary)}."
                )
                wrong.append(TEST_TOTALS.broken(message, _citation(report)))
    yield from folded(wrong, lambda finding: finding)


def _header_fits(declared: TestSummary, report: TestReport) -> bool:
    cases = report.summary
    # Surefire's header counts each failed try of a test that it ran again.
    retried = (report.flaky or cases.broken) and declared.broken > cases.broken
    if retried and declared.total - declared.broken == cases.total - cases.broken:
        return True
    return (declared.total, declared.broken) == (cases.total, cases.broken)


@view
def _writers(case: Case) -> dict[str, list[Run]]:
    """Give, for each JUnit source, the runs that were asked to write it, in order."""
    sources = grouped(dict.fromkeys(report.ref.source for report in case.records.test_reports), basename)
    by_path: dict[str, list[Run]] = defaultdict(list)
    for run in verification_runs(case) if sources else ():
        if run.result in {"passed", "failed", "empty"}:
            for path in run.verification.report_files:
                by_path[resolve(run.command.cwd, path)].append(run)
    paths = grouped(by_path, basename)
    # Files are copied into the evidence, so only the ends of their paths can be compared.
    return {
        source: by_path[written]
        for name, named in sources.items()
        for source in named
        if (written := _closest(source, paths[name])) and _closest(written, named) == source
    }


def _closest(path: str, others: list[str]) -> str | None:
    """Find the one name that shares the longest ending with the path, if there is only one."""
    parts = path.split("/")
    for length in range(1, len(parts) + 1):
        others = [other for other in others if other.split("/")[-length:] == parts[-length:]]
        if len(others) <= 1:
            break
    return others[0] if len(others) == 1 else None


def _agree(report: TestReport, run: Run) -> bool:
    printed, filed = run.verification.summary, report.summary
    if printed is None:
        return run.result == "failed" or not filed.broken
    if not printed.counted or printed.errors or report.flaky or _COUNTED_DIFFERENTLY.search(printed.line):
        return bool(printed.broken) == bool(filed.broken) or bool(report.flaky)
    return (printed.passed, printed.broken) == (filed.passed, filed.broken)


@check
def reports_are_those_of_their_runs(case: Case) -> Iterator[Observation]:
    for report in case.records.test_reports:
        if runs := _writers(case).get(report.ref.source):
            last, printed = runs[-1], runs[-1].verification.summary
            told = f"reported {_described(printed)}" if printed and printed.counted else last.ending
            filed = f"{quote(report.ref.source)} holds {_described(report.summary)}"
            message = f"{filed}, but {last.name}, which wrote it, {told}."
            # It may have been copied before the last run wrote over it.
            outdated = any(_agree(report, run) for run in runs[:-1])
            yield CROSS_MISMATCH.expect(
                _agree(report, last), message, _citation(report), last.ref, severity="warning" if outdated else None
            )


@outcome
def reports_decide(case: Case) -> Iterator[Signal[Outcome]]:
    for report in case.records.test_reports:
        name, summary = quote(report.ref.source), report.summary
        if summary.broken:
            writers = [run for run in _writers(case).get(report.ref.source, ()) if _agree(report, run)]
            if not (writers and writers[-1] in cleared_by(case)):
                yield Signal("fail", f"{name} holds {failures(summary)}", report.ref)
        elif summary.passed:
            yield Signal("pass", f"{name} holds {plural(summary.passed, 'passing test')}", report.ref)
