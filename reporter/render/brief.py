"""A bundle's verdict cut down to what a comment can show."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reporter.checks.assertions import judgements
from reporter.checks.branch.files import tested_files
from reporter.checks.case import Acceptance, Case, Outcome
from reporter.checks.repository.surroundings import REPO_STALE
from reporter.checks.repository.witness import deciding_state
from reporter.checks.rule import RULES, Finding, Rule, cut, plural, quote
from reporter.checks.verdict import Verdict
from reporter.model.bundle import BUNDLE_FILE, Bundle
from reporter.model.evidence import Records
from reporter.model.order import when
from reporter.render import describe, wording
from reporter.render.escape import one_line
from reporter.render.excerpts import excerpt, shorten
from reporter.render.formats import short_place

MAX_ROWS = 32
"""The most findings, assertions or checks that a comment lists for one bundle."""

_LINE, _EXCERPT = 400, 900
"""Their most characters."""
_EXCERPTS_EACH = 2


@dataclass(frozen=True)
class Point:
    """A finding, with the places that it cites and their excerpts."""

    standing: str
    rule: Rule
    message: str
    waiver: str | None
    excerpts: list[tuple[str, str]]

    @classmethod
    def of(cls, finding: Finding, case: Case | None = None) -> Self:
        cited = finding.citations[:_EXCERPTS_EACH]
        texts = [(short_place(each.ref), excerpt(case, each)) for each in cited if case]
        return cls(
            finding.standing,
            RULES[finding.rule],
            one_line(finding.message, _LINE),
            one_line(finding.waiver, _LINE) if finding.waiver else None,
            [
                (one_line(place, _LINE), cut(shorten(text, 4, 8), _EXCERPT, tail=_EXCERPT // 2))
                for place, text in texts
                if text
            ],
        )


@dataclass(frozen=True)
class Brief:
    """Every text and list in it is bounded. The `_count` fields say how long the lists were."""

    name: str
    title: str
    consistency: str
    outcome: Outcome
    acceptance: Acceptance | None
    tally: list[str]
    result: str
    tests: str | None
    code: str | None
    points: list[Point]
    point_count: int
    assertions: list[tuple[str, str]]
    assertion_count: int
    checks: list[tuple[str, str]]
    check_count: int
    notes: list[str]
    files: list[tuple[str, str]]
    """Of a branch: each changed file, and whether it was tested since. The untested come first."""
    file_count: int
    closing: str | None
    """Of a branch: the last thing that an agent said."""

    @classmethod
    def of(cls, file: Path, bundle: Bundle, verdict: Verdict) -> Self:
        case, tests = verdict.case, verdict.counts.tests
        judged = sorted(judgements(case), key=lambda pair: pair[1].status == "holds")
        checks = [each for each in case.records.commands if each.verifications]
        files = sorted(tested_files(case).items(), key=lambda pair: pair[1] in ("yes", "not needed"))
        if any(each.rule == REPO_STALE.id for each in verdict.findings):
            files = []  # They are no longer the branch's.
        return cls(
            name=one_line(file.absolute().parent.name if file.name == BUNDLE_FILE else file.name, _LINE),
            title=one_line(wording.title(bundle), 150),
            consistency=verdict.consistency,
            outcome=verdict.outcome,
            acceptance=verdict.acceptance,
            tally=wording.tally(verdict),
            result=one_line(wording.result(verdict), _LINE),
            tests=wording.totals(tests) if tests else None,
            code=_code(case.records),
            points=[Point.of(each, case) for each in verdict.findings[:MAX_ROWS]],
            point_count=len(verdict.findings),
            assertions=[(judgement.status, one_line(each.says, _LINE)) for each, judgement in judged[:MAX_ROWS]],
            assertion_count=len(judged),
            checks=[(one_line(each.text, 120), one_line(describe.ending(each), _LINE)) for each in checks[-MAX_ROWS:]],
            check_count=len(checks),
            notes=wording.notes(verdict),
            files=[(one_line(path, 200), tested) for path, tested in files[:MAX_ROWS]],
            file_count=len(files),
            closing=_closing(case.records),
        )


def _closing(records: Records) -> str | None:
    said = [each for each in records.statements if each.speaker == "agent"] if records.change else []
    return one_line(max(reversed(said), key=when).text, _LINE) if said else None


def _code(records: Records) -> str | None:
    if not (state := deciding_state(records)):
        return None
    extra = f" with {plural(len(state.uncommitted), 'uncommitted file')}" if state.uncommitted else ""
    taken = "as the run saw it" if state.when == "run" else "as it was when the evidence was collected"
    return f"Commit {quote(state.commit[:12])}{extra}{'' if records.change else f', {taken}'}."
