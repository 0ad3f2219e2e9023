"""JUnit XML. The cases are counted; the headers, which runners fill in differently, are kept apart as `declared`."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers import expat

from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_NESTING
from reporter.model.verification import TestReport, TestSummary
from reporter.sources.reader import Reader
from reporter.sources.source import Source
from reporter.sources.xml_text import prolog

STILL_TO_DO = "still to do"
EXPECTED_TO_FAIL = "expected to fail"

_ROOTS = {"testsuites", "testsuite"}
_NOT_RUN = {"disabled", "notrun", "skipped"}
_OUTCOMES = {"error": "errors", "failure": "failed", "skipped": "skipped"}  # The first that a case has counts.
_FLAKY = {"flakyFailure", "flakyError"}
_HEADERS = {"tests": "total", "failures": "failed", "errors": "errors", "skipped": "skipped"}
# Runners copy a test's output into the file, with colours and other characters that XML forbids.
_FORBIDDEN = re.compile(
    rb"(?:\x1b|&#0{0,4}27;|&#x0{0,4}1[bB];)\[[0-9;]{0,40}m|[\x01-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#0{0,4}(?:[0-8]|1[124-9]|2[0-9]|3[01]);|&#x0{0,4}(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
_NUMBER = re.compile(r"\s*[0-9]{1,12}\s*")


def is_junit(source: Source) -> bool:
    root, has_dtd = prolog(source.head)
    return root in _ROOTS or (has_dtd and b"<testsuite" in source.head)  # A DTD's name need not be the root's.


class Case(NamedTuple):
    name: str
    outcome: str
    """One of `TestSummary`'s counts."""
    message: str = ""
    """The first line of what the runner says of a failure."""
    flaky: bool = False
    group: str = ""
    own_name: str = ""
    file: str = ""
    """These three are its name in the parts that the runner gave."""

    @property
    def is_broken(self) -> bool:
        return self.outcome in ("failed", "errors")


@dataclass
class Tally:
    cases: list[Case] = field(default_factory=list)
    declared: Counter[str] = field(default_factory=Counter)
    has_headers: bool = False
    has_loose_error: bool = False
    """A suite has an error of its own, outside its cases."""
    lists_each_try: bool = False
    """Its runner gives no two tests one name, so a name that comes again is that test run again."""
    runners: set[str] = field(default_factory=set)
    """The names of its root and outermost suites, in which many runners give their own."""
    times: list[datetime] = field(default_factory=list)

    def add_case(self, element: Element, suites: Sequence[Element]) -> None:
        group, own = element.get("classname", "").strip(), element.get("name", "").strip()
        name = f"{group}::{own}" if group and own and group != own else group or own
        ending = _ending(element) if len(element) or "status" in element.attrib else ("passed", "", False)
        file = element.get("file") or (suites and suites[-1].get("file")) or ""
        if own == "TestMain" and suites:
            file = suites[-1].get("name", "")
        # Node gives every case this class, nests its suites, and escapes a quotation mark twice.
        if group == "test" and all("disabled" in suite.attrib for suite in suites):
            group = " ".join(suite.get("name", "") for suite in suites)
            group, own = group.replace("&quot;", '"'), own.replace("&quot;", '"')
        case = Case(name, *ending, group, own, file)
        self.cases.append(case)
        if not suites:  # no header speaks of it, so none is wrong about it
            self.declared.update(["total", case.outcome])

    def tests(self) -> list[Case]:
        """List the cases, with a test's tries as one."""
        if not self.lists_each_try:
            return self.cases
        tests: dict[str, Case] = {}
        for case in self.cases:
            earlier = tests.get(case.name)
            tests[case.name] = case._replace(flaky=True) if earlier and case.outcome == "passed" else case
        return list(tests.values())

    def add_header(self, suite: Element) -> None:
        self.runners.add(suite.get("name", ""))
        self.has_headers |= "tests" in suite.attrib
        self.lists_each_try |= suite.get("name") == "pytest"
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


def _ending(element: Element) -> tuple[str, str, bool]:
    """Give a case's outcome and message, and whether it is flaky."""
    inside = {inner.tag: inner for inner in element.iter()}
    kind = inside["skipped"].get("type") if "skipped" in inside else None
    # Node lets a test that is still to do fail, and gives it both marks.
    if kind == "todo":
        return "skipped", STILL_TO_DO, False
    if tag := next((tag for tag in _OUTCOMES if tag in inside), None):
        said = inside[tag].get("message") or inside[tag].text or ""
        is_expected = tag == "skipped" and kind == "pytest.xfail"
        return _OUTCOMES[tag], EXPECTED_TO_FAIL if is_expected else said.lstrip().partition("\n")[0], False
    if element.get("status", "").lower() in _NOT_RUN:
        return "skipped", "", False
    return "passed", "", not _FLAKY.isdisjoint(inside)


def _count(data: bytes, name: str) -> Tally:
    tally = Tally()
    parents: list[Element] = []
    suites: list[Element] = []
    for event, element in iterparse(io.BytesIO(data), ("start", "end")):
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            parents.append(element)
            if len(parents) > MAX_NESTING:
                raise ReporterError(f"{name} is nested more than {MAX_NESTING} levels deep.", "Leave it out.")
            if element.tag == "testsuite":
                if not suites:
                    tally.add_header(element)
                suites.append(element)
            continue
        parents.pop()
        if element.tag == "testsuite":
            suites.pop()
        elif element.tag == "testsuites":
            tally.runners.add(element.get("name", ""))
        elif element.tag in ("error", "failure") and parents and parents[-1].tag in _ROOTS:
            tally.has_loose_error = True
        elif element.tag == "property":
            tally.lists_each_try |= element.get("name") == "go.version"
        elif element.tag == "testcase":
            tally.add_case(element, suites)
            del parents[-1][:]  # so that memory does not grow with the number of cases
    return tally


def read_tally(source: Source) -> Tally | None:
    """Give None, and report the damage, for a file that is not well-formed."""
    _, has_dtd = prolog(source.head)
    if has_dtd:
        raise ReporterError(
            f"{source.name} has a DTD (<!DOCTYPE …>), which a JUnit file does not need and which is unsafe to expand.",
            "Remove the DOCTYPE, or write the file again with the test runner.",
        )
    whole = source.whole()
    data = whole.lstrip()
    blank_lines = whole.count(b"\n", 0, len(whole) - len(data))
    try:
        return _count(data if b"\0" in data[:4] else _FORBIDDEN.sub(b"", data), source.name)  # UTF-16 has a NUL there
    except ParseError as error:
        # The cases before the break could all have passed, so they are no report of the run.
        reason = f"it is not well-formed XML ({expat.ErrorString(error.code)}), so no case of this file is counted"
        source.damage(source.ref(error.position[0] + blank_lines), reason)
        return None


def summary_of(cases: Sequence[Case]) -> TestSummary:
    failures = [case.name for case in cases if case.is_broken]
    return TestSummary.model_validate({**Counter(case.outcome for case in cases), "failures": failures})


def _read(source: Source) -> None:
    if tally := read_tally(source):
        summary, flaky = summary_of(tally.cases), sum(case.flaky for case in tally.cases)
        at = min(tally.times, default=None)
        source.emit(TestReport(ref=source.ref(1), summary=summary, declared=tally.headers(), flaky=flaky, at=at))


JUNIT = Reader("junit", is_junit, _read)
