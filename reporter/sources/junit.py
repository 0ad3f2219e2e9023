"""JUnit XML. The cases are counted; the headers, which runners fill in differently, are kept apart as `declared`."""

import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers import expat

from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_NESTING
from reporter.model.verification import TestReport, TestSummary
from reporter.sources.reader import Reader
from reporter.sources.source import Source

_ROOTS = {"testsuites", "testsuite"}
_NOT_RUN = {"disabled", "notrun", "skipped"}
_OUTCOMES = {"error": "errors", "failure": "failed", "skipped": "skipped"}  # The first that a case has counts.
_HEADERS = {"tests": "total", "failures": "failed", "errors": "errors", "skipped": "skipped"}
# Runners copy a test's output into the file, with colours and other characters that XML forbids.
_FORBIDDEN = re.compile(
    rb"(?:\x1b|&#0{0,4}27;|&#x0{0,4}1[bB];)\[[0-9;]{0,40}m|[\x01-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#0{0,4}(?:[0-8]|1[124-9]|2[0-9]|3[01]);|&#x0{0,4}(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
_NUMBER = re.compile(r"\s*[0-9]{1,12}\s*")


class _PrologEndedError(Exception):
    """Stops the parser at the DTD or the first tag, before it can expand an entity."""


def _prolog(data: bytes) -> tuple[str | None, bool]:
    """The name that the document gives its root, and whether it has a DTD."""

    def stop(name: str, *_: object, has_dtd: bool = False) -> None:
        raise _PrologEndedError(name, has_dtd)

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler, parser.StartElementHandler = partial(stop, has_dtd=True), stop
    try:
        with suppress(expat.ExpatError):
            parser.Parse(data.lstrip(), True)
    except _PrologEndedError as found:
        return found.args
    return None, False


def _is_junit(source: Source) -> bool:
    root, has_dtd = _prolog(source.head)
    return root in _ROOTS or (has_dtd and b"<testsuite" in source.head)  # A DTD's name need not be the root's.


@dataclass
class _Tally:
    cases: Counter[str] = field(default_factory=Counter)
    declared: Counter[str] = field(default_factory=Counter)
    has_headers: bool = False
    failures: list[str] = field(default_factory=list)
    flaky: int = 0
    times: list[datetime] = field(default_factory=list)

    def add_case(self, element: Element, *, in_suite: bool) -> None:
        outcome = _outcome(element)
        self.cases[outcome] += 1
        if not in_suite:  # no header speaks of it, so none is wrong about it
            self.declared.update(["total", outcome])
        if outcome == "passed":
            self.flaky += any(child.tag in {"flakyFailure", "flakyError"} for child in element)
        elif outcome != "skipped":
            parts = (element.get("classname", "").strip(), element.get("name", "").strip())
            self.failures.append("::".join(dict.fromkeys(part for part in parts if part)))

    def add_header(self, suite: Element) -> None:
        self.has_headers |= "tests" in suite.attrib
        for attribute, count in _HEADERS.items():
            if _NUMBER.fullmatch(number := suite.get(attribute, "")):
                self.declared[count] += int(number)
        with suppress(ValueError):
            started = datetime.fromisoformat(suite.get("timestamp", "").replace(" UTC", "Z"))
            if started.tzinfo:  # without a zone it is local time in some runners and UTC in others
                self.times.append(started)

    def headers(self) -> TestSummary | None:
        if not self.has_headers:
            return None
        failed, errors, skipped = (self.declared[count] for count in ("failed", "errors", "skipped"))
        passed = max(0, self.declared["total"] - failed - errors - skipped)
        return TestSummary(passed=passed, failed=failed, errors=errors, skipped=skipped)


def _outcome(element: Element) -> str:
    tags = {inner.tag for inner in element.iter()}
    for tag, outcome in _OUTCOMES.items():
        if tag in tags:
            return outcome
    return "skipped" if element.get("status", "").lower() in _NOT_RUN else "passed"


def _count(data: bytes, name: str) -> _Tally:
    tally = _Tally()
    parents: list[Element] = []
    suites = 0
    for event, element in iterparse(io.BytesIO(data), ("start", "end")):
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            parents.append(element)
            if len(parents) > MAX_NESTING:
                raise ReporterError(f"{name} is nested more than {MAX_NESTING} levels deep.", "Leave it out.")
            if element.tag == "testsuite" and (suites := suites + 1) == 1:
                tally.add_header(element)
            continue
        parents.pop()
        if element.tag == "testsuite":
            suites -= 1
        elif element.tag == "testcase":
            tally.add_case(element, in_suite=suites > 0)
            del parents[-1][:]  # so that memory does not grow with the number of cases
    return tally


def _read(source: Source) -> None:
    _, has_dtd = _prolog(source.head)
    if has_dtd:
        raise ReporterError(
            f"{source.name} has a DTD (<!DOCTYPE …>), which a JUnit file does not need and which is unsafe to expand.",
            "Remove the DOCTYPE, or write the file again with the test runner.",
        )
    whole = source.whole()
    data = whole.lstrip()
    blank_lines = whole.count(b"\n", 0, len(whole) - len(data))
    try:
        tally = _count(data if b"\0" in data[:4] else _FORBIDDEN.sub(b"", data), source.name)  # UTF-16 has a NUL there
    except ParseError as error:
        # The cases before the break could all have passed, so they are no report of the run.
        reason = f"it is not well-formed XML ({expat.ErrorString(error.code)}), so no case of this file is counted"
        source.damage(source.ref(error.position[0] + blank_lines), reason)
        return
    summary = TestSummary.model_validate({**tally.cases, "failures": tally.failures})
    at = min(tally.times, default=None)
    source.emit(TestReport(ref=source.ref(1), summary=summary, declared=tally.headers(), flaky=tally.flaky, at=at))


JUNIT = Reader("junit", _is_junit, _read)
