"""`check --format junit`: a test case for each bundle."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reporter.checks.rule import Finding
from reporter.render.escape import one_line
from reporter.render.results import Result, Unreadable, complaint, with_places
from reporter.render.terminal import inert


def junit_lines(results: Iterable[Result]) -> Iterator[str]:
    cases = [_case(result) for result in results]
    totals = {
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": str(sum(case.find("error") is not None for case in cases)),
    }
    root = Element("testsuites", totals, name="reporter")
    SubElement(root, "testsuite", totals, name="reporter check").extend(cases)
    indent(root)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield tostring(root, encoding="unicode")


def _case(result: Result) -> Element:
    case = Element("testcase", classname="reporter.check", name=_text(result.name))
    lines = "\n".join(map(_line, result.findings))
    if isinstance(result, Unreadable):
        SubElement(case, "error", message=_text(result.problem), type="unreadable")
    elif result.fails:
        kind, message = _cause(result)
        SubElement(case, "failure", message=_text(message), type=kind).text = lines
    elif lines:
        SubElement(case, "system-out").text = lines
    return case


def _cause(result: Result) -> tuple[str, str]:
    standing = [finding for finding in result.findings if not finding.waived]
    if (shortfall := complaint(result)) and not any(finding.severity == "error" for finding in standing):
        return "require-pass", shortfall
    return standing[0].rule, standing[0].message


def _line(finding: Finding) -> str:
    return _text(f"{finding.standing} {finding.rule}: {with_places(finding)}")


def _text(value: str) -> str:
    """Spelling out control characters and surrogates also removes all that XML 1.0 forbids."""
    return inert(one_line(value))
