"""Finds the summaries of test runners in an output."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from reporter.facts.runners.formats import RUNNERS, Runner
from reporter.facts.runners.output import line_pattern, quote
from reporter.model.verification import MAX_FAILURES, TestSummary

_MAX_PARTS = 50
_TAIL = 300
_BY_NAME = {runner.name: runner for runner in RUNNERS}
_compiled = cache(line_pattern)
_GO_CASE = r"--- (PASS|FAIL|SKIP): "
_GO_JSON = re.compile(r'\n\{[^\n]{0,600}?"Output":"([^\n]*)\\n"[^"\n]*(?:"OutputType":"\w+")?\}(?=\n)')
_GRADLE_TEST_TASK = r"> Task \S{0,200}:(?:test|\w{1,60}Test)(?: UP-TO-DATE| FROM-CACHE| (NO-SOURCE|SKIPPED))?$"


@dataclass(frozen=True, slots=True)
class PrintedSummary:
    """What one run of a runner printed."""

    end: int
    summary: TestSummary


def find_summaries(text: str, runners: Iterable[str] = ()) -> list[PrintedSummary]:
    """One summary for each run in `plain` text, in order. With no runners named, look for every runner."""
    found = [each for name in sorted(runners) or _BY_NAME for each in _runs_of(_BY_NAME[name], text)]
    return sorted(found, key=lambda each: each.end)


def last_summary(text: str, runners: frozenset[str]) -> TestSummary | None:
    """The summary of a single run. Earlier ones are those of runs that its tests started, or of a watch mode."""
    for name in runners:
        runner = _BY_NAME[name]
        # A passing run, which has no names to gather, is usually settled by its last lines.
        if runner.name == "pytest" and (matches := list(_compiled(runner.summary).finditer(text, len(text) - _TAIL))):
            return _summarise(runner, matches[-1], text, 0)
    found = find_summaries(text, runners)
    return found[-1].summary if found else None


def add_up(summaries: list[TestSummary]) -> TestSummary:
    if len(summaries) == 1:
        return summaries[0]
    telling = next((each for each in summaries if each.broken), None) or max(summaries, key=lambda each: each.total)
    return TestSummary(
        passed=sum(each.passed for each in summaries),
        failed=sum(each.failed for each in summaries),
        errors=sum(each.errors for each in summaries),
        skipped=sum(each.skipped for each in summaries),
        counted=all(each.counted for each in summaries),
        failures=list(dict.fromkeys(name for each in summaries for name in each.failures))[:MAX_FAILURES],
        line=telling.line,
        runner=telling.runner,
        parts=_parts(summaries),
    )


def go_packages(text: str, paths: list[str]) -> TestSummary | None:
    """The part of a `go test` output that is about these packages and those below them."""
    packages = (each.summary for each in _each_summary(_BY_NAME["go"], text))
    ours = [each for each in packages if not paths or any(f"/{path}/" in _go_folder(each) for path in paths)]
    return add_up(ours) if ours else None


def _go_folder(package: TestSummary) -> str:
    return f"/{package.line.split()[1]}/"


def as_cut(summary: TestSummary, text: str) -> TestSummary | None:
    """What a summary still shows when `tail` or `grep` may have dropped others that add to it."""
    if not _BY_NAME[summary.runner].adds:
        return summary
    # Cargo ends with the documentation's tests, and Go may end with a package that has none.
    if not summary.total and summary.runner in {"cargo", "go"}:
        saw_start = "Running unittests" in text or "[no tests to run]" in text
        return summary if saw_start else None
    if summary.runner == "cargo" and "Doc-tests" in text and "Running unittests" not in text and not summary.broken:
        return TestSummary(passed=len(summary.parts) or 1, counted=False, line=summary.line, runner=summary.runner)
    return summary


def _parts(summaries: list[TestSummary]) -> list[int]:
    parts = [part for each in summaries if each.counted and each.total for part in each.parts or [each.passed]]
    return parts[:_MAX_PARTS] if len(parts) > 1 else []


def _runs_of(runner: Runner, text: str) -> list[PrintedSummary]:
    if runner.name == "go" and '"Action":"output"' in text:
        text = _GO_JSON.sub(lambda event: "\n" + event[1].replace("\\t", "\t"), text)
    found = _each_summary(runner, text)
    if not found:
        return _without_summary(runner, text)
    if not runner.adds:
        return found
    starts = [start.start() for start in _compiled(runner.start).finditer(text)] if runner.start else []
    runs = [list(run) for _, run in groupby(found, lambda each: bisect_left(starts, each.end))]
    added = [PrintedSummary(run[-1].end, add_up([each.summary for each in run])) for run in runs]
    if runner.name == "go":
        _count_go_tests(added[0].summary, text)
    return added


def _each_summary(runner: Runner, text: str) -> list[PrintedSummary]:
    found: list[PrintedSummary] = []
    matches = list(_compiled(runner.summary).finditer(text))
    for index, match in enumerate(matches):
        start = matches[index - 1].end() if index else 0
        end = matches[index + 1].start() if index + 1 < len(matches) else len(text)
        found.append(PrintedSummary(match.end(), _summarise(runner, match, text, start, end)))
    return found


def _summarise(runner: Runner, match: re.Match[str], text: str, start: int, end: int | None = None) -> TestSummary:
    printed = match[0].strip()
    tally = runner.tally(printed)
    failed, errors, skipped = tally["failed"], tally["errors"], tally["skipped"]
    names: list[str] = []
    if runner.failure and (failed or errors):
        span = (match.end(), end or len(text)) if runner.names_follow else (start, match.end())
        names = _failures(runner, text, *span)
    return TestSummary(
        passed=tally["passed"] or max(0, tally["total"] - failed - errors - skipped),
        failed=failed,
        errors=errors,
        skipped=skipped,
        counted=runner.counted,
        failures=names,
        line=quote(_as_one_line(runner, printed)),
        runner=runner.name,
    )


def _as_one_line(runner: Runner, printed: str) -> str:
    lines = printed.split("\n")
    if runner.name in {"ctest", "playwright"}:  # whose summaries have lists of names within them
        lines = [line for line in lines if line.removeprefix("  ")[:1].isdigit()]
    return ", ".join(" ".join(line.strip("= ").split()) for line in lines if line.strip())


def _failures(runner: Runner, text: str, start: int, end: int) -> list[str]:
    names: dict[str, None] = {}
    for match in _compiled(runner.failure).finditer(text, start, end):
        names[quote(match[1])] = None
        if len(names) == MAX_FAILURES:
            break
    return list(names)


def _without_summary(runner: Runner, text: str) -> list[PrintedSummary]:
    if runner.empty and (match := _compiled(runner.empty).search(text)):
        return [PrintedSummary(match.end(), TestSummary(line=match[0].strip("\n> "), runner=runner.name))]
    if runner.name == "gradle" and (verdict := _compiled("BUILD SUCCESSFUL").search(text)):
        # Gradle counts tests only when one fails. Otherwise its test tasks are all there is to count.
        tasks = _compiled(_GRADLE_TEST_TASK).findall(text)
        summary = TestSummary(passed=tasks.count(""), counted=False, line=verdict[0].strip(), runner=runner.name)
        return [PrintedSummary(verdict.end(), summary)] if tasks else []
    return []


def _count_go_tests(summary: TestSummary, text: str) -> None:
    """`go test -v` names every test. Count those instead of packages, unless a part of the output is missing."""
    cases = Counter(_compiled(_GO_CASE).findall(text))
    started = len(_compiled(r"=== RUN +[^\s/]+$").findall(text))
    if not started or started != cases.total() or bool(cases["FAIL"]) != bool(summary.failed):
        return
    summary.passed, summary.failed, summary.skipped, summary.counted = cases["PASS"], cases["FAIL"], cases["SKIP"], True
    if subtests := len(_compiled(r" ++--- PASS: ").findall(text)):
        summary.parts = [summary.passed + subtests]
