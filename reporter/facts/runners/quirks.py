"""What a pattern cannot say of Go, Cargo, Gradle and TAP. Each function is named in its runner's entry in `formats`."""

import re
from collections import Counter

from reporter.facts.runners.output import line_pattern
from reporter.model.verification import TestSummary

_GO_EVENT = re.compile(r'\n\{[^\n]{0,600}?"Output":"([^\n]*)\\n"[^"\n]*(?:"OutputType":"\w+")?\}(?=\n)')
_GRADLE_TEST_TASK = r"> Task \S{0,200}:(?:test|\w{1,60}Test)(?: UP-TO-DATE| FROM-CACHE| (NO-SOURCE|SKIPPED))?$"


def go_json_as_text(text: str) -> str:
    if '"Action":"output"' not in text:
        return text
    return _GO_EVENT.sub(lambda event: "\n" + event[1].replace("\\t", "\t"), text)


def count_go_tests(summary: TestSummary, text: str) -> None:
    """`go test -v` names every test. Count those instead of packages, unless a part of the output is missing."""
    if not summary.broken and text.rfind("\nFAIL\n") > text.rfind("\nok"):  # the failing package's line was cut off
        summary.failed, summary.line = 1, "FAIL"
    cases = Counter(line_pattern("--- (PASS|FAIL|SKIP): ").findall(text))
    started = len(line_pattern(r"=== RUN +[^\s/]+$").findall(text))
    if not started or started != cases.total() or bool(cases["FAIL"]) != bool(summary.failed):
        return
    summary.passed, summary.failed, summary.skipped, summary.counted = cases["PASS"], cases["FAIL"], cases["SKIP"], True
    if subtests := len(line_pattern(" ++--- PASS: ").findall(text)):
        summary.parts = [summary.passed + subtests]


def count_go_passes(text: str) -> int | None:
    """For output from which a filter took the packages' lines."""
    return None if "FAIL" in text or "no tests to run" in text else len(line_pattern("PASS$").findall(text))


def tap_when_cut(summary: TestSummary, _text: str) -> TestSummary | None:
    """The plan says how many tests there are."""
    return summary if summary.broken or summary.line == f"1..{summary.total}" else None


def unless_only_the_end(summary: TestSummary, text: str) -> TestSummary | None:
    """Cargo ends with the documentation's tests, and Go with any package. That these have none says nothing."""
    return summary if summary.total or "Running unittests" in text or "[no tests to run]" in text else None


def cargo_when_cut(summary: TestSummary, text: str) -> TestSummary | None:
    if summary.total and not summary.broken and "Doc-tests" in text and "Running unittests" not in text:
        return TestSummary(passed=len(summary.parts) or 1, counted=False, line=summary.line, runner=summary.runner)
    return unless_only_the_end(summary, text)


def count_gradle_tasks(text: str) -> int | None:
    """Gradle counts tests only when one fails. Otherwise its test tasks are all there is to count."""
    tasks = line_pattern(_GRADLE_TEST_TASK).findall(text)
    return tasks.count("") if tasks else None
