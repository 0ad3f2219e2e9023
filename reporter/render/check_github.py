"""`check --format github`: the text for the log, then annotations as workflow commands."""

from collections.abc import Iterable, Iterator
from itertools import islice

from reporter.checks.rule import RULES, Finding
from reporter.render.check_text import text_lines
from reporter.render.escape import one_line
from reporter.render.results import Locate, Result, complaint, with_places
from reporter.render.terminal import inert

MAX_ANNOTATIONS = 10
"""GitHub shows this many errors of a step, and as many warnings."""

_MESSAGE_WIDTH = 1000
_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def github_lines(results: Iterable[Result], locate: Locate) -> Iterator[str]:
    shown: dict[str, list[str]] = {"error": [], "warning": []}
    left_out = 0

    def annotating() -> Iterator[Result]:
        nonlocal left_out
        for result in results:
            for level, findings in _by_level(result).items():
                taken = list(islice(findings, MAX_ANNOTATIONS - len(shown[level])))
                shown[level] += [_annotation(level, result, each, locate) for each in taken]
                left_out += len(findings) - len(taken)
            yield result

    yield from text_lines(annotating())
    yield from (*shown["error"], *shown["warning"])
    if left_out:
        yield f"::notice title=reporter::{left_out:,} more findings are past the limit on annotations."


def _by_level(result: Result) -> dict[str, list[Finding | None]]:
    """None stands for the result's complaint."""
    levels: dict[str, list[Finding | None]] = {"error": [None] if complaint(result) else [], "warning": []}
    for finding in result.findings:
        if not finding.waived:
            levels[finding.severity].append(finding)
    return levels


def _annotation(level: str, result: Result, finding: Finding | None, locate: Locate) -> str:
    place = locate(result, finding)
    properties = {"file": place.path, "line": str(place.line)} if place.in_repository else {}
    properties["title"] = f"{finding.rule}: {RULES[finding.rule].summary}" if finding else "reporter check"
    message = one_line(f"{result.name}: {with_places(finding) if finding else complaint(result)}", _MESSAGE_WIDTH)
    listed = ",".join(f"{name}={inert(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{inert(message).translate(_DATA)}"
