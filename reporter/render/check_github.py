"""`check --format github`: the text for the log, then annotations as workflow commands."""

from collections.abc import Iterable, Iterator

from reporter.checks.rule import RULES, Finding
from reporter.model.coverage import stretches
from reporter.render.check_text import text_lines
from reporter.render.escape import one_line
from reporter.render.results import Checked, Locate, Result, complaint, with_places
from reporter.render.terminal import inert

MAX_ANNOTATIONS = 10
"""GitHub shows this many errors of a step, and as many warnings and notices."""

_MESSAGE_WIDTH = 1000
_IN_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA = str.maketrans(_IN_DATA)
_PROPERTY = str.maketrans(_IN_DATA | {":": "%3A", ",": "%2C"})


def github_lines(results: Iterable[Result], locate: Locate) -> Iterator[str]:
    shown: dict[str, list[str]] = {"error": [], "warning": []}
    left_out = 0
    missed: list[tuple[str, int, int]] = []

    def annotating() -> Iterator[Result]:
        nonlocal left_out
        for result in results:
            unwaived = [finding for finding in result.findings if not finding.waived]
            for finding in [None, *unwaived] if complaint(result) else unwaived:  # None stands for the complaint.
                level = finding.severity if finding else "error"
                if len(shown[level]) < MAX_ANNOTATIONS:
                    shown[level].append(_annotation(level, result, finding, locate))
                else:
                    left_out += 1
            missed.extend(_missed(result))
            yield result

    yield from text_lines(annotating())
    yield from (*shown["error"], *shown["warning"])
    # The longest stretches come first, and one notice is kept for what is left out.
    for path, first, last in sorted(missed, key=lambda found: found[1] - found[2])[: MAX_ANNOTATIONS - 1]:
        properties = {"file": path, "line": str(first), "endLine": str(last), "title": "Not run by any test"}
        yield _command(
            "notice", properties, f"No test ran {'these changed lines' if last > first else 'this changed line'}."
        )
    if left_out:
        yield f"::notice title=reporter::{left_out:,} more findings are past the limit on annotations."


def _annotation(level: str, result: Result, finding: Finding | None, locate: Locate) -> str:
    place = locate(result, finding)
    properties = {"file": place.path, "line": str(place.line)} if place.in_repository else {}
    properties["title"] = f"{finding.rule}: {RULES[finding.rule].summary}" if finding else "reporter check"
    message = one_line(f"{result.name}: {with_places(finding) if finding else complaint(result)}", _MESSAGE_WIDTH)
    return _command(level, properties, message)


def _missed(result: Result) -> Iterator[tuple[str, int, int]]:
    """Only the branch under review has the lines that its evidence numbers."""
    lines = result.entry["tested"]["lines"] if isinstance(result, Checked) and result.brings_results else None
    for path, numbers in lines["missed"].items() if lines else ():
        yield from ((path, *stretch) for stretch in stretches(numbers))


def _command(level: str, properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{name}={inert(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{inert(message).translate(_DATA)}"
