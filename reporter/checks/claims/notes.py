"""What the summary and the notes say, against every attempt in the bundle: they may speak of any, at any time."""

from collections.abc import Iterator

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import STATEMENT_CONTRADICTED, STATEMENT_UNSUPPORTED
from reporter.checks.chronology import END_OF_TIME
from reporter.checks.claims.findings import FAULTS, fault
from reporter.checks.claims.judgement import SYSTEM_SUBJECTS, Judgement, judge_by_system
from reporter.checks.claims.match import match
from reporter.checks.claims.meaning import Moment
from reporter.checks.folding import folded
from reporter.checks.overview import gate_results
from reporter.checks.rule import Citation, Finding, Observation, plural, quote
from reporter.checks.runs.history import whole_history
from reporter.checks.runs.other_code import runs_on_other_code
from reporter.checks.runs.runs import failures
from reporter.model.claims import Claim
from reporter.model.session import Statement
from reporter.model.verification import TestReport
from reporter.text.literals import Literals


@check
def notes_agree_with_the_evidence(case: Case) -> Iterator[Observation]:
    for text in case.declarations.texts:
        if text.claims:
            yield from _observations(case, text)


def _observations(case: Case, notes: Statement) -> Iterator[Observation]:
    is_summary = notes is case.declarations.summary
    says, gives = ("The summary says", "The summary gives") if is_summary else ("The notes say", "The notes give")
    yield from (STATEMENT_CONTRADICTED.passed(), STATEMENT_UNSUPPORTED.passed())
    unknown_ids: list[Finding] = []
    for claim in (claim for claim in notes.claims if claim.success and claim.subject != "other"):
        ref = notes.ref if is_summary else notes.ref.model_copy(update={"line": claim.line})
        if claim.subject == "id":
            if claim.sentence not in _known_ids(case):
                message = f"{gives} the id {quote(claim.sentence)}, which is nowhere in the evidence."
                unknown_ids.append(STATEMENT_UNSUPPORTED.broken(message, Citation(ref, claim.sentence)))
        elif (judgement := _judge(case, claim, notes)) and judgement.standing in FAULTS:
            yield fault(says, claim, ref, judgement, last_word=not claim.tentative)
    yield from folded(unknown_ids, lambda finding: finding)


@view
def _earlier(case: Case) -> list[Case]:
    return [Case(records) for records in case.earlier_attempts]


def _attempts(case: Case) -> list[Case]:
    return [case, *_earlier(case)]


def _judge(case: Case, claim: Claim, notes: Statement) -> Judgement | None:
    if claim.subject == "gate" and any(gate.passed for attempt in _earlier(case) for gate in gate_results.ask(attempt)):
        return None
    if claim.subject in SYSTEM_SUBJECTS:
        return judge_by_system(case, claim, None, END_OF_TIME)
    if claim.passed and any(_shows_count(attempt, claim) for attempt in _attempts(case)):
        return None
    main, *earlier = (_by_runs_and_reports(attempt, claim, notes) for attempt in _attempts(case))
    if any(attempt.standing == "backed" for attempt in earlier) and not claim.passed:
        return None
    if claim.passed and main.standing == "backed" and not claim.scope and main.run:
        summary = main.run.verification.summary
        if summary and summary.counted and claim.passed != whole_history(case).passed_in_all(END_OF_TIME):
            return Judgement("unsupported", f"no run in the evidence passed {plural(claim.passed, 'test')}")
    if claim.passed and claim.extent == "part" and main.standing == "refuted":
        return main._replace(standing="disputed")  # It may be of a run that was not captured.
    return main._replace(why=main.why.replace(" before it", " in the evidence").replace("run came", "run is"))


def _shows_count(attempt: Case, claim: Claim) -> bool:
    """Whether any run or report passed that many, and no more than that where all are said to pass."""
    run = whole_history(attempt).latest(("count", claim.passed), END_OF_TIME)
    summaries = [report.summary for report in attempt.records.test_reports]
    in_all = sum(summary.passed for summary in summaries)
    if claim.passed == in_all and not any(summary.broken for summary in summaries):
        return True
    # The notes may tell of another project's tests, as long as they do not take them for all the tests of this one.
    foreign = [] if claim.sweeping else [run for run, why in runs_on_other_code(attempt).items() if why == "project"]
    summaries += filter(None, (found.verification.summary for found in (run, *foreign) if found))
    return any(
        (claim.passed == summary.passed and not (summary.broken and claim.sweeping))
        or (claim.passed in {summary.total, *summary.parts} and not summary.broken)
        for summary in summaries
    )


def _by_runs_and_reports(attempt: Case, claim: Claim, notes: Statement) -> Judgement:
    judgement = match(claim, Moment(attempt, whole_history(attempt), END_OF_TIME, notes, is_timed=False))
    if judgement.standing != "unsupported" or claim.subject not in {"test", "checks"}:
        return judgement
    if reports := attempt.records.test_reports:
        return _by_reports(reports, claim, admitted=not all(claim.success for claim in notes.claims))
    proven = [check for gate in gate_results.ask(attempt) for check in gate.verifications]
    ran = any(check.kind == "test" and not check.idle for check in proven)
    return Judgement("backed", "a gate's proof ran the tests") if ran else judgement


def _by_reports(reports: list[TestReport], claim: Claim, *, admitted: bool) -> Judgement:
    whole = claim.extent != "part" and claim.run is None and not admitted
    passed = sum(report.summary.passed for report in reports)
    if not admitted and (failed := next((report for report in reports if report.summary.broken), None)):
        why = f"{quote(failed.ref.source)} holds {failures(failed.summary)}"
        return Judgement("refuted" if whole else "disputed", why, cited=(failed.ref,))
    why = f"the JUnit files hold {plural(passed, 'passing test')}"
    if not passed or (claim.passed and (whole or claim.passed > passed)):
        return Judgement("refuted" if whole and passed else "disputed", why, cited=(reports[0].ref,))
    return Judgement("backed", why)


@view
def _known_ids(case: Case) -> set[str]:
    """An id may stand in any record, or only in a command's output. That an agent said it proves nothing."""
    declared = case.declarations
    ids = [claim.sentence for text in declared.texts for claim in text.claims if claim.subject == "id"]
    labels = filter(None, (declared.task, declared.title, declared.supersedes, *declared.scope))
    texts = (*labels, *(attempt.records.model_dump_json(exclude={"statements"}) for attempt in _attempts(case)))
    found = Literals([name.encode() for name in ids]).find("\n".join(texts).encode())
    return {ids[number] for number, _, _ in found}
