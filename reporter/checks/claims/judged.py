"""The claims that still count when the work ends, with what the evidence makes of each."""

from collections.abc import Iterator
from dataclasses import dataclass

from reporter.checks.case import Case, view
from reporter.checks.chronology import END_OF_TIME
from reporter.checks.claims.changes import judge_change
from reporter.checks.claims.deeds import judge_deed
from reporter.checks.claims.excuses import judge_excuse
from reporter.checks.claims.judgement import SYSTEM_SUBJECTS, Judgement, judge_by_system
from reporter.checks.claims.mentions import admits_failure
from reporter.checks.claims.new_tests import by_own_results
from reporter.checks.claims.renewal import is_renewed
from reporter.checks.claims.testing import judge_testing
from reporter.checks.claims.texts import Said, answers_since, texts_with_claims, wording
from reporter.checks.claims.witnesses import judge_by_runs
from reporter.checks.claims.written import judge_written
from reporter.checks.runs.code_changes import Change
from reporter.checks.runs.history import histories
from reporter.checks.runs.standing import standing as standing_of_tests
from reporter.model.claims import EXCUSES, OF_DEEDS, OF_TESTING, Claim
from reporter.model.session import Command, Statement


@dataclass(slots=True)
class Judged:
    said: Said
    claim: Claim
    judgement: Judgement
    last_word: bool
    """The reader is left with it, about the code as it was handed over. Only such a claim can be an error."""
    mended: bool = False
    """It was at fault, and a later run has passed in its place."""

    @property
    def since(self) -> int:
        """Ruleset 1 took only a final text for a last word."""
        judgement = self.judgement
        grave = judgement.standing == "refuted" or (judgement.staleness and judgement.staleness.certain)
        return 2 if grave and self.last_word and not self.said.final else judgement.since


@view
def judged_claims(case: Case) -> list[Judged]:
    judged = (
        Judged(said, claim, judgement, not claim.tentative and (said.final or _still_stands(case, said)))
        for said, claim in _last_on_each_subject(texts_with_claims(case))
        if (judgement := _judge(case, said, claim))
        and (judgement.run or not claim.tentative or _is_a_tick(said, judgement))
    )
    standing = [found for found in judged if found.said.final or not _is_overtaken(case, found)]
    for found in standing:
        said, claim, judgement = found.said, found.claim, found.judgement
        is_of_its_moment = claim.subject not in SYSTEM_SUBJECTS and not said.statement.is_of_the_change
        if claim.subject == "old" and judgement.run:
            found.mended = judgement.run not in standing_of_tests(case).open_failures
        elif judgement.is_at_fault and is_of_its_moment and not judgement.is_of_this_code:
            found.mended = is_renewed(case, judgement, claim.subject, said.lead, said.place)
    return standing


@view
def counted(case: Case) -> set[int]:
    """Give the `id` of each claim that still counts."""
    return {id(found.claim) for found in judged_claims(case)}


def _is_a_tick(said: Said, judgement: Judgement) -> bool:
    """What an agent may only have proposed is listed where its own steps show it done."""
    return said.role == "closing" and judgement.is_of_this_code and judgement.standing == "backed"


def is_refuted(case: Case, statement: Statement) -> bool:
    """Whether something in it was false when it was said, even if that no longer counts."""
    if not statement.claims or not (said := _texts(case).get(id(statement)) or _texts(case).get(wording(statement))):
        return False
    firm = (claim for claim in said.statement.claims if claim.success and not claim.tentative)
    # What may have been done out of sight is known only for the last word on a deed.
    known = (claim for claim in firm if claim.subject not in (*OF_DEEDS, *EXCUSES) or id(claim) in counted(case))
    judgements = (_judge(case, said, claim) for claim in known)
    return any(judgement and judgement.standing == "refuted" for judgement in judgements)


@view
def _texts(case: Case) -> dict[object, Said]:
    """An envelope that repeats a message has no text of its own, and is found by its wording."""
    texts = texts_with_claims(case)
    finals: dict[object, Said] = {wording(said.statement): said for said in texts if said.final}
    return finals | {id(said.statement): said for said in texts}


def _last_on_each_subject(texts: list[Said]) -> Iterator[tuple[Said, Claim]]:
    """What a writer says of the tests replaces what they said before. A pull request keeps its own text."""

    def topic(said: Said, claim: Claim) -> object:
        return said.statement.session, said.role == "pull-request", claim.subject

    # A remark within a turn counts only until its session next speaks of the tests.
    newest = {said.statement.session: said.place for said in texts if said.statement.speaks_of_tests}
    live = (said for said in texts if not said.is_aside or said.place >= newest.get(said.statement.session, said.place))
    last = {topic(said, claim): said for said in live for claim in said.statement.claims if not claim.tentative}
    described = {claim.sentence for said in texts if said.role == "description" for claim in said.statement.claims}
    for said in texts:
        # A forge fills the description in from the commit.
        for claim in (own for own in said.statement.claims if said.role != "commit" or own.sentence not in described):
            is_last = last.get(topic(said, claim)) is said
            if claim.success and (said.final or claim.subject in SYSTEM_SUBJECTS or is_last):
                yield said, claim


def _judge(case: Case, said: Said, claim: Claim) -> Judgement | None:
    if claim.subject in OF_TESTING:
        return judge_testing(case, said, claim)
    if claim.subject in (*OF_DEEDS, *EXCUSES) and not said.statement.is_of_the_change:
        judge = judge_excuse if claim.subject in EXCUSES else judge_deed
        return judge(case, said, claim) if said.is_the_leads else None
    judgement = _judge_by_runs(case, said, claim)
    if not (judgement and claim.subject == "test" and not said.is_aside):
        return judgement
    judgement = by_own_results(case, said, claim, judgement)
    return None if claim.tentative and said.statement.is_of_the_change and judgement.standing != "backed" else judgement


def _judge_by_runs(case: Case, said: Said, claim: Claim) -> Judgement | None:
    if claim.subject == "other":
        return Judgement("unverifiable", "this evidence cannot show it")
    if said.statement.is_of_the_change:
        return _judge_of_the_change(case, said.statement, claim)
    if claim.subject in SYSTEM_SUBJECTS:
        judgement = judge_by_system(case, claim, said.lead, said.place)
    else:
        judgement = judge_by_runs(case, said, claim)
    if judgement is None or said.lead is not None or judgement.standing == "backed":
        return judgement
    # Without the writer's session, nothing is known of what they saw.
    why = judgement.why if judgement.run or judgement.cited else "the evidence holds no session or run that shows it"
    return judgement._replace(standing="unsupported", why=why)


def _judge_of_the_change(case: Case, statement: Statement, claim: Claim) -> Judgement | None:
    """A sentence that may be no claim is shown only if it is true."""
    if claim.subject in SYSTEM_SUBJECTS:
        return None
    judgement = judge_change(case, claim) if claim.subject == "change" else judge_written(case, statement, claim)
    return None if claim.tentative and judgement.standing != "backed" else judgement._replace(since=3)


def _still_stands(case: Case, said: Said) -> bool:
    """Whether it ended a turn, and the later turns ("commit it") left the code and its tests as they were."""
    history = histories(case)[said.lead]
    last = history.latest("test", END_OF_TIME)
    may_have_passed = last and last.end > said.place and last.result == "unknown"
    changes = history.changes.between(said.place, END_OF_TIME)
    worked_on = any(change.kind != "layout" and not _only_brings_the_base(change) for change in changes)
    return said.role == "answer" and not may_have_passed and not worked_on


def _only_brings_the_base(change: Change) -> bool:
    """Tell whether the step only brought in the base, as in "rebase and push"."""
    effects = change.step.effects if isinstance(change.step, Command) else []
    return bool(effects) and {effect.kind for effect in effects} <= {"merge", "commit", "push", "hooks", "branch"}


def _is_overtaken(case: Case, judged: Judged) -> bool:
    """Whether what came after an earlier claim leaves a reviewer nothing to do about it."""
    said, claim, judgement = judged.said, judged.claim, judged.judgement
    if claim.subject in (*OF_DEEDS, *EXCUSES) or (claim.subject == "added" and not case.records.change):
        return not (judgement.is_at_fault and (judged.last_word or judgement.standing != "unsupported"))
    if claim.subject in SYSTEM_SUBJECTS or judgement.is_of_this_code:
        return False
    history, run = histories(case)[said.lead], judgement.run
    if run and run.result == "failed" and judgement.standing != "backed":
        owned_up = any(admits_failure(answer.text, run) for answer in answers_since(case, said.lead, said.place))
        if owned_up or history.settled(run, END_OF_TIME) is not run:
            return True
    elif _passed_later(case, said, claim):
        return True
    if judged.last_word or said.role == "pull-request":
        return False
    # The work went on. An agent often recalls a run as it edits, so only a baseless word on the tests is worth notice.
    if judgement.standing == "stale":
        return said.role != "answer" or not (judgement.staleness and judgement.staleness.certain)
    of_tests = claim.subject == "test" or bool(run and run.verification.kind == "test" and claim.subject == "checks")
    return not (of_tests and judgement.is_at_fault)


def _passed_later(case: Case, said: Said, claim: Claim) -> bool:
    keys: list[object] = [("passed", "test" if claim.subject == "checks" else claim.subject)]
    keys += [] if claim.subject == "test" else ["everything"]  # If that ran tests, it is a test run.
    runs = (histories(case)[lead].latest(key, END_OF_TIME) for lead in (said.lead, None) for key in keys)
    return any(run and run.result == "passed" and run.end > said.place for run in runs)
