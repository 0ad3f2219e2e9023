"""The findings that neither the headline nor a statement's row gives."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from reporter.checks.case import Case
from reporter.checks.grouping import grouped
from reporter.checks.rule import Citation, Finding
from reporter.checks.runs.revisions import lines_since
from reporter.checks.runs.standing import standing
from reporter.checks.verdict import Verdict
from reporter.model.base import Ref
from reporter.model.evidence import Records
from reporter.render.escape import one_line
from reporter.render.excerpts import cited_diff
from reporter.render.screen.changed_tests import changed_expectations
from reporter.render.wording import message

_MESSAGE = 400
_APART = 2
"""More findings of one rule than this are one row."""
_DIFFS, _DIFF_LINES, _DIFF_LENGTH = 3, 16, 1600


@dataclass(frozen=True)
class FindingRow:
    number: int
    standing: str
    rule: str
    message: str
    waiver: str | None
    alike: int = 0
    """How many more of its rule it stands for."""

    @classmethod
    def of(cls, number: int, finding: Finding, records: Records, alike: int = 0) -> "FindingRow":
        waiver = finding.waiver and one_line(finding.waiver, _MESSAGE)
        return cls(number, finding.standing, finding.rule, message(finding, records), waiver, alike)


@dataclass(frozen=True)
class Diff:
    ref: Ref
    path: str
    lines: str


def finding_rows(verdict: Verdict, told: Collection[int | None]) -> Iterator[FindingRow]:
    """A waiver is always given, whatever else tells of its finding."""
    rest = [(number, found) for number, found in enumerate(verdict.findings, 1) if number not in told or found.waived]
    for alike in grouped(rest, lambda pair: (pair[1].rule, pair[1].standing, pair[1].waiver)).values():
        if len(alike) > _APART:
            yield FindingRow.of(*alike[0], verdict.case.records, alike=len(alike) - 1)
        else:
            yield from (FindingRow.of(*pair, verdict.case.records) for pair in alike)


def diffs(case: Case, findings: list[Finding]) -> list[Diff]:
    """Give the lines that errors and weakened tests cite, untested lines and changed expectations, where few."""
    cited = [cite for f in findings if f.standing == "error" or f.rule == "test.weakened" for cite in f.citations]
    cited += (lines for stale in standing(case).outdated for lines in lines_since(case, stale.run))
    distinct: dict[Ref, Citation] = {}
    for citation in (*cited, *changed_expectations(case)):
        distinct.setdefault(citation.ref, citation)
    places = ((ref, cited_diff(case, citation)) for ref, citation in distinct.items())
    found = (Diff(ref, one_line(diff[0], _MESSAGE), diff[1]) for ref, diff in places if diff)
    return [diff for diff in found if diff.lines.count("\n") < _DIFF_LINES and len(diff.lines) < _DIFF_LENGTH][:_DIFFS]
