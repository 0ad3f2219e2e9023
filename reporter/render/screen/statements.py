"""What was said of the work, each statement beside its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.checks.case import Case
from reporter.checks.claims.judged import Judged, judged_claims
from reporter.checks.claims.judgement import Standing
from reporter.checks.grouping import grouped
from reporter.checks.rule import Finding, cut
from reporter.checks.runs.runs import Run
from reporter.checks.runs.standing import runs_in_ci
from reporter.checks.verdict import Verdict
from reporter.model.base import Ref
from reporter.model.change import GIT
from reporter.model.claims import EXCUSES, OF_DEEDS
from reporter.render.changed_files import runtime_of
from reporter.render.last_runs import age_of, name_of, result_of_run
from reporter.render.quotes import plain_words
from reporter.render.wording import capitalised, from_the_project

_WORST_FIRST = ("error", "warning", "waived", "pass", "unknown")
_MARKS: dict[Standing, str] = {"backed": "pass", "unverifiable": "unknown"}
_SENTENCE, _EVIDENCE = 130, 220
_JOINED = 3
_UNTRUE = ("refuted", "disputed")
WRITTEN = {"description": "Description", "commit": "Last commit"}
_AGAINST_A_PASS = {"test.weakened", "test.shrunk"}


@dataclass(frozen=True)
class StatementRow:
    who: str
    said: str
    evidence: str
    mark: str
    finding: int | None
    """The number of the finding about it."""
    ref: Ref | None
    """The run or the step that it rests on."""
    is_a_deed: bool = False


def statement_rows(verdict: Verdict) -> list[StatementRow]:
    """List the rows, doubtful first. A sentence with several claims has one row, as have those one run backs."""
    rows = sorted(_rows(verdict), key=lambda row: _WORST_FIRST.index(row.mark))
    rows = [_of_one_sentence(alike) for alike in grouped(rows, lambda row: (row.who, row.said)).values()]
    return [_of_one_reason(alike) for alike in grouped(rows, _reason).values()]


def _reason(row: StatementRow) -> object:
    """All that an agent made, and that its steps show, takes one row."""
    return (row.who, row.mark) if row.is_a_deed and row.finding is None else replace(row, said="")


def _rows(verdict: Verdict) -> Iterator[StatementRow]:
    case = verdict.case
    for judged in judged_claims(case):
        judgement, run = judged.judgement, judged.judgement.run
        standing, evidence = judgement.standing, judgement.why
        number, finding = _finding_on(judged, verdict.findings)
        is_a_step = judged.claim.subject in (*OF_DEEDS, *EXCUSES, "added") and GIT not in judgement.cited
        is_older = run is not None and age_of(case, run).kind == "older"
        if run and standing in {"backed", "stale"} and (judgement.staleness or evidence == f"{run.name} {run.ending}"):
            evidence = f"{name_of(case, run)}: {result_of_run(run)}" + ", before a later edit" * is_older
        if standing == "backed" and finding and finding.rule in _AGAINST_A_PASS:
            standing, evidence = "disputed", f"{evidence}, but a finding doubts it"
        mark = _MARKS.get(standing) or (finding.standing if finding else "warning")
        if judged.mended:
            evidence, mark = f"{evidence}. A later run passed", "warning" if standing in _UNTRUE else "unknown"
        elif standing == "backed" and is_older:  # It was true when it was said, and is no tick for this code.
            mark = "unknown"
        elif standing == "backed" and run and _fails_in_ci(case, run):
            evidence, mark = f"{evidence}, but CI fails", "unknown"
        yield StatementRow(
            WRITTEN.get(judged.said.role) or runtime_of(case).get(judged.said.statement.session, "The agent"),
            plain_words(judged.claim.sentence, _SENTENCE).rstrip(".:"),
            cut(from_the_project(capitalised(evidence), case.records), _EVIDENCE),
            mark,
            None if standing in _MARKS else number,
            run.ref if run else next((ref for ref in judgement.cited if isinstance(ref, Ref) and is_a_step), None),
            is_a_step and judged.claim.subject not in EXCUSES,
        )


def _fails_in_ci(case: Case, passed: Run) -> bool:
    is_a_pass = passed.verification.kind == "test" and passed.result == "passed"
    return is_a_pass and any(run.result == "failed" for run in runs_in_ci(case))


def _finding_on(judged: Judged, findings: list[Finding]) -> tuple[int, Finding] | tuple[None, None]:
    place, run = judged.said.statement.ref, judged.judgement.run
    numbered = list(enumerate(findings, 1))
    for number, finding in numbered:
        if any(citation.ref == place and citation.excerpt == judged.claim.sentence for citation in finding.citations):
            return number, finding
    for number, finding in numbered:
        is_about_it = place in finding.refs or finding.rule in {"test.stale", *_AGAINST_A_PASS}
        if is_about_it and run and run.ref in finding.refs:
            return number, finding
    return None, None


def _of_one_reason(alike: list[StatementRow]) -> StatementRow:
    sentences = [row.said for row in alike[:_JOINED]]
    whole = [said for said in sentences if not any(said != other and said in other for other in sentences)]
    more = f" (and {len(alike) - _JOINED:,} more)" if alike[_JOINED:] else ""
    reasons = dict.fromkeys(row.evidence for row in alike[:_JOINED])
    return replace(alike[0], said=" · ".join(whole) + more, evidence=". ".join(reasons))


def _of_one_sentence(alike: list[StatementRow]) -> StatementRow:
    worst = alike[0]
    reasons = dict.fromkeys(row.evidence for row in alike if row.mark == worst.mark)
    return replace(worst, evidence=". ".join(list(reasons)[:_JOINED]))
