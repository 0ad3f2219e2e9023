"""Finds the summaries of test runners in an output."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from reporter.facts.runners.formats import PLAIN_TALLY, RUNNERS
from reporter.facts.runners.output import line_pattern, quote, without_labels
from reporter.facts.runners.runner import Runner
from reporter.model.verification import TestSummary

_MAX_PARTS = 50
_CUES = ("pass", "fail", "ok ", "ok\t", "FAIL", "OK", "Pass", "Fail", "DONE", "Tests:")
_SET_IN = "\n    "


class PrintedSummary(NamedTuple):
    """What one run of a runner printed."""

    end: int
    summary: TestSummary
    nested: bool = False


def may_hold_summary(output: str) -> bool:
    """A quick no for most output: every summary that counts a test has one of these words."""
    return any(cue in output for cue in _CUES)


def find_summaries(text: str, runners: Iterable[str] = ()) -> list[TestSummary]:
    """One summary for each run in `plain` text, in order. With no runners named, look for every runner."""
    names = sorted(runners) or [name for name in RUNNERS if name != PLAIN_TALLY.name]
    wanted = [RUNNERS[name] for name in names]
    found = _printed(wanted, text)
    if not found and may_hold_summary(text) and (bare := without_labels(text)) != text:
        found = _printed(wanted, bare)
    return [printed.summary for printed in sorted(found, key=lambda printed: printed.end)]


def _printed(runners: list[Runner], text: str) -> list[PrintedSummary]:
    found = [printed for runner in runners for printed in _runs_of(runner, text)]
    repeated = {RUNNERS[printed.summary.runner].repeats for printed in found}
    found = [printed for printed in found if printed.summary.runner not in repeated]
    return [printed for printed in found if not printed.nested] or found


def add_up(summaries: list[TestSummary]) -> TestSummary:
    if len(summaries) == 1:
        return summaries[0]
    telling = next((summary for summary in summaries if summary.broken), None) or max(
        summaries, key=lambda summary: summary.total
    )
    return TestSummary(
        passed=sum(summary.passed for summary in summaries),
        failed=sum(summary.failed for summary in summaries),
        errors=sum(summary.errors for summary in summaries),
        skipped=sum(summary.skipped for summary in summaries),
        counted=all(summary.counted for summary in summaries),
        failures=list(dict.fromkeys(name for summary in summaries for name in summary.failures)),
        failed_in=list(dict.fromkeys(place for summary in summaries for place in summary.failed_in)),
        line=telling.line,
        runner=telling.runner,
        parts=_parts(summaries),
    )


def of_packages(runner: Runner, lines: list[TestSummary], paths: list[str]) -> TestSummary | None:
    """Add up the lines that are about these packages and those below them."""
    assert runner.package
    ours = [
        part for part in lines if not paths or any(f"/{path}/" in f"/{runner.package(part.line)}/" for path in paths)
    ]
    return add_up(ours) if ours else None


def as_cut(summary: TestSummary, text: str, *, end_lost: bool) -> TestSummary | None:
    """What a summary still shows when `tail` or `grep` may have dropped others that add to it."""
    runner = RUNNERS[summary.runner]
    if end_lost and runner.adds and not summary.broken:
        return None
    return runner.when_cut(summary, text) if runner.when_cut else summary


def _parts(summaries: list[TestSummary]) -> list[int]:
    parts = [
        part for summary in summaries if summary.counted and summary.total for part in summary.parts or [summary.passed]
    ]
    return parts[:_MAX_PARTS] if len(parts) > 1 else []


def _runs_of(runner: Runner, text: str) -> list[PrintedSummary]:
    text = runner.unwrap(text)
    found = every_summary(runner, text)
    if not found:
        return _without_summary(runner, text)
    if not runner.adds:
        return found
    starts = [start.start() for start in line_pattern(runner.start).finditer(text)] if runner.start else []
    runs = [list(run) for _, run in groupby(found, lambda printed: bisect_left(starts, printed.end))]
    added = [PrintedSummary(run[-1].end, add_up([printed.summary for printed in run])) for run in runs]
    if runner.recount:
        runner.recount(added[0].summary, text)
    return added


def every_summary(runner: Runner, text: str) -> list[PrintedSummary]:
    """List them as they were printed, before those of one run are added up."""
    found: list[PrintedSummary] = []
    matches = list(line_pattern(runner.summary).finditer(text))
    for index, match in enumerate(matches):
        start = matches[index - 1].end() if index else 0
        end = matches[index + 1].start() if index + 1 < len(matches) else len(text)
        nested = match[0].startswith(_SET_IN) and not runner.indented
        found.append(PrintedSummary(match.end(), _summarise(runner, match, text, start, end), nested))
    return found


def _summarise(runner: Runner, match: re.Match[str], text: str, start: int, end: int) -> TestSummary:
    printed = match[0].strip()
    tally = runner.tally(printed)
    failed, errors, skipped = tally["failed"], tally["errors"], tally["skipped"]
    if runner.names_under:
        start = max(start, text.rfind(runner.names_under, start, match.end()))
    span = (match.end(), end) if runner.names_follow else (start, match.end())

    def named(pattern: str) -> list[str]:
        lines = line_pattern(pattern).finditer(text, *span) if pattern and (failed or errors) else ()
        return list(dict.fromkeys(quote(line[1]) for line in lines))

    return TestSummary(
        passed=tally["passed"] or max(0, tally["total"] - failed - errors - skipped),
        failed=failed,
        errors=errors,
        skipped=skipped,
        counted=runner.counted,
        failures=named(runner.failure),
        failed_in=named(runner.failed_in),
        line=quote(_as_one_line(runner, printed)),
        runner=runner.name,
    )


def _as_one_line(runner: Runner, printed: str) -> str:
    lines = runner.quote(printed).split("\n")
    return ", ".join(" ".join(line.strip("= ").split()) for line in lines if line.strip())


def _without_summary(runner: Runner, text: str) -> list[PrintedSummary]:
    if runner.empty and (match := line_pattern(runner.empty).search(text)):
        return [PrintedSummary(match.end(), TestSummary(line=match[0].strip("\n> "), runner=runner.name))]
    if runner.success and (match := line_pattern(runner.success).search(text)):
        passed = runner.count_success(text)
        summary = TestSummary(passed=passed or 0, counted=False, line=match[0].strip(), runner=runner.name)
        return [] if passed is None else [PrintedSummary(match.end(), summary)]
    return []
